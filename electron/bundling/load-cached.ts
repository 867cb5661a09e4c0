// Loads the built chunks with the bytecode that the build made of them. Node's own compile cache starts them more slowly.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

/** Bytecode suits one version of V8. Under any other the chunks are compiled as usual. */
export const bytecodePath = (chunkPath: string): string => `${chunkPath}.v8-${process.versions.v8}`;

export function scriptOf(chunkPath: string, cachedData?: Buffer): Script {
  const text = `(function (exports, require, module, __filename, __dirname) {${readFileSync(chunkPath, "utf8")}\n})`;
  return new Script(text, { filename: chunkPath, cachedData });
}

const loaded = new Map<string, { exports: unknown }>();

export function load(chunkPath: string): unknown {
  const known = loaded.get(chunkPath);
  if (known) return known.exports;
  const chunk = { exports: {} };
  loaded.set(chunkPath, chunk);
  const directory = dirname(chunkPath);
  const bytecode = existsSync(bytecodePath(chunkPath)) ? readFileSync(bytecodePath(chunkPath)) : undefined;
  const need = (name: string): unknown =>
    name.startsWith("./") ? load(join(directory, name)) : require(name);
  scriptOf(chunkPath, bytecode).runInThisContext()(chunk.exports, need, chunk, chunkPath, directory);
  return chunk.exports;
}
