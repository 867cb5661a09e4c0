import type { Diagnostic, Location } from "./types";

const QUOTE_WIDTH = 160;

function heading(location: Location | undefined, label: string, message: string): string {
  const place = location ? `${location.file}:${location.line}:${location.column}: ` : "";
  return `${place}${label}: ${message}`;
}

/** The line, cut down to the part around the fault if it is long, with carets under the fault. */
function underline(line: string, location: Location): string[] {
  const column = location.column - 1;
  const from = line.length > QUOTE_WIDTH ? Math.max(0, column - QUOTE_WIDTH / 2) : 0;
  const to = from + QUOTE_WIDTH;
  // Control characters in a bad file must not reach the terminal.
  const shown = line.slice(from, to).replace(/[^\t\P{Cc}]/gu, "\ufffd");
  const prefix = from > 0 ? "..." : "";
  const margin = (prefix + shown.slice(0, column - from)).replace(/[^\t]/gu, " ");
  const width = Math.min(location.end - location.start, shown.length - (column - from));
  return [prefix + shown + (to < line.length ? "..." : ""), margin + "^".repeat(Math.max(1, width))];
}

/** A diagnostic as the command line prints it, with no final line end. */
export function formatDiagnostic({
  severity,
  message,
  location,
  quote,
  notes = [],
  hint,
}: Diagnostic): string {
  return [
    heading(location, severity, message),
    ...(location && quote !== undefined ? underline(quote, location) : []),
    ...notes.map((each) => heading(each.location, "note", each.message)),
    ...(hint ? [`  ${hint}`] : []),
  ].join("\n");
}
