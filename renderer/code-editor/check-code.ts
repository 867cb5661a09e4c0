import { basename } from "pathe";
import type { GraphDocument } from "#shared/graph/schema";
import { Definitions } from "#shared/graph/to-scribble/definitions";
import { Scribble } from "#shared/graph/to-scribble/scribble";
import { libraryFor } from "#shared/library/library";
import type { Library } from "#shared/library/types";
import { compile } from "#shared/scribble/compile";
import { outline } from "#shared/scribble/outline";
import type { CompileOptions, Diagnostic, Location, OutlineItem, SourceFile } from "#shared/scribble/types";

const STANDARD_FILES = import.meta.glob<string>("../../assets/scribbles/QB/**/*.qbl", {
  query: "?raw",
  import: "default",
  eager: true,
});

export interface Surroundings {
  /** Without the document's own definitions. */
  library: Library;
  scribbles: GraphDocument["scribbles"];
}

/** The page reads no files: it knows the standard library, the user's and the document's. */
export function includeResolver({ library, scribbles = {} }: Surroundings): CompileOptions["resolveInclude"] {
  return (written, from) => {
    const path = from.startsWith("QB/") && !written.startsWith("QB/") ? `QB/${written}` : written;
    const text = STANDARD_FILES[`../../assets/scribbles/${path}`];
    if (text !== undefined) return { path, text };
    if (Object.hasOwn(scribbles, path)) return { path, text: scribbles[path] as string };
    return [...library.items.values()]
      .flat()
      .find(({ file }) => file.origin === "user" && basename(file.path) === basename(path))?.file;
  };
}

const isCallable = ({ kind }: OutlineItem): boolean => kind === "verse" || kind === "stanza";

/** A scribble with kernels is a program, and stands alone. Any other is part of the node library. */
export function isProgram(text: string): boolean {
  return outline({ path: "", text }).items.some(
    ({ kind, mentions }) => kind === "poem" || mentions.some((word) => /^(__)?kernel$/.test(word)),
  );
}

/** A call with no arguments takes each positional by name, and the compiler does not mind their types. */
function trialCall({ kind, parameters }: OutlineItem, name: string): string {
  const variables = parameters.flatMap(({ name: own, baseType }) =>
    baseType?.startsWith("quibble_pixels_")
      ? ["", "_color_type", "_width", "_height"].map((end) => own + end)
      : own,
  );
  const call = kind === "verse" ? `@VCALL ${name}();` : `@SCALL ${name}(){}`;
  return `for (;;){ ${variables.map((variable) => `int ${variable};`).join(" ")} ${call} }`;
}

/** The file's items with what they use of the library, and a poem that calls each as a graph would. */
function trialScribble(library: Library, file: SourceFile): Scribble {
  const definitions = new Definitions(library);
  for (const stanza of ["over_domain", "each_lane"]) definitions.useKey(`stanza ${stanza}`);
  const own = [...new Set([...library.items.values()].flat())].filter(
    ({ file: { path, origin } }) => path === file.path && origin === "document",
  );
  const calls = own.flatMap((source) => {
    const name = definitions.use(source, "number");
    return isCallable(source.item) ? trialCall(source.item, name) : [];
  });
  const poem = ["__poem qb_trial(){ @SCALL over_domain(1, 1, 1){ @SCALL each_lane(){", ...calls, "}}}"];
  return new Scribble("qb_trial.qbl", definitions.used, [poem.map((text) => ({ text }))]);
}

/** Whether a stanza around could lend a name that is needed there: one of the user's any name, one of ours those with `_`. */
function mayBeLent(library: Library, name: string, { file: path, start }: Location): boolean {
  return [...library.items.values()].flat().some(({ item: { kind, mentions, location }, file }) => {
    const isItself = file.path === path && location.start <= start && start < location.end;
    return (
      kind === "stanza" &&
      !isItself &&
      (name.startsWith("_") || file.origin !== "built-in") &&
      mentions.includes(name)
    );
  });
}

function checkInLibrary(file: SourceFile, around: Surroundings): Diagnostic[] {
  // A copy, since `libraryFor` remembers one result for each library, and that one is the canvas's.
  const library = libraryFor(
    { ...around.library },
    { scribbles: { ...around.scribbles, [file.path]: file.text } },
  );
  const isHere = ({ location }: Pick<Diagnostic, "location">): boolean => location?.file === file.path;
  const unreadable = library.diagnostics.filter(isHere);
  if (unreadable.some(({ severity }) => severity === "error")) return unreadable;

  const trial = trialScribble(library, file);
  const found = compile(trial, { resolveInclude: includeResolver(around) }).diagnostics.flatMap(
    (diagnostic) => {
      const places = [diagnostic, ...(diagnostic.notes ?? [])].map(({ location }) => ({
        location: location && trial.original(location),
      }));
      const location = places.find(isHere)?.location;
      if (
        diagnostic.code === "undeclared-name" &&
        location &&
        mayBeLent(library, diagnostic.message.split('"')[1] ?? "", location)
      )
        return [];
      return location || diagnostic.severity === "error" ? { ...diagnostic, location, notes: undefined } : [];
    },
  );
  return [...found, ...unreadable];
}

/** What is wrong with a text, as far as can be told without a device. */
export function checkCode(file: SourceFile, around: Surroundings): Diagnostic[] {
  if (!isProgram(file.text)) return checkInLibrary(file, around);
  return compile(file, { resolveInclude: includeResolver(around) }).diagnostics;
}
