import { formatCount } from "../graph/file/limits";
import { type DecimalMark, isMissing, quoted, readingsOf } from "./cells";
import { formatFloat, nearestFloat, printsBack } from "./floats";

export interface Column {
  header: string;
  /** Most of its filled cells are numbers. */
  isNumeric: boolean;
  /** NaN where a cell is empty. */
  values: Float32Array;
  /** Why it cannot be used. It then has no values. */
  problem?: { code: string; message: string; hint?: string };
  warnings: string[];
  /** If asked for: each cell's digits as the file has them, with a decimal point and no thousands separators. */
  written?: string[];
}

interface Cell {
  row: number;
  text: string;
}

/** Once a column is unusable, this many cells are enough to tell whether it is meant to hold numbers. */
const JUDGED_COUNT = 1000;

const describe = ({ row, text }: Cell): string => `${quoted(text)} in row ${row}`;

/** Collects one column's cells as floats. Whether 1.234 is about one or a thousand is settled at the end. */
export class ColumnReader {
  /** The first cell that can be read with only this decimal mark. */
  readonly evidence: Partial<Record<DecimalMark, Cell>> = {};
  private values = new Float32Array(64);
  /** The mark, as a character code, in each cell that reads two ways. Its value is held as if that marked thousands. */
  private doubtfulMarks = new Uint8Array(64);
  private length = 0;
  private numberCount = 0;
  private textCount = 0;
  private gapCount = 0;
  private wholeCount = 0;
  /** The blank lines since the last cell. */
  private blanks?: { row: number; count: number };
  private readonly first: Partial<Record<"gap" | "doubtful" | "rounded", Cell>> = {};
  private roundedTo = "";
  private problem: Column["problem"];
  private readonly texts: string[] | undefined;

  constructor(
    private readonly header: string,
    keepsText: boolean,
  ) {
    this.texts = keepsText ? [] : undefined;
  }

  /**
   * In a table of one column, an empty cell is saved as a blank line. Like any blank line it takes no place
   * in the list, but between two cells it is counted as empty.
   */
  skipBlank(row: number): void {
    if (this.length === 0) return;
    this.blanks ??= { row, count: 0 };
    this.blanks.count++;
  }

  add(text: string, row: number): void {
    if (this.problem && this.numberCount + this.textCount >= JUDGED_COUNT) return;
    this.texts?.push(text);
    if (this.blanks) {
      this.gapCount += this.blanks.count;
      this.first.gap ??= { row: this.blanks.row, text: "" };
      this.blanks = undefined;
    }
    if (isMissing(text)) {
      this.gapCount++;
      this.first.gap ??= { row, text };
      this.push(Number.NaN);
      return;
    }
    const { ".": withPoint, ",": withComma } = readingsOf(text) ?? {};
    const decimal = withPoint ?? withComma;
    if (decimal === undefined) {
      this.textCount++;
      this.refuse("text-in-column", `has ${describe({ row, text })}, which is not a number.`);
      return;
    }
    this.numberCount++;
    if (withPoint !== undefined && withComma !== undefined && withPoint !== withComma) {
      this.first.doubtful ??= { row, text };
      this.push(Number(decimal.replace(".", "")), withPoint.includes(".") ? "." : ",");
      return;
    }
    if (withPoint === withComma) this.wholeCount++;
    else this.evidence[withPoint === undefined ? "," : "."] ??= { row, text };
    const value = nearestFloat(decimal);
    if (!Number.isFinite(value))
      this.refuse("number-too-large", `has ${describe({ row, text })}; numbers go up to 3.4e38.`);
    if (!this.first.rounded && !printsBack(decimal, value)) {
      this.first.rounded = { row, text };
      this.roundedTo = formatFloat(value);
    }
    this.push(value);
  }

  /** `fileMarks` are the decimal marks that any column shows. */
  finish(delimiter: string, fileMarks: ReadonlySet<DecimalMark>): Column {
    const mark = this.decimalMark(delimiter, fileMarks);
    const { header, problem, numberCount, textCount } = this;
    const isNumeric = numberCount > 0 && numberCount >= textCount;
    if (problem) return { header, isNumeric, problem, values: new Float32Array(), warnings: [] };
    const code = mark.charCodeAt(0);
    const values = this.values
      .subarray(0, this.length)
      .map((value, index) => (this.doubtfulMarks[index] === code ? value / 1000 : value));
    const written = this.texts?.map((text) => readingsOf(text)?.[mark] ?? "");
    return { header, isNumeric, values, warnings: this.warnings(), written };
  }

  private decimalMark(delimiter: string, fileMarks: ReadonlySet<DecimalMark>): DecimalMark {
    const { ".": point, ",": comma } = this.evidence;
    if (point && comma) {
      const message = `mixes two ways of writing numbers: ${describe(point)} and ${describe(comma)}.`;
      this.refuse("mixed-decimals", message, "Use either a point or a comma for decimals throughout.");
    }
    if (point || comma) return point ? "." : ",";
    const { doubtful } = this.first;
    if (!doubtful) return ".";
    if (fileMarks.size === 1) return fileMarks.has(".") ? "." : ",";
    // Programs write three decimals with a point. But beside 987, or among semicolons, it may well mark thousands.
    const isUsual = delimiter === "," || (delimiter !== ";" && this.wholeCount === 0);
    if (isUsual && !this.doubtfulMarks.includes(",".charCodeAt(0))) return ".";
    const digits = doubtful.text.replace(/[.,]/, "");
    this.refuse(
      "ambiguous-number",
      `has ${describe(doubtful)}, which could be ${digits} or a thousandth of that.`,
      `Save the file without thousands separators. If these are decimals, write that one as ${doubtful.text}0.`,
    );
    return ".";
  }

  private warnings(): string[] {
    const { gap, rounded } = this.first;
    const name = quoted(this.header);
    const gaps =
      this.gapCount === 1
        ? `1 empty cell, in row ${gap?.row}. It is`
        : `${formatCount(this.gapCount)} empty cells, the first in row ${gap?.row}. They are`;
    return [
      ...(gap ? [`${name} has ${gaps} left out.`] : []),
      ...(rounded
        ? [
            `${name} has values that a float cannot hold as written: ${describe(rounded)} becomes ${this.roundedTo}. ` +
              "Wired straight into an Output, the column is written to CSV unchanged.",
          ]
        : []),
    ];
  }

  private refuse(code: string, message: string, hint?: string): void {
    this.problem ??= { code, message: `Column ${quoted(this.header)} ${message}`, hint };
  }

  private push(value: number, doubtfulMark = "\0"): void {
    if (this.length === this.values.length) {
      const { values, doubtfulMarks } = this;
      this.values = new Float32Array(2 * this.length);
      this.values.set(values);
      this.doubtfulMarks = new Uint8Array(2 * this.length);
      this.doubtfulMarks.set(doubtfulMarks);
    }
    this.doubtfulMarks[this.length] = doubtfulMark.charCodeAt(0);
    this.values[this.length++] = value;
  }
}
