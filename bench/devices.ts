// Two devices against one, through the built command line. Each is a PoCL device of one thread, so that two
// cores stand in for two machines.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { examplePath } from "../electron/host/devices/testing/examples";
import { packageDirectory } from "../electron/host/paths";
import { type Comparison, printComparisons, race } from "./support/report";

const CASES = [
  { work: "96 ray-marched frames", example: "carved-sphere", options: "--size 640x360 --frames 0..95" },
  { work: "one flame", example: "flame-spiral", options: "--size 1280x720 --frames 0..0 --set Quality=400" },
];

const folder = mkdtempSync(join(tmpdir(), "quibble-bench-"));
const filesIn = (name: string): Buffer[] =>
  readdirSync(join(folder, name)).map((file) => readFileSync(join(folder, name, file)));

const timed = (example: string, options: string, devices: string) => async (): Promise<number> => {
  const words = [examplePath(example), ...options.split(" "), "--device", devices];
  const start = performance.now();
  execFileSync(
    process.execPath,
    [join(packageDirectory, "out/main/cli.js"), "run", ...words, "-o", `${example}-${devices}/##.png`],
    { cwd: folder, env: { ...process.env, POCL_DEVICES: "basic basic" } },
  );
  return performance.now() - start;
};

try {
  const rows: Comparison[] = [];
  for (const { work, example, options } of CASES) {
    const [oursMs = 0, peerMs] = await race(3, [
      timed(example, options, "0,1"),
      timed(example, options, "0"),
    ]);
    if (!isDeepStrictEqual(filesIn(`${example}-0,1`), filesIn(`${example}-0`)))
      throw new Error(`Two devices drew another ${example} than one.`);
    rows.push({ work, oursMs, peerMs });
  }
  printComparisons("On two devices, to PNG files, whole process", "one device", rows);
} finally {
  rmSync(folder, { recursive: true });
}
