import Papa from "papaparse";
import { isMissing, isNumber, tidy } from "./cells";

/** How a file's text is arranged, as its first rows show. */
export interface Layout {
  delimiter: string;
  newline: "\n" | "\r";
  /** One for each column, and no two alike. */
  headers: string[];
  hasHeader: boolean;
  /** How many rows come before the data, blank ones included. */
  skippedCount: number;
}

/** The comma is last, since in the others' files it may be part of a number. */
const DELIMITERS = ["\t", ";", "|", ","];
const SAMPLE_ROW_COUNT = 200;
/** A blank line further down than this is among the data, not under a title. */
const MAX_TITLE_ROW_COUNT = 20;

type Row = readonly string[];

const filledCount = (row: Row): number => row.filter(Boolean).length;
const isWord = (cell: string): boolean => /\p{L}/u.test(cell) && !isMissing(cell);
const hasNumber = (row: Row): boolean => row.some(isNumber);

/** A blank line, a comment, a rule such as `----`, or a Markdown fence. Takes tidied cells. */
export function isFiller(row: Row): boolean {
  const [first = ""] = row;
  if (first.startsWith("# ") && filledCount(row) === 1) return true;
  return row.every((cell) => cell === "" || /^([-=_+]{2,}|```\w*)$/.test(cell));
}

function mostCommon(values: readonly number[]): number {
  const tally = (value: number): number => values.filter((other) => other === value).length;
  return [...new Set(values)].sort((a, b) => tally(b) - tally(a) || b - a)[0] ?? 0;
}

/** The index of the first row that is part of the table: its header, if it has one. */
function findTop(rows: readonly Row[]): number {
  const solid = rows.filter((row) => !isFiller(row));
  const body = solid.some(hasNumber) ? solid.filter(hasNumber) : solid;
  const width = mostCommon(body.map((row) => row.length));
  const used = Array.from({ length: width }, (_, column) => column).filter(
    (column) => body.filter((row) => row[column]).length * 2 > body.length,
  );
  // A column of row numbers often has no header.
  const named = used.length > 1 ? used.filter((column) => column > 0) : used;
  const isFull = (row: Row): boolean =>
    !isFiller(row) && !row[0]?.endsWith(":") && named.every((column) => row[column]);
  const isHeading = (row: Row): boolean => isFull(row) && !hasNumber(row) && row.some(isWord);
  const firstData = rows.findIndex(hasNumber);
  if (used.length === 1 && firstData > 0) {
    // With one column, a title is as full as the header under it.
    const header = rows.slice(0, firstData).findLastIndex(isHeading);
    if (header >= 0) return header;
  }
  const first = rows.findIndex(isFull);
  if (first < 0) return rows.findIndex((row) => !isFiller(row));
  // Notes such as "Station,12" can fill a narrow table's columns too. A blank line sets the real header off.
  const setOff = rows.findIndex(
    (row, index) =>
      index > first && index <= MAX_TITLE_ROW_COUNT && isHeading(row) && isFiller(rows[index - 1] as Row),
  );
  const isAfterNotes = !isHeading(rows[first] as Row) || setOff < firstData;
  return setOff >= 0 && isAfterNotes ? setOff : first;
}

function isNumberColumn(rows: readonly Row[], column: number): boolean {
  return rows.filter((row) => isNumber(row[column] ?? "")).length * 2 > rows.length;
}

/** Whether a row names the columns under it. Years may do so too. */
function isHeader(row: Row, below: readonly Row[]): boolean {
  const years = row.filter(isNumber).map(Number);
  const areYears = years.every(
    (year, index) => year >= 1800 && year <= 2200 && year > (years[index - 1] ?? 0),
  );
  if (years.length === 0 || (years.length > 1 && areYears && years.every(Number.isInteger))) return true;
  return row.some((cell, column) => !isMissing(cell) && !isNumber(cell) && isNumberColumn(below, column));
}

function distinct(cells: Row): string[] {
  const names = cells.map((cell, index) => cell.replace(/\s+/g, " ") || `Column ${index + 1}`);
  return names.map((name, index) =>
    names.indexOf(name) === names.lastIndexOf(name) ? name : `${name} (column ${index + 1})`,
  );
}

function layoutWith(sample: string, delimiter: string): Layout & { score: number } {
  const newline = sample.includes("\n") ? "\n" : "\r";
  const { data } = Papa.parse<string[]>(sample, { delimiter, newline, preview: SAMPLE_ROW_COUNT });
  const rows = data.map((row) => row.map(tidy));
  const top = Math.max(0, findTop(rows));
  const [first = [], ...rest] = rows.slice(top);
  const below = rest.filter((row) => !isFiller(row));
  const hasHeader = isHeader(first, below);
  // One header over rows like 1,5 is a single column with decimal commas.
  const solid = rows.filter((row) => !isFiller(row));
  const [lead = [], ...others] = solid.slice(Math.max(0, solid.findIndex(hasNumber) - 1));
  const isOneColumn =
    delimiter === "," && lead.length === 1 && !hasNumber(lead) && others.every((row) => isNumber(row.join()));
  const width = Math.max(first.length, mostCommon(below.map((row) => (hasHeader ? 0 : row.length))));
  return {
    delimiter,
    newline,
    headers: distinct(hasHeader ? first : Array.from({ length: width }, () => "")),
    hasHeader,
    skippedCount: top + Number(hasHeader),
    score:
      isOneColumn || first.length < 2
        ? 0
        : 1 + [first, ...below].filter((row) => row.length > 1 && hasNumber(row)).length,
  };
}

/** The delimiter is the one that parts the most rows into cells with a number among them. */
export function findLayout(sample: string): Layout {
  return DELIMITERS.map((delimiter) => layoutWith(sample, delimiter)).reduce((best, next) =>
    next.score > best.score ? next : best,
  );
}
