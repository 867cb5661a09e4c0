import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Builds a C file of ../fixtures into a library in `directory`, named after the macro if there is one. */
export function buildFixture(name: string, directory: string, macro?: string): string {
  const library = join(directory, `${macro ?? name}.so`);
  const source = fileURLToPath(new URL(`../fixtures/${name}.c`, import.meta.url));
  execFileSync("cc", ["-shared", "-fPIC", "-w", ...(macro ? [`-D${macro}`] : []), "-o", library, source]);
  return library;
}
