import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { packageDirectory } from "../../electron/host/paths";

/** The figures that a peer's script in this folder prints, or none if Python lacks `library`. */
export function pythonFigures(script: string, library: string, words: string[]): Record<string, number> {
  const path = join(packageDirectory, "bench/support", script);
  const run = spawnSync(process.env.QUIBBLE_PYTHON ?? "python3", ["-B", path, ...words], {
    encoding: "utf8",
  });
  if (run.status === 0) return JSON.parse(run.stdout);
  if (!run.error && !run.stderr.includes("ModuleNotFoundError")) throw new Error(run.stderr);
  console.log(`For ratios, set QUIBBLE_PYTHON to a Python that has ${library}.`);
  return {};
}
