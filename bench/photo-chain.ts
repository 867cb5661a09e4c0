// Ten per-pixel nodes on a 24-megapixel photo, against the system's libvips doing the same ten operations.
// Both start from 8-bit sRGB in memory, work in linear light, and end as 8-bit sRGB in memory.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startTestEngine } from "../electron/host/engine/testing/engine";
import { writePng } from "../electron/host/media/png";
import { render, sketch } from "../electron/host/pipeline/testing/graphs";
import { CHAINS, chainNodes, HEIGHT, photoBytes, stepsOf, WIDTH } from "./support/chains";
import { loadVips } from "./support/libvips";
import { type Comparison, printComparisons, race } from "./support/report";

const [rgb, rgba] = [photoBytes(3), photoBytes(4)];
const vips = loadVips();
const directory = mkdtempSync(join(tmpdir(), "quibble-bench-"));
const engine = await startTestEngine();
const rows: Comparison[] = [];
try {
  await writePng(join(directory, "photo.png"), { format: "srgb8", shape: [WIDTH, HEIGHT], bytes: rgba }, {});
  for (const [work, chain] of Object.entries(CHAINS)) {
    const document = sketch({
      photo: ["@photo", "", { file: "photo.png" }],
      poem: ["@poem", "", { domain: 1 }],
      ...chainNodes(chain, "<photo.picture"),
      viewer: ["@viewer", "", { picture: "<last.result" }],
    });
    const steps = stepsOf(chain);
    const theirs = new Uint8Array(rgb.length);
    let picture: Uint8Array | undefined;
    const ours = async (): Promise<number> => {
      const frame = await render(engine, document, { directory, fresh: true });
      const [kernel, ...others] = frame.report.profile;
      if (!kernel || others.length > 0) throw new Error("The chain is not one kernel.");
      picture = frame.picture?.bytes;
      return kernel.ms;
    };
    const peer = vips ? [async (): Promise<number> => vips(rgb, WIDTH, HEIGHT, steps, theirs)] : [];
    const [oursMs = 0, peerMs] = await race(3, [ours, ...peer]);
    const differs = (level: number, index: number): boolean =>
      !(Math.abs(level - (picture?.[index + Math.floor(index / 3)] ?? Number.NaN)) <= 2);
    if (vips && theirs.some(differs)) throw new Error(`The two pictures differ for "${work}".`);
    rows.push({ work, oursMs, peerMs, target: 2 });
  }
} finally {
  await engine.dispose();
  rmSync(directory, { recursive: true });
}

printComparisons(`Ten nodes as one kernel, ${WIDTH}×${HEIGHT}, on ${engine.device.name}`, "libvips", rows);
if (!vips) console.log("  For ratios, install libvips (Debian: libvips42).");
