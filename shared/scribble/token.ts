import type { Mark } from "./parse/syntax";
import type { Span } from "./source";
import type { SourceFile } from "./types";
import { classify } from "./words";

export type TokenKind =
  | "name"
  | "number"
  | "string"
  | "character"
  | "punctuator"
  /** `@VCALL`, `@include` and the like. */
  | "at"
  /** A stray character or an unclosed quote: harmless in a skipped region, otherwise an error. */
  | "invalid"
  | "end"
  /** A whole preprocessor line that stays in the output. */
  | "directive"
  /** Text that is printed but not parsed. When empty, it only carries comments. */
  | "trivia";

export interface Token extends Span {
  kind: TokenKind;
  text: string;
  /** The white space and comments before it, with `\n` for every line end. */
  lead: string;
  /** Whether it is the first token of a line, as the preprocessor counts lines. */
  startsLine: boolean;
  /** Its place in the preprocessed stream. */
  index: number;
  /** For a bracket, how many parsed tokens ahead its partner lies. */
  reach: number;
  /** Set on tokens that a macro produced. */
  expansion: Expansion | undefined;
  /** Branches just before it that stay in the output, but that the assumed device skips. */
  dormant: Token[][] | undefined;
  /** What the parser found it to be, where expansion has to act. */
  mark: Mark | undefined;
  /** Its indentation within its body or block if it begins or ends a statement, otherwise -1. */
  level: number;
  /** Whether it goes on a new line even if it was not written on one. */
  breaksLine: boolean;
}

/** How a macro came to produce a token. */
export interface Expansion {
  use: MacroUse;
  /** The token of `use.written` that this one copies, if it came from an argument. */
  argument?: Token;
  /** The name of a macro that was met inside its own expansion, and so never expands. */
  painted?: boolean;
  /** The device-dependent macro whose value this token begins; empty for the rest of that value. */
  standsFor?: string;
}

/** An outermost use of a macro, with what is needed to print it as it was written. */
export interface MacroUse {
  written: Token[];
  /** Every macro that took part. */
  macros: Set<Macro>;
  /** The stream indices of the result; `to` is exclusive. */
  from: number;
  to: number;
  /** Tokens of `written` whose spelling went into `#` or `##`. */
  spelled?: Set<Token>;
  /** It went through a macro that may be different on another device. */
  guessed: boolean;
  /** The driver would expand it differently. */
  mustExpand: boolean;
}

export interface Macro {
  name: string;
  /** Absent for an object-like macro. */
  parameters?: string[];
  variadic: boolean;
  body: Token[];
}

export function createToken(
  kind: TokenKind,
  text: string,
  lead: string,
  file: SourceFile,
  start: number,
  end: number,
): Token {
  return {
    kind,
    text,
    lead,
    file,
    start,
    end,
    startsLine: false,
    index: -1,
    reach: 0,
    expansion: undefined,
    dormant: undefined,
    mark: undefined,
    level: -1,
    breaksLine: false,
  };
}

/** A token that was never written, placed at `span` for messages. */
export function tokenAt(span: Span, kind: TokenKind, text: string, lead = ""): Token {
  return createToken(kind, text, lead, span.file, span.start, span.end);
}

/** The stretch from `first` to `last`, or just `first` when they do not lie in order in one file. */
export function spanOf(first: Span, last: Span): Span {
  const inOrder = first.file === last.file && last.end >= first.end;
  return { file: first.file, start: first.start, end: inOrder ? last.end : first.end };
}

/** The tokens on one line, with single spaces where there was space. */
export function spell(tokens: readonly Token[]): string {
  return tokens.map((token, i) => (i > 0 && token.lead ? ` ${token.text}` : token.text)).join("");
}

export function isDirectiveStart(token: Token): boolean {
  return token.startsLine && token.text === "#";
}

/** The index just past the directive that starts at `from`. */
export function directiveEnd(tokens: readonly Token[], from: number): number {
  let end = from + 1;
  while (!(tokens[end] as Token).startsLine) end++;
  return end;
}

/** The word after the `#` of a token of kind `directive`. */
export function directiveWord(directive: Token): string {
  return /^#\s*(\w*)/.exec(directive.text)?.[1] ?? "";
}

export function changesMacro(directive: Token): boolean {
  const word = directiveWord(directive);
  return word === "define" || word === "undef";
}

/** +1 for an opening bracket, -1 for a closing one, otherwise 0. */
export function bracketStep({ kind, text }: Token): number {
  if (kind !== "punctuator") return 0;
  if (text === "(" || text === "[" || text === "{") return 1;
  return text === ")" || text === "]" || text === "}" ? -1 : 0;
}

/** The index of the bracket that closes the one at `open`, or of the last token if none does. */
export function closingIndex(tokens: readonly Token[], open: number): number {
  let depth = 0;
  for (let i = open; i < tokens.length; i++) {
    depth += bracketStep(tokens[i] as Token);
    if (depth === 0) return i;
  }
  return tokens.length - 1;
}

/** The index of the first token from `from` on that is not part of an attribute. */
export function afterAttributes(tokens: readonly Token[], from: number): number {
  let at = from;
  while (classify(tokens[at]?.text ?? "") === "attribute" && tokens[at + 1]?.text === "(") {
    at = closingIndex(tokens, at + 1) + 1;
  }
  return at;
}
