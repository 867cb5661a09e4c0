import Papa from "papaparse";
import { formatFloat } from "./floats";

export interface CsvColumn {
  header: string;
  length: number;
  /** A number, or empty. */
  cell(index: number): string;
}

/** Empty for NaN. An infinity is a number too large for anything, as a word after a minus would be a formula. */
export function numberCell(value: number): string {
  if (Number.isNaN(value)) return "";
  return Number.isFinite(value) ? formatFloat(value) : `${value < 0 ? "-" : ""}1e999`;
}

/** Where a cell would begin, also for a spreadsheet that parts cells at semicolons or tabs. */
const FORMULA_START = /(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

export function csvHeader(columns: readonly CsvColumn[]): string {
  const line = Papa.unparse([columns.map(({ header }) => header.replace(FORMULA_START, "'"))]);
  // Excel reads a file as UTF-8 only if it has the mark.
  return `${/\P{ASCII}/u.test(line) ? "\uFEFF" : ""}${line}\r\n`;
}

const BATCH_CELL_COUNT = 20_000;

/** The rows, many to a string. Shorter columns end in empty cells. */
export function* csvRows(columns: readonly CsvColumn[]): Generator<string> {
  const rowCount = Math.max(0, ...columns.map(({ length }) => length));
  const batchSize = Math.ceil(BATCH_CELL_COUNT / columns.length);
  for (let first = 0; first < rowCount; first += batchSize) {
    let text = "";
    for (let row = first; row < Math.min(rowCount, first + batchSize); row++) {
      const cells = columns.map((column) => (row < column.length ? column.cell(row) : ""));
      // Readers skip a row with nothing in it, which would shift the rest.
      text += `${(cells.some(Boolean) ? cells : cells.with(0, "NaN")).join()}\r\n`;
    }
    yield text;
  }
}
