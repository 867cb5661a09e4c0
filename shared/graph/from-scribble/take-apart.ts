import { DiagnosticError } from "../../protocol/diagnostic-error";
import { compile } from "../../scribble/compile";
import { lex } from "../../scribble/lexer";
import { type Program, parse } from "../../scribble/parse/parse";
import { type Preprocessed, preprocess } from "../../scribble/preprocess/preprocess";
import { Reporter } from "../../scribble/reporter";
import { lastAtMost } from "../../scribble/source";
import type { Token } from "../../scribble/token";
import type { CompiledProgram, CompileOptions, Kernel, SourceFile } from "../../scribble/types";
import { poemMarker } from "../imported/nodes";
import type { ImportedKernel, SocketSpec } from "../schema";
import { callSocketSpecs } from "./calls";
import { Includes } from "./includes";
import { describeParameter } from "./signature";
import { type Calls, type Statement, StatementReader } from "./statements";

export interface ScribblePoem {
  kernel: ImportedKernel;
  /** From the standard library. */
  isIncluded: boolean;
  /** Absent if it stays in the definitions: it is included, or macros make it. */
  text?: { header: string; statements: Statement[] };
}

export interface ScribbleParts {
  definitions: string;
  poems: ScribblePoem[];
}

function compiled(source: SourceFile, options: CompileOptions): CompiledProgram {
  const { program, diagnostics } = compile(source, options);
  if (!program) throw new DiagnosticError(diagnostics);
  return program;
}

function findCalls({ all }: Preprocessed, path: string): Calls {
  const calls = new Map<number, SocketSpec[]>();
  for (const { mark, file, start, expansion } of all) {
    const sockets = mark?.kind === "call" && file.path === path && !expansion && callSocketSpecs(mark, all);
    if (sockets) calls.set(start, sockets);
  }
  return calls;
}

/** How many dimensions each kernel asks about. What a function asks, any kernel may. */
function findDimensions({ code, sourceMap, kernels }: CompiledProgram): (name: string) => number {
  const byKernel = new Map<string, number>();
  const names = new Set(kernels.map(({ name }) => name));
  let current = "";
  for (const [index, line] of code.split("\n").entries()) {
    const name = /kernel\b.*\bvoid\s+(\w+)\s*\(/.exec(line)?.[1];
    if (name && names.has(name)) current = name;
    else if (line.startsWith("}")) current = "";
    for (const [, axis] of sourceMap.originAt(index + 1)
      ? line.matchAll(/\bget_(?:global|group)_id\s*\(\s*([12])/g)
      : [])
      byKernel.set(current, Math.max(byKernel.get(current) ?? 1, Number(axis) + 1));
  }
  return (name) => Math.max(byKernel.get(name) ?? 1, byKernel.get("") ?? 1);
}

/** The braces of a kernel's body, if they and its name are written in the file and not made by macros. */
function bracesOf(
  { location }: Kernel,
  { parsed }: Preprocessed,
  places: ReadonlyMap<number, number>,
): [Token, Token] | undefined {
  let at = places.get(location.start);
  if (at === undefined) return undefined;
  while (parsed[at]?.text !== "{") at += (parsed[at] as Token).reach + 1;
  const open = parsed[at] as Token;
  const close = parsed[at + open.reach] as Token;
  return open.expansion || close.expansion ? undefined : [open, close];
}

/** Throws a `DiagnosticError` for a scribble that does not compile. */
export function takeApart(
  source: SourceFile,
  resolveInclude: CompileOptions["resolveInclude"],
): ScribbleParts {
  const includes = new Includes(resolveInclude);
  compiled(source, includes);
  const file = { path: source.path, text: includes.inlined(source) };
  const { path, text } = file;
  const dimensionsOf = findDimensions(compiled(file, { resolveInclude }));
  const reporter = new Reporter();
  const preprocessed = preprocess(file, { resolveInclude }, reporter) as Preprocessed;
  const { kernels } = parse(preprocessed, reporter) as Program;
  const reader = new StatementReader(text, lex(file, reporter), findCalls(preprocessed, path));
  const { tokens } = reader;
  const starts = tokens.slice(0, -1).map(({ start }) => start);
  const places = new Map(
    preprocessed.parsed.flatMap((token, at) =>
      token.file.path === path && !token.expansion ? [[token.start, at]] : [],
    ),
  );

  let definitions = "";
  let copied = 0;
  const cutOut = (kernel: Kernel): ScribblePoem["text"] => {
    const braces = bracesOf(kernel, preprocessed, places);
    if (!braces) return undefined;
    const name = lastAtMost(starts, kernel.location.start);
    let first = name;
    while (
      first > 0 &&
      !/^(directive|string)$/.test(tokens[first - 1]?.kind ?? "") &&
      !/^[;}]$/.test(tokens[first - 1]?.text ?? "")
    )
      first--;
    // The lexer closes `{//…}` with a brace that has the opening one's place.
    const isCommentedOut = braces[0].start === braces[1].start;
    const close = lastAtMost(starts, braces[1].start);
    const open = isCommentedOut ? close - 1 : lastAtMost(starts, braces[0].start);
    const head = tokens.slice(first, open);
    const startsHere = head.slice(0, name - first).some((token) => /^(__poem|(__)?kernel)$/.test(token.text));
    if (!startsHere || head.some(({ kind }) => kind === "directive")) return undefined;

    const { start } = tokens[first] as Token;
    const end = isCommentedOut ? `${text}\n`.indexOf("\n", braces[0].start) : braces[1].end;
    const before = text.slice(copied, start).replace(/[ \t]+$/, "");
    definitions += `${before}${/(^|\n)$/.test(before) ? "" : "\n"}${poemMarker(kernel.name)}\n`;
    copied = end + (/^[ \t]*;?[ \t]*\n?/.exec(text.slice(end, end + 200))?.[0].length ?? 0);
    const header = text.slice(start, braces[0].start);
    return {
      header: header.trimEnd(),
      statements: isCommentedOut ? [] : reader.between(open, close),
    };
  };
  const poems = kernels.map((kernel): ScribblePoem => {
    const { name, parameters, location } = kernel;
    const isIncluded = location.file !== path;
    return {
      kernel: { name, dimensions: dimensionsOf(name), parameters: parameters.map(describeParameter) },
      isIncluded,
      text: isIncluded ? undefined : cutOut(kernel),
    };
  });
  return { definitions: (definitions + text.slice(copied)).trim(), poems };
}
