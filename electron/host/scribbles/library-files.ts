import { readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { deserialize, serialize } from "node:v8";
import isEqual from "fast-deep-equal";
import { readLibrary } from "#shared/library/library";
import type { Library, LibraryFile } from "#shared/library/types";
import { builtInScribbleDirectory, userScribbleDirectory } from "../paths";

/** In name order, following links once. What cannot be read (a dangling link, say) is passed over. */
function readFolder(directory: string, seen: Set<string>): { path: string; text: string }[] {
  const read = (path: string): { path: string; text: string }[] => {
    try {
      const real = realpathSync(path);
      if (seen.has(real)) return [];
      seen.add(real);
      const stats = statSync(real);
      if (stats.isDirectory()) {
        const names = readdirSync(real).filter((name) => !name.startsWith("."));
        return names.sort().flatMap((name) => read(join(path, name)));
      }
      const isLibraryFile = stats.isFile() && /\.(qbl|qgroup)$/i.test(path);
      return isLibraryFile ? [{ path, text: readFileSync(real, "utf8") }] : [];
    } catch {
      return [];
    }
  };
  return read(directory);
}

/**
 * The node library's files: `core/`, the other built-in ones, then the user's. Built-in paths start
 * from `assets/scribbles`; the user's are absolute. `QB/` holds no nodes.
 */
export function readLibraryFiles(): LibraryFile[] {
  const seen = new Set([realpathSync(join(builtInScribbleDirectory, "QB"))]);
  const builtIn = [join(builtInScribbleDirectory, "core"), builtInScribbleDirectory]
    .flatMap((directory) => readFolder(directory, seen))
    .map(({ path, text }): LibraryFile => {
      return {
        path: relative(builtInScribbleDirectory, path).replaceAll(sep, "/"),
        text,
        origin: "built-in",
      };
    });
  const user = readFolder(userScribbleDirectory(), seen);
  return [...builtIn, ...user.map((file): LibraryFile => ({ ...file, origin: "user" }))];
}

/** Beside the built code, since it is good for that code alone. */
const SNAPSHOT_PATH = fileURLToPath(new URL("library.bin", import.meta.url));

type Snapshot = [builtIn: LibraryFile[], library: Library];

export function saveLibrarySnapshot(): void {
  const builtIn = readLibraryFiles().filter(({ origin }) => origin === "built-in");
  writeFileSync(SNAPSHOT_PATH, serialize([builtIn, readLibrary(builtIn)] satisfies Snapshot));
}

function readSnapshot(): Snapshot {
  try {
    return deserialize(readFileSync(SNAPSHOT_PATH));
  } catch {
    // Code that runs from source has none, and an older V8 may not read what a newer one wrote.
    return [[], readLibrary([])];
  }
}

/** As `readLibrary`, but the built-in files are not parsed while they are those that the build saw. */
export function loadLibrary(files = readLibraryFiles()): Library {
  const [builtIn, library] = readSnapshot();
  const isCurrent = isEqual(builtIn, files.slice(0, builtIn.length));
  return isCurrent ? readLibrary(files.slice(builtIn.length), library) : readLibrary(files);
}
