// Compares runs on two devices with runs on the first alone. Usage: check-devices.ts FIRST SECOND
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PNG } from "pngjs";
import { blockDistances } from "../bench/support/blocks";
import { assetsDirectory, packageDirectory } from "../electron/host/paths";

const BLOCK_SIDE = 16;
/** In steps of 255, for the mean of a block, in which grain cancels out. */
const MAX_BLOCK_DIFFERENCE = 2;

interface Run {
  files: string[];
  devices: { share: number; lost: boolean }[];
  seconds: number;
}

const [first = "gpu", second = "cpu"] = process.argv.slice(2);
/** A graphics card must be kept busy for long enough that the other device gets a share. */
const effort = first === "gpu" ? 50 : 1;
const CASES = [
  ["flame-spiral", "--set", `Quality=${300 * effort}`],
  ["silk-attractor", "--set", `Points per pixel=${500 * effort}`],
  ["sierpinski"],
  ["julia-dance", "--frames", `0..${Math.min(359, 12 * effort)}`],
  ["heat-flow", "--frames", "20..29"],
];

const folder = mkdtempSync(join(tmpdir(), "quibble-devices-"));

function run([name, ...options]: string[], devices: string[], size = "640x352"): Run {
  const words = ["run", join(assetsDirectory, "examples", `${name}.qgraph`), "--size", size, ...options];
  const output = ["--device", devices.join(), "--json", "-o", join(folder, `${name} ${devices.join()}.png`)];
  const startMs = performance.now();
  const json = execFileSync(process.execPath, [
    join(packageDirectory, "out/main/cli.js"),
    ...words,
    ...output,
  ]);
  return { ...JSON.parse(String(json)), seconds: (performance.now() - startMs) / 1000 };
}

/** The largest difference between the means of a channel over a block. */
function blockDifference(path: string, otherPath: string): number {
  const [{ data, width }, other] = [
    PNG.sync.read(readFileSync(path)),
    PNG.sync.read(readFileSync(otherPath)),
  ];
  return Math.max(...blockDistances(data, other.data, width, BLOCK_SIDE)) / BLOCK_SIDE ** 2;
}

try {
  for (const example of CASES) {
    // A device that is still compiling would be left behind.
    for (const device of [first, second]) run(example.slice(0, 1), [device], "32x16");
    run(example.slice(0, 1), [second, first], "32x16");
    const [alone, shared] = [run(example, [first]), run(example, [first, second])];
    // A whole frame comes from one device, and must be just what that device draws alone.
    const isAnimation = example.includes("--frames");
    const candidates = isAnimation ? [alone, run(example, [second])] : [alone];
    const difference = Math.max(
      ...shared.files.map((path, index) =>
        Math.min(...candidates.map(({ files }) => blockDifference(path, files[index] as string))),
      ),
    );
    const isGood =
      difference <= (isAnimation ? 0 : MAX_BLOCK_DIFFERENCE) && shared.devices.every(({ lost }) => !lost);
    if (!isGood) process.exitCode = 1;
    const shares = shared.devices.map(({ share }) => `${(100 * share).toFixed(1)}%`).join(" + ");
    const times = `${alone.seconds.toFixed(1)} s alone, ${shared.seconds.toFixed(1)} s shared`;
    console.log(
      `${isGood ? "ok  " : "FAIL"} ${example[0]}: ${shares}; ${times}; blocks differ by ${difference.toFixed(3)}`,
    );
  }
} finally {
  rmSync(folder, { recursive: true });
}
