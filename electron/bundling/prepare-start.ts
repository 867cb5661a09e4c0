// Run once by the build, among the chunks: does what every start would otherwise do.
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { saveLibrarySnapshot } from "../host/scribbles/library-files";
import { bytecodePath, scriptOf } from "./load-cached";

saveLibrarySnapshot();

for (const name of readdirSync(__dirname).filter((file) => /-.+\.js$/.test(file))) {
  const path = join(__dirname, name);
  if (path === __filename) continue;
  // With every function, where V8 would otherwise compile each at its first call.
  setFlagsFromString("--no-lazy");
  const script = scriptOf(path);
  // Bytecode is refused under other flags than those that it was saved with.
  setFlagsFromString("--lazy");
  writeFileSync(bytecodePath(path), script.createCachedData());
}
