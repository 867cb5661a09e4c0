import { closest, distance } from "fastest-levenshtein";
import { LIMITS } from "./limits";
import { lineText, locate, type Span } from "./source";
import type { Token } from "./token";
import type { Diagnostic, DiagnosticNote } from "./types";

export interface Details {
  hint?: string;
  notes?: DiagnosticNote[];
}

/** Unwinds the compiler once an error leaves nothing sensible to do. */
class Stop extends Error {}

export function note(message: string, span: Span): DiagnosticNote {
  return { message, location: locate(span) };
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** How a message refers to the token that it found. */
export function describe(token: Token): string {
  return token.kind === "end" ? "the end of the file" : `"${token.text.slice(0, 40)}"`;
}

const MAX_SUGGESTION_LENGTH = 100;

export function didYouMean(name: string, candidates: Iterable<string>): string | undefined {
  if (name.length > MAX_SUGGESTION_LENGTH) return undefined;
  const near = [...candidates].filter((other) => other !== name && Math.abs(other.length - name.length) <= 3);
  if (near.length === 0) return undefined;
  const letters = (word: string): string => [...word.toLowerCase()].sort().join("");
  // Letters in another case or order are the commonest slip, though far apart by edit distance.
  const jumbled = near.find((other) => other.length === name.length && letters(other) === letters(name));
  const best = jumbled ?? closest(name, near);
  const isClose = jumbled !== undefined || distance(name, best) <= Math.floor((name.length + 1) / 3);
  return isClose ? `Did you mean "${best}"?` : undefined;
}

/** Collects diagnostics, each once however often its text is expanded. */
export class Reporter {
  readonly diagnostics: Diagnostic[] = [];
  errorCount = 0;
  /** Set while reading a branch that the assumed device skips, which may hold anything. */
  muted = false;
  private readonly seen = new Set<string>();

  error(code: string, at: Span | Token, message: string, details?: Details | (() => Details)): void {
    if (this.muted || !this.add("error", code, at, message, details)) return;
    if (++this.errorCount < LIMITS.errors) return;
    const last = `stopped after ${LIMITS.errors} errors`;
    this.diagnostics.push({ severity: "error", code: "too-many-errors", message: last });
    throw new Stop();
  }

  warn(code: string, at: Span | Token, message: string, details?: Details | (() => Details)): void {
    if (this.muted || this.diagnostics.length - this.errorCount >= LIMITS.errors) return;
    this.add("warning", code, at, message, details);
  }

  fatal(code: string, at: Span | Token, message: string, details?: Details): never {
    this.add("error", code, at, message, details);
    this.errorCount++;
    throw new Stop();
  }

  /** Refuses to go past one of `LIMITS`. `message` has `#` where the number goes. */
  limit(name: keyof typeof LIMITS, at: Span | Token, message: string, details?: Details): never {
    const amount = String(LIMITS[name]).replace(/\B(?=(\d{3})+$)/g, ",");
    this.fatal("limit-exceeded", at, message.replace("#", amount), details);
  }

  /** Runs `work`, giving nothing if an error stopped it. */
  attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (error instanceof Stop) return undefined;
      throw error;
    }
  }

  private add(
    severity: Diagnostic["severity"],
    code: string,
    at: Span | Token,
    message: string,
    details: Details | (() => Details) = {},
  ): boolean {
    const key = `${at.file.path}:${at.start}:${message}`;
    if (this.seen.has(key)) return false;
    this.seen.add(key);
    const { hint, notes = [] } = typeof details === "function" ? details() : details;
    const expansion = "expansion" in at ? at.expansion : undefined;
    const macro = expansion?.argument ? undefined : expansion?.use.written[0];
    const allNotes = macro ? [note(`in macro "${macro.text}", used here`, macro), ...notes] : notes;
    const location = locate(at);
    this.diagnostics.push({
      severity,
      code,
      message,
      location,
      quote: lineText(at.file, location.line),
      ...(allNotes.length > 0 && { notes: allNotes }),
      ...(hint && { hint }),
    });
    return true;
  }
}
