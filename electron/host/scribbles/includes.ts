import { realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, normalize, sep } from "node:path";
import { LIMITS } from "#shared/scribble/limits";
import type { CompileOptions, SourceFile } from "#shared/scribble/types";
import { byteLengthFor, leadsDownward, readBytes } from "../documents/read-file";
import { builtInScribbleDirectory, userScribbleDirectory } from "../paths";

type ResolveInclude = CompileOptions["resolveInclude"];

const PREFIX = "QB/";
const standardDirectory = join(realpathSync(builtInScribbleDirectory), "QB") + sep;

/** Where `path` may lie, best first. */
function candidates(path: string, from: string): string[] {
  if (path.startsWith(PREFIX)) {
    const name = path.slice(PREFIX.length);
    return [join(standardDirectory, name), join(userScribbleDirectory(), name)];
  }
  if (isAbsolute(path)) return [path];
  const includer = from.startsWith(PREFIX) ? standardDirectory + from.slice(PREFIX.length) : from;
  // Not `join`: after a link to a folder, `..` is the parent of where the link leads.
  return [dirname(includer) + sep + path];
}

/** The one true path of a plain file. */
function identify(path: string): string | undefined {
  try {
    return statSync(path).isFile() ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}

const readText = (path: string): string => readBytes(path, byteLengthFor(LIMITS.sourceLength)).toString();

function resolver(nameOf: (identity: string, spelling: string) => string): ResolveInclude {
  return (path, from) => {
    for (const spelling of candidates(path, from)) {
      const identity = identify(spelling);
      if (!identity) continue;
      return { path: standardName(identity) ?? nameOf(identity, spelling), text: readText(identity) };
    }
    return undefined;
  };
}

function standardName(identity: string): string | undefined {
  if (!identity.startsWith(standardDirectory)) return undefined;
  return PREFIX + identity.slice(standardDirectory.length).replaceAll(sep, "/");
}

const resolveAnywhere = resolver((identity) => identity);

/**
 * Names the standard library's files `QB/name`, and all others by their real, absolute paths. Text that is in
 * no file comes from a graph, perhaps a stranger's, and is read before any consent: it reaches only into `QB/`.
 */
export const resolveInclude: ResolveInclude = (path, from) => {
  const isInFile = isAbsolute(from) || from.startsWith(PREFIX);
  return isInFile || (path.startsWith(PREFIX) && leadsDownward(path))
    ? resolveAnywhere(path, from)
    : undefined;
};

/**
 * Reads a scribble that the user named. As with a C compiler, messages call each file what it was
 * first reached as, so a relative path stays relative.
 */
export function openScribble(path: string): { source: SourceFile; resolveInclude: ResolveInclude } {
  const names = new Map<string, string>();
  const nameOf = (identity: string, spelling: string): string => {
    if (!names.has(identity)) {
      const tidy = identify(normalize(spelling)) === identity ? normalize(spelling) : spelling;
      // A folder of the user's that is called QB is not the standard library.
      names.set(identity, tidy.startsWith(PREFIX) ? `./${tidy}` : tidy);
    }
    return names.get(identity) as string;
  };
  const text = readText(path);
  const identity = identify(path) ?? path;
  return {
    source: { path: standardName(identity) ?? nameOf(identity, path), text },
    resolveInclude: resolver(nameOf),
  };
}
