// Every example on each device: its kernel time, and how far its picture is from the first device's.

import { listExamples } from "../electron/host/documents/examples";
import { startTestEngine } from "../electron/host/engine/testing/engine";
import { render } from "../electron/host/pipeline/testing/graphs";
import { readExample } from "../electron/host/pipeline/testing/workloads";
import { blockDistances } from "./support/blocks";

const SIZE = { width: 640, height: 360 };
/** Chaotic pictures agree only in their statistics, so pictures are compared as means of squares of this side. */
const SIDE = 20;
/** In levels of 255, averaged over the picture. */
const TOLERANCE = 1;

function meanDifference(a: Uint8Array, b: Uint8Array, width: number, side: number): number {
  return blockDistances(a, b, width, side).reduce((total, distance) => total + distance, 0) / a.length;
}

const first = await startTestEngine();
const others = (await first.listDevices()).devices.filter(({ id }) => id !== first.deviceId);
const engines = [first, ...(await Promise.all(others.map(({ id }) => startTestEngine({ device: id }))))];
console.log(
  `At ${SIZE.width}×${SIZE.height}, frame 3, on ${engines.map(({ device }) => device.name).join(" | ")}`,
);

for (const { name } of listExamples()) {
  const document = readExample(name);
  const runs = await Promise.all(
    engines.map(async (engine) => {
      await render(engine, document, { size: SIZE });
      return render(engine, document, { size: SIZE, frames: { first: 3, last: 3 }, fresh: true });
    }),
  );
  const reference = runs[0]?.picture;
  const columns = runs.map(({ report, picture }) => {
    const time = `${report.profile
      .reduce((sum, { ms }) => sum + ms, 0)
      .toFixed(2)
      .padStart(8)} ms`;
    if (!reference || !picture || picture === reference) return time;
    const [byPixel = 0, bySquare = 0] = [1, SIDE].map((side) =>
      meanDifference(reference.bytes, picture.bytes, picture.shape[0] ?? 1, side),
    );
    if (bySquare > TOLERANCE) process.exitCode = 1;
    return `${time}, differs by ${byPixel.toFixed(3)} a pixel and ${bySquare.toFixed(3)} a square${bySquare > TOLERANCE ? ", TOO MUCH" : ""}`;
  });
  console.log(`  ${name.padEnd(22)} ${columns.join(" | ")}`);
}
await Promise.all(engines.map((engine) => engine.dispose()));
