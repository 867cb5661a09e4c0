import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ExportedCode } from "../pipeline/types";
import { writeOutputFile } from "./output-file";

export function writeTextFile(path: string, text: string): Promise<void> {
  return writeOutputFile(path, undefined, (temporaryPath) => writeFile(temporaryPath, text));
}

/** Writes `name.qbl`, `name.cl` and `name.run.json`, and returns their paths. */
export function writeCodeFiles(directory: string, name: string, code: ExportedCode): Promise<string[]> {
  const texts = { qbl: code.scribble, cl: code.opencl, "run.json": code.runJson };
  return Promise.all(
    Object.entries(texts).map(async ([extension, text]) => {
      const path = join(directory, `${name}.${extension}`);
      await writeTextFile(path, text);
      return path;
    }),
  );
}
