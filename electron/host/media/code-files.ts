import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { writeOutputFile } from "./output-file";

type Contents = string | Uint8Array;

export function writeTextFile(path: string, text: Contents): Promise<void> {
  return writeOutputFile(path, undefined, (temporaryPath) => writeFile(temporaryPath, text));
}

/** The paths of an export's files, which are given by what follows `name` and a dot. */
export function codeFilePaths(directory: string, name: string, files: Record<string, Contents>): string[] {
  return Object.keys(files).map((ending) => join(directory, `${name}.${ending}`));
}

/** Returns the paths. */
export async function writeCodeFiles(
  directory: string,
  name: string,
  files: Record<string, Contents>,
): Promise<string[]> {
  const paths = codeFilePaths(directory, name, files);
  await Promise.all(
    Object.values(files).map((contents, index) => writeTextFile(paths[index] as string, contents)),
  );
  return paths;
}
