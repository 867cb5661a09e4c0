import Papa from "papaparse";
import { formatCount } from "../graph/file/limits";
import { fail } from "../protocol/diagnostic-error";
import { type DecimalMark, headerKey, quoted, tidy } from "./cells";
import { type Column, ColumnReader } from "./column-reader";
import { findLayout, isFiller, type Layout } from "./layout";

export interface Table {
  /** The file's name, for messages. */
  name: string;
  columns: Column[];
  /** Those that concern every column. */
  warnings: string[];
  /** The first column's cells, such as dates, which a chart writes along its foot. A long table has none. */
  rowNames: string[];
}

export const MAX_ROW_COUNT = 50_000_000;
export const MAX_COLUMN_COUNT = 4096;
/** Short rows are filled with gaps, so a small file can make a large table. */
export const MAX_CELL_COUNT = 128_000_000;
/** The layout is judged from this much text, and no row may be longer. */
export const MAX_ROW_LENGTH = 2 ** 20;

const TOTAL = /^((grand |sub)?totals?|sum):?$/i;
const LISTED_COUNT = 30;
const MAX_NAMED_ROW_COUNT = 20_000;
const MAX_ROW_NAME_LENGTH = 24;

/** Takes a file's text piece by piece, so that its reader can do other work in between. */
export class TableReader {
  private layout?: Layout;
  private columns: ColumnReader[] = [];
  private readonly rowNames: string[] = [];
  private pending = "";
  private rowCount = 0;
  /** A row labelled as a total, held back until it is known whether it is the last. */
  private total?: { cells: string[]; row: number };

  /** Columns with the `keptHeaders` also give their cells as written. `lineCount` lets a refusal come early. */
  constructor(
    private readonly name: string,
    private readonly keptHeaders: readonly string[] = [],
    private readonly lineCount = 0,
  ) {}

  write(text: string): void {
    this.pending += text;
    if (this.layout || this.pending.length > MAX_ROW_LENGTH) this.parse(false);
  }

  end(): Table {
    const { delimiter, hasHeader } = this.parse(true);
    const marks = new Set(this.columns.flatMap(({ evidence }) => Object.keys(evidence) as DecimalMark[]));
    const { name, total } = this;
    return {
      name,
      columns: this.columns.map((column) => column.finish(delimiter, marks)),
      rowNames: this.rowNames.length > MAX_NAMED_ROW_COUNT ? [] : this.rowNames,
      warnings: [
        ...(hasHeader ? [] : [`${name} has no header row, so its first row counts as data.`]),
        ...(total ? [`Row ${total.row} of ${name} is a total, and is left out.`] : []),
      ],
    };
  }

  private begin(): Layout {
    const { name, pending } = this;
    if (pending.trim() === "") fail("empty-table", `${name} is empty.`);
    if (pending.startsWith("PK\x03\x04") || pending.slice(0, 64).split("\0").length > 2)
      fail("not-a-table", `${name} is not text in UTF-8.`, { hint: 'Save it as "CSV UTF-8".' });
    const layout = findLayout(pending);
    if (layout.headers.length > MAX_COLUMN_COUNT)
      fail("table-too-large", `${name} has more than ${formatCount(MAX_COLUMN_COUNT)} columns.`);
    if (this.lineCount > MAX_ROW_COUNT)
      fail("table-too-large", `${name} has more than ${formatCount(MAX_ROW_COUNT)} rows.`);
    if (this.lineCount * layout.headers.length > MAX_CELL_COUNT)
      fail("table-too-large", `${name} has more than ${formatCount(MAX_CELL_COUNT)} cells.`);
    this.columns = layout.headers.map(
      (header) => new ColumnReader(header, this.keptHeaders.includes(header)),
    );
    return layout;
  }

  private parse(isLast: boolean): Layout {
    this.layout ??= this.begin();
    const { delimiter, newline, skippedCount } = this.layout;
    const parser = new Papa.Parser({ delimiter, newline });
    const { data, errors, meta } = parser.parse(this.pending, 0, !isLast) as Papa.ParseResult<string[]>;
    this.pending = this.pending.slice(meta.cursor);
    const unclosed = errors.find(({ row = 0 }) => row < data.length)?.row;
    for (const cells of data.slice(0, unclosed))
      if (++this.rowCount > skippedCount) this.addRow(cells.map(tidy));
    if (unclosed !== undefined || this.pending.length > MAX_ROW_LENGTH) {
      const cause = unclosed === undefined ? "is too long, or has" : "has";
      fail("unclosed-quote", `Row ${this.rowCount + 1} of ${this.name} ${cause} a quote that is not closed.`);
    }
    return this.layout;
  }

  private addRow(cells: string[]): void {
    const row = this.rowCount;
    if (isFiller(cells)) {
      if (this.columns.length === 1 && !cells.some(Boolean)) this.columns[0]?.skipBlank(row);
      return;
    }
    if (cells.length > this.columns.length && cells.slice(this.columns.length).some(Boolean)) {
      fail("ragged-row", `Row ${row} of ${this.name} has more cells than the table has columns.`, {
        hint: `A cell that holds the separator, ${quoted(this.layout?.delimiter ?? "")}, needs quotes around it.`,
      });
    }
    if (this.total) this.store(this.total.cells, this.total.row);
    this.total = TOTAL.test(cells.find(Boolean) ?? "") ? { cells, row } : undefined;
    if (!this.total) this.store(cells, row);
  }

  private store(cells: readonly string[], row: number): void {
    if (this.rowNames.length <= MAX_NAMED_ROW_COUNT) {
      const [name = ""] = cells;
      const isLong = name.length > MAX_ROW_NAME_LENGTH;
      this.rowNames.push(isLong ? `${name.slice(0, MAX_ROW_NAME_LENGTH - 1)}…` : name);
    }
    for (const [index, column] of this.columns.entries()) column.add(cells[index] ?? "", row);
  }
}

function listed(columns: readonly Column[]): string {
  const names = columns.slice(0, LISTED_COUNT).map(({ header }) => quoted(header));
  return (
    names.join(", ") + (columns.length > LISTED_COUNT ? ` and ${columns.length - LISTED_COUNT} more` : "")
  );
}

/** The column with this header, or with none the first that holds numbers. Throws if it cannot be used. */
export function pickColumn({ name, columns }: Table, header: string): Column {
  const key = headerKey(header);
  const exact = columns.filter((column) => column.header === header);
  const alike = exact.length > 0 ? exact : columns.filter((column) => headerKey(column.header) === key);
  if (alike.length > 1) fail("ambiguous-column", `In ${name}, ${quoted(header)} could be ${listed(alike)}.`);
  const column = header.trim() === "" ? columns.find(({ isNumeric }) => isNumeric) : alike[0];
  if (!column) {
    const wanted = header.trim() === "" ? "of numbers" : quoted(header);
    return fail("unknown-column", `${name} has no column ${wanted}. Its columns are ${listed(columns)}.`);
  }
  const { problem } = column;
  if (problem) fail(problem.code, `${name}: ${problem.message}`, { hint: problem.hint });
  return column;
}
