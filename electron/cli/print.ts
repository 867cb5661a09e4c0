import { formatDiagnostic } from "#shared/scribble/format-diagnostic";
import type { Diagnostic } from "#shared/scribble/types";

/** Names and labels come from files, and must not be able to steer the terminal. */
const printable = (text: string): string => text.replace(/[^\t\n\P{Cc}]/gu, "\ufffd");

export function printLines(lines: readonly string[]): void {
  if (lines.length > 0) process.stdout.write(`${printable(lines.join("\n"))}\n`);
}

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) process.stderr.write(`${printable(formatDiagnostic(diagnostic))}\n`);
}

/** Columns are two spaces apart, and those whose index is in `numeric` are aligned to the right. */
export function formatTable(rows: readonly string[][], numeric: readonly number[]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const pad = (cell: string, column: number): string =>
    cell[numeric.includes(column) ? "padStart" : "padEnd"](widths[column] ?? 0);
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}
