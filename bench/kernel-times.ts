// Whether the times shown are true, against a clock around a long kernel, and what Tune and Fuse then save.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { GraphDocument } from "#shared/graph/schema";
import { sum } from "#shared/profiling/statistics";
import { startTestEngine } from "../electron/host/engine/testing/engine";
import { render, sketch } from "../electron/host/pipeline/testing/graphs";
import { readExample } from "../electron/host/pipeline/testing/workloads";
import { analystOn } from "../electron/host/profiling/testing/analyse";
import { median } from "./support/report";

const cacheDirectory = mkdtempSync(join(tmpdir(), "quibble-bench-"));
const engine = await startTestEngine({ cacheDirectory });
const { analyse } = analystOn(engine, { cacheDirectory });

/** A picture of 512 × 512, so that reading it back takes next to nothing. */
const longLoop = (times: number): GraphDocument =>
  sketch(
    {
      poem: ["@poem"],
      start: ["gradient", "poem"],
      loop: ["repeat", "poem", { times, value: "<start.value", "value.next": "<step.result" }],
      step: ["@formula", "loop", { formula: "sin(v * 3 + 1)", v: "<loop.value.current" }],
      viewer: ["@viewer", undefined, { picture: "<loop.value" }],
    },
    { width: 512, height: 512 },
  );

async function timed(document: GraphDocument): Promise<{ shownMs: number; wallMs: number }> {
  const startMs = performance.now();
  const { report } = await render(engine, document, { fresh: true });
  return { wallMs: performance.now() - startMs, shownMs: sum(report.profile.map(({ ms }) => ms)) };
}

console.log(
  `On ${engine.device.name}\n\nTime shown against a clock around the whole run, planning and reading back included`,
);
await timed(longLoop(1000));
const msPerStep = (await timed(longLoop(1000))).shownMs / 1000;
for (const wantedMs of [400, 1600]) {
  const document = longLoop(Math.ceil(wantedMs / msPerStep));
  const runs = [await timed(document), await timed(document), await timed(document)];
  const [shownMs, wallMs] = [median(runs.map((run) => run.shownMs)), median(runs.map((run) => run.wallMs))];
  console.log(
    `  shown ${shownMs.toFixed(1)} ms   clock ${wallMs.toFixed(1)} ms   ratio ${(shownMs / wallMs).toFixed(3)}`,
  );
}

const { bytesPerSecond } = await analyse("bandwidth", longLoop(1));
console.log(
  `\nBandwidth ${(bytesPerSecond / 1e9).toPrecision(3)} GB/s\n\nTune, on each example's slowest poem`,
);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : ["gradient", "mandelbrot-dive"]) {
  const document = readExample(name);
  const { profile } = (await render(engine, document, { fresh: true })).report;
  const poem = profile.toSorted((a, b) => b.ms - a.ms)[0]?.node ?? "";
  const { trials, obstacle, fuse } = await analyse("tune", document, { poem });
  const shown = trials
    .filter(({ verdict }) => verdict)
    .map(
      ({ verdict, ms, tuning }) =>
        `${verdict} ${ms.toPrecision(3)} ms (${tuning.lanes} lanes, ${tuning.local.join("×")})`,
    );
  const fusing = fuse.map(
    ({ beforeMs, afterMs }) => `Fuse ${beforeMs.toPrecision(3)} to ${afterMs.toPrecision(3)} ms`,
  );
  console.log(`  ${name.padEnd(18)} ${obstacle ?? [...shown, ...fusing].join("; ")}`);
}
await engine.dispose();
rmSync(cacheDirectory, { recursive: true });
