import { listCalls } from "../expand/frame";
import { findLineStarts, lastAtMost, locate } from "../source";
import type { Origin, SourceMap } from "../types";
import type { Output } from "./output";

/** Offsets are worked out on first use: most programs build without a message. */
export function createSourceMap(code: string, { parts, origins, chainStarts, chains }: Output): SourceMap {
  let lineStarts: number[] | undefined;
  let partStarts: Uint32Array | undefined;

  function findPartStarts(): Uint32Array {
    const starts = new Uint32Array(parts.length + 1);
    for (let i = 0; i < parts.length; i++)
      starts[i + 1] = (starts[i] as number) + (parts[i] as string).length;
    return starts;
  }

  function originAt(line: number, column = 1): Origin | undefined {
    lineStarts ??= findLineStarts(code);
    partStarts ??= findPartStarts();
    const lineStart = lineStarts[line - 1];
    if (lineStart === undefined) return undefined;
    const lineEnd = (lineStarts[line] ?? code.length + 1) - 1;
    const offset = Math.min(lineStart + Math.max(0, column - 1), lineEnd);
    const isToken = (part: number): boolean => origins[part] !== undefined && parts[part] !== "";

    // The token at the place, else the next one on its line, else the last one before it there.
    const first = lastAtMost(partStarts, offset);
    let part = first;
    while ((partStarts[part] ?? lineEnd) < lineEnd && !isToken(part)) part++;
    if (!isToken(part) || (partStarts[part] as number) >= lineEnd) {
      part = first - 1;
      while ((partStarts[part + 1] ?? 0) > lineStart && !isToken(part)) part--;
    }
    const token = origins[part];
    if (!token || (partStarts[part + 1] as number) <= lineStart) return undefined;
    // A directive is one token, printed as it was written.
    const start = token.start + (token.kind === "directive" ? offset - (partStarts[part] as number) : 0);
    const span = {
      file: token.file,
      start: Math.min(Math.max(start, token.start), token.end),
      end: token.end,
    };
    return { location: locate(span), calls: listCalls(chains[lastAtMost(chainStarts, part)]) };
  }

  return { originAt };
}
