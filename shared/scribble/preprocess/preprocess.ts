import type { Reporter } from "../reporter";
import type { Token } from "../token";
import type { CompileOptions, SourceFile } from "../types";
import type { Extensions } from "./extensions";
import { findLateMacros, settleMacros } from "./moved-text";
import { Preprocessor } from "./preprocessor";

export interface Preprocessed {
  /** Everything that may be printed, in order: a token's `index` is its place here. */
  all: Token[];
  /** The tokens that the assumed device would compile, then one of kind `end`. */
  parsed: Token[];
  extensions: Extensions;
  files: Map<string, SourceFile>;
  /** The names that the program defines as macros anywhere. */
  macroNames: string[];
  /** Whether a conditional left for the driver, or the device itself, may supply this name. */
  mayExist(name: string): boolean;
  /** Whether any file has a `#define` of this name, even in a skipped region. */
  spellsMacro(name: string): boolean;
  /** Macros that must be undefined before the poems. */
  undefineForPoems: string[];
}

/** Gives nothing if a file is missing. */
export function preprocess(
  entry: SourceFile,
  options: CompileOptions,
  reporter: Reporter,
): Preprocessed | undefined {
  let pass = new Preprocessor(options, reporter);
  if (!pass.run(entry)) return undefined;
  // Definitions see macros that are defined only later, which takes a second pass to arrange.
  const late = findLateMacros(
    pass.stream,
    pass.conditionals.moved,
    pass.firstDefinitions,
    pass.macros.states,
  );
  if (late) {
    pass = new Preprocessor(options, reporter, late);
    if (!pass.run(entry)) return undefined;
  }
  const { stream, conditionals, extensions, predefined } = pass;
  const { states } = pass.macros;
  return {
    all: stream.all,
    parsed: stream.parsed,
    extensions,
    files: new Map([...pass.files.read].map(([path, file]) => [path, file.source])),
    macroNames: [...states.keys()],
    mayExist: (name) =>
      stream.dormantNames.has(name) ||
      conditionals.unknownNames.has(name) ||
      predefined.has(name) ||
      states.get(name)?.knowsDefined === false,
    spellsMacro: (name) => pass.files.macroNames.has(name),
    undefineForPoems: settleMacros(stream, conditionals.moved, states),
  };
}
