// Run once by the build, among the chunks: does what every start would otherwise do.
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { saveLibrarySnapshot } from "../host/scribbles/library-files";
import { bytecodePath, scriptOf } from "./load-cached";

/** Larger chunks are libraries of which a run calls little, so all their bytecode would only take longer to read. */
const MAX_CHUNK_BYTE_LENGTH = 1e6;

saveLibrarySnapshot();

for (const name of readdirSync(__dirname).filter((file) => /-.+\.js$/.test(file))) {
  const path = join(__dirname, name);
  if (path === __filename || statSync(path).size > MAX_CHUNK_BYTE_LENGTH) continue;
  // With every function, where V8 would otherwise compile each at its first call.
  setFlagsFromString("--no-lazy");
  const script = scriptOf(path);
  // Bytecode is refused under other flags than those that it was saved with.
  setFlagsFromString("--lazy");
  writeFileSync(bytecodePath(path), script.createCachedData());
}
