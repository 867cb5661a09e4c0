import type { Location, SourceFile } from "./types";

/** Index of the last of the ascending `values` that is at most `value`, or -1. */
export function lastAtMost(values: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = values.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((values[middle] as number) <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Where each line begins. A byte order mark is not part of the first. */
export function findLineStarts(text: string): number[] {
  const starts = [text.charCodeAt(0) === 0xfeff ? 1 : 0];
  const lineEnd = /\r\n?|\n/g;
  while (lineEnd.test(text)) starts.push(lineEnd.lastIndex);
  return starts;
}

const lineStartsByFile = new WeakMap<SourceFile, number[]>();

function lineStartsOf(file: SourceFile): number[] {
  return lineStartsByFile.getOrInsertComputed(file, () => findLineStarts(file.text));
}

/** A stretch of a file whose line and column have not been worked out. */
export interface Span {
  file: SourceFile;
  start: number;
  end: number;
}

export function locate({ file, start, end }: Span): Location {
  const starts = lineStartsOf(file);
  const index = Math.max(0, lastAtMost(starts, start));
  const column = Math.max(0, start - (starts[index] as number)) + 1;
  return { file: file.path, line: index + 1, column, start, end };
}

/** The text of a line, counted from 1, without its line end. */
export function lineText(file: SourceFile, line: number): string {
  const starts = lineStartsOf(file);
  const next = starts[line];
  const end = next === undefined ? undefined : next - (file.text.startsWith("\r\n", next - 2) ? 2 : 1);
  return file.text.slice(starts[line - 1], end);
}

/** A file's name as a document can hold it among its scribbles. */
export function documentNameOf(path: string): string {
  return path
    .replace(/^.*[\\/]/, "")
    .replace(/^\W|[^\w.-]/g, "_")
    .slice(-90);
}
