import { emit } from "./emit/emit";
import { checkCalls } from "./expand/call-graph";
import { parse } from "./parse/parse";
import { preprocess } from "./preprocess/preprocess";
import { Reporter } from "./reporter";
import type { CompiledProgram, CompileOptions, CompileResult, Diagnostic, SourceFile } from "./types";

function translate(
  entry: SourceFile,
  options: CompileOptions,
  reporter: Reporter,
): CompiledProgram | undefined {
  const source = preprocess(entry, options, reporter);
  const program = source && parse(source, reporter);
  if (!program) return undefined;
  checkCalls(program.definitions, reporter);
  return emit(source, program, reporter);
}

/** Errors before warnings; then each file's in the order of its text, whichever stage found them. */
function sort(diagnostics: Diagnostic[]): Diagnostic[] {
  const files = [...new Set(diagnostics.map(({ location }) => location?.file))];
  return diagnostics.sort(
    (a, b) =>
      Number(b.severity === "error") - Number(a.severity === "error") ||
      files.indexOf(a.location?.file) - files.indexOf(b.location?.file) ||
      (a.location?.start ?? 0) - (b.location?.start ?? 0),
  );
}

/** Turns a scribble, with the files that it includes, into one OpenCL C program. */
export function compile(entry: SourceFile, options: CompileOptions): CompileResult {
  const reporter = new Reporter();
  const program = reporter.attempt(() => {
    try {
      return translate(entry, options, reporter);
    } catch (error) {
      // Each kind of nesting has its limit, but several at once, or a small stack, can still be too much.
      if (!(error instanceof RangeError && /call stack/.test(error.message))) throw error;
      return reporter.fatal("too-deep", { file: entry, start: 0, end: 0 }, "the program nests too deeply");
    }
  });
  const diagnostics = sort(reporter.diagnostics);
  return program && reporter.errorCount === 0 ? { program, diagnostics } : { diagnostics };
}
