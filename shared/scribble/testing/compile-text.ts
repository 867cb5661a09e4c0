import { compile } from "../compile";
import { formatDiagnostic } from "../format-diagnostic";
import type { CompiledProgram, CompileResult, Target } from "../types";

export interface Surroundings {
  /** Other files, by the path that includes them. */
  files?: Record<string, string>;
  target?: Target;
}

/** Compiles `text` as main.qbl. */
export function compileText(text: string, { files = {}, target }: Surroundings = {}): CompileResult {
  const all = new Map(Object.entries({ ...files, "main.qbl": text }));
  const resolveInclude = (path: string) => (all.has(path) ? { path, text: all.get(path)! } : undefined);
  return compile({ path: "main.qbl", text }, { resolveInclude, target });
}

export function messagesOf(text: string, surroundings?: Surroundings): string {
  return compileText(text, surroundings).diagnostics.map(formatDiagnostic).join("\n");
}

/** Throws the messages if there is an error. */
export function programOf(text: string, surroundings?: Surroundings): CompiledProgram {
  const { program } = compileText(text, surroundings);
  if (!program) throw new Error(messagesOf(text, surroundings));
  return program;
}
