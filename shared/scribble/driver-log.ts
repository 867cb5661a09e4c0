import { callNotes } from "./expand/frame";
import { lineText } from "./source";
import type { CompiledProgram, Diagnostic, Origin } from "./types";

/** One message of a build log. */
interface Entry {
  severity: string;
  message: string;
  origin: Origin | undefined;
  /** Where a macro spelled the token at fault. */
  spelling: Origin | undefined;
}

const SEVERITY = "(?<severity>(?:fatal |catastrophic )?error|fatal|warning|note)";
const PLACE = "(?<file>.*?):(?<line>\\d+):(?:(?<column>\\d+))?(?: <Spelling=(?<spelling>[^>]*>?[^>]*)>)?:?";
const FORMS = [
  // PoCL.
  new RegExp(`^${SEVERITY}: ${PLACE} (?<message>.*)`, "i"),
  // Clang's own, which Intel, NVIDIA, Apple and Oclgrind keep.
  new RegExp(`^${PLACE} ${SEVERITY}: (?<message>.*)`, "i"),
  // The EDG front end of older NVIDIA and AMD drivers.
  new RegExp(`^"?(?<file>.*?)"?(?:, line |\\()(?<line>\\d+)\\)?: ${SEVERITY}[^:]*: (?<message>.*)`, "i"),
  new RegExp(`^(?:ptxas\\s+)?${SEVERITY}\\s*: (?<message>.*)`, "i"),
];

const MAX_LINE_LENGTH = 2_000;

/** The program has no includes, so a header or an assembly file can only be the driver's own. */
function isProgram(file: string): boolean {
  return !/(\.h|\.ptx|<built-in>|<command line>|<scratch space>|ptx input)$/.test(file);
}

function place(
  program: CompiledProgram,
  lines: string[],
  file = "",
  line = "",
  column = "",
): Origin | undefined {
  if (!line || !isProgram(file)) return undefined;
  if (!column) return program.sourceMap.originAt(Number(line));
  // Drivers count columns in bytes of UTF-8.
  const text = lines[Number(line) - 1] ?? "";
  let units = 0;
  for (let bytes = 1; bytes < Number(column) && units < text.length; units++) {
    const code = text.charCodeAt(units);
    bytes += code < 0x80 ? 1 : code < 0x800 || (code >= 0xd800 && code < 0xe000) ? 2 : 3;
  }
  return program.sourceMap.originAt(Number(line), units + 1);
}

function readEntry(line: string, program: CompiledProgram, lines: string[]): Entry | undefined {
  const groups = FORMS.map((form) => form.exec(line)?.groups).find(Boolean);
  if (!groups) return undefined;
  const [, ...spelling] = /^(.*):(\d+):(\d+)$/.exec(groups.spelling ?? "") ?? [];
  return {
    severity: (groups.severity as string).toLowerCase(),
    // PoCL renames built-in functions.
    message: (groups.message as string).trim().replaceAll("'_cl_", "'"),
    origin: place(program, lines, groups.file, groups.line, groups.column),
    spelling: place(program, lines, ...spelling),
  };
}

function toDiagnostic(
  { severity, message, origin, spelling }: Entry,
  program: CompiledProgram,
  log: string,
): Diagnostic {
  const diagnostic: Diagnostic = {
    severity: severity === "warning" ? "warning" : "error",
    code: "driver",
    message,
    log,
  };
  if (!origin) return diagnostic;
  const file = program.files.get(origin.location.file);
  const notes = callNotes(origin.calls);
  if (spelling) notes.push({ message: "expanded from a macro here", location: spelling.location });
  return {
    ...diagnostic,
    location: origin.location,
    ...(file && { quote: lineText(file, origin.location.line) }),
    ...(notes.length > 0 && { notes }),
  };
}

/**
 * Turns the log of a failed build into diagnostics at places in the scribble, errors first. There is
 * always at least one error, and each diagnostic carries the whole log.
 */
export function mapDriverLog(log: string, program: CompiledProgram): Diagnostic[] {
  const lines = program.code.split("\n");
  const logLines = log.split(/\r?\n/).map((line) => line.slice(0, MAX_LINE_LENGTH));
  const found = new Map<string, Diagnostic>();
  let last: Diagnostic | undefined;
  for (const line of logLines) {
    const entry = readEntry(line, program, lines);
    if (entry?.severity === "note") {
      if (last && entry.origin)
        last.notes = [...(last.notes ?? []), { message: entry.message, location: entry.origin.location }];
    } else if (entry) {
      last = toDiagnostic(entry, program, log);
      // A fault in a verse is reported for each of its calls, and the first is enough.
      const key = `${last.location?.file}:${last.location?.start}:${last.message}`;
      if (!found.has(key)) found.set(key, last);
    }
  }
  const errors = [...found.values()].filter(({ severity }) => severity === "error");
  const warnings = [...found.values()].filter(({ severity }) => severity === "warning");
  if (errors.length > 0)
    return [
      ...errors.filter((each) => each.location),
      ...errors.filter((each) => !each.location),
      ...warnings,
    ];
  const reason = logLines.find((line) => line.trim() && !/warning|note/i.test(line))?.trim();
  const message = `the driver could not build the program${reason && warnings.length === 0 ? `: ${reason}` : ""}`;
  return [{ severity: "error", code: "driver", message, log }, ...warnings];
}
