// Ten per-pixel nodes on a GPU, against the same CuPy array operations and against copying the picture.
// The picture is floats, as it is between poems, or 8-bit sRGB, as it is from a photo to the viewer.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { GraphDocument } from "#shared/graph/schema";
import { startTestEngine } from "../electron/host/engine/testing/engine";
import { writePng } from "../electron/host/media/png";
import { type NodeSketch, render, sketch } from "../electron/host/pipeline/testing/graphs";
import { CHAINS, chainNodes, HEIGHT, photoBytes, stepsOf, WIDTH } from "./support/chains";
import { pythonFigures } from "./support/python";
import { type Budget, type Comparison, printBudgets, printComparisons, race } from "./support/report";

const engine = await startTestEngine();
const directory = mkdtempSync(join(tmpdir(), "quibble-bench-"));
const poem: NodeSketch = ["@poem", "", { domain: 1 }];
const photo: NodeSketch = ["@photo", "", { file: "photo.png" }];

function graphsOf(chain: (typeof CHAINS)[string]): Record<string, GraphDocument> {
  return {
    floats: sketch({
      photo,
      before: poem,
      decoded: ["exposure", "before", { color: "<photo.picture", stops: 0 }],
      poem,
      ...chainNodes(chain, "<decoded.result"),
      after: poem,
      encoded: ["exposure", "after", { color: "<last.result", stops: 0 }],
      viewer: ["@viewer", "", { picture: "<encoded.result" }],
    }),
    bytes: sketch({
      photo,
      poem,
      ...chainNodes(chain, "<photo.picture"),
      viewer: ["@viewer", "", { picture: "<last.result" }],
    }),
  };
}

async function compare(): Promise<void> {
  const bytes = photoBytes(4);
  writeFileSync(join(directory, "photo.rgba"), bytes);
  await writePng(join(directory, "photo.png"), { format: "srgb8", shape: [WIDTH, HEIGHT], bytes }, {});
  const rows: Comparison[] = [];
  const copies: Budget[] = [];
  for (const [name, chain] of Object.entries(CHAINS)) {
    for (const [kind, document] of Object.entries(graphsOf(chain))) {
      let picture: Uint8Array = new Uint8Array();
      const [oursMs = 0] = await race(7, [
        async (): Promise<number> => {
          const frame = await render(engine, document, { directory, fresh: true });
          picture = frame.picture?.bytes ?? picture;
          return frame.report.profile.find(({ node }) => node === "poem")?.ms ?? Number.NaN;
        },
      ]);
      writeFileSync(join(directory, "ours.rgba"), picture);
      const peer = pythonFigures("chain-peer.py", "CuPy", [directory, JSON.stringify(stepsOf(chain))]);
      if ((peer.difference ?? 0) > 1) throw new Error(`The two pictures differ for "${name}".`);
      const work = `${name}, ${kind}`;
      const copyMs = peer[`${kind} copied`];
      rows.push({ work, oursMs, peerMs: peer[kind], target: 5 });
      if (copyMs) copies.push({ work, value: oursMs / copyMs, unit: "copies", most: 1.3 });
    }
  }
  printComparisons(`Ten nodes as one kernel, ${WIDTH}×${HEIGHT}, on ${engine.device.name}`, "CuPy", rows);
  printBudgets("The same against one read and one write (the driver's copy)", copies);
}

try {
  if (engine.device.type === "gpu") await compare();
  else console.log("This one needs a GPU.");
} finally {
  await engine.dispose();
  rmSync(directory, { recursive: true });
}
