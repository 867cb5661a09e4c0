import { LIMITS } from "./limits";
import type { Reporter } from "./reporter";
import { createToken, directiveEnd, isDirectiveStart, type Token, type TokenKind, tokenAt } from "./token";
import type { SourceFile } from "./types";
import { definitionKind } from "./words";

const NUMBER = /\.?\d[\w.]*/y;
const EXPONENT = /[+-][\w.]*/y;
const OPERATOR = /\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||##|[-+*/%&|^<>=!]=|[-+*/%&|^<>=!.#~?:]/y;
const FOREIGN_LETTER = /[\p{L}\p{M}\p{N}]/u;

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

function nameEnd(text: string, from: number): number {
  for (let i = from; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if ((code >= 97 && code <= 122) || code === 95 || (code >= 65 && code <= 90)) continue;
    if ((code >= 48 && code <= 57) || code === 36) continue;
    if (code < 128 || !FOREIGN_LETTER.test(text.charAt(i))) return i;
  }
  return text.length;
}

function matchEnd(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : from;
}

function numberEnd(text: string, from: number): number {
  let end = matchEnd(NUMBER, text, from);
  while ("eEpP".includes(text.charAt(end - 1))) {
    const next = matchEnd(EXPONENT, text, end);
    if (next === end) break;
    end = next;
  }
  return end;
}

/** The index of the closing quote, or of the line's end if there is none. */
function quoteEnd(text: string, from: number): number {
  const quote = text.charCodeAt(from);
  for (let i = from + 1; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code === quote || code === 10) return i;
    if (code === 92) i++;
  }
  return text.length;
}

/** The text with continued lines joined and plain line ends, and a way back to its own offsets. */
function joinLines(original: string): { text: string; originalOffset(offset: number): number } {
  const cuts: number[] = [];
  const removed: number[] = [0];
  let total = 0;
  const text = original.replace(/\\[ \t]*\r?\n|\r\n?/g, (match: string, offset: number) => {
    const kept = match.startsWith("\\") ? "" : "\n";
    cuts.push(offset - total + kept.length);
    total += match.length - kept.length;
    removed.push(total);
    return kept;
  });
  let passed = 0;
  return {
    text,
    // Offsets are asked for in ascending order.
    originalOffset(offset): number {
      while (passed < cuts.length && (cuts[passed] as number) <= offset) passed++;
      return offset + (removed[passed] as number);
    },
  };
}

/** Splits a file into tokens, the last of kind `end`. Comments go in the next token's `lead`. */
export function lex(file: SourceFile, reporter: Reporter): Token[] {
  if (file.text.length > LIMITS.sourceLength) {
    reporter.limit("sourceLength", { file, start: 0, end: 0 }, "the source is longer than # characters");
  }
  const { text, originalOffset } = joinLines(file.text);
  const shifted = text.length !== file.text.length;
  const length = text.length;
  const tokens: Token[] = [];
  let position = text.charCodeAt(0) === 0xfeff ? 1 : 0;
  let leadStart = position;
  let startsLine = true;

  while (position < length) {
    const code = text.charCodeAt(position);
    if (code === 32 || (code >= 9 && code <= 12)) {
      if (code === 10) startsLine = true;
      position++;
      continue;
    }
    const next = position + 1 < length ? text.charCodeAt(position + 1) : 0;
    if (code === 47 && (next === 47 || next === 42)) {
      const close = text.indexOf(next === 47 ? "\n" : "*/", position + 2);
      if (close < 0 && next === 42) {
        const start = originalOffset(position);
        reporter.error("unclosed-comment", { file, start, end: start + 2 }, "this comment is never closed");
      }
      position = close < 0 ? length : close + (next === 47 ? 0 : 2);
      continue;
    }

    let kind: TokenKind = "punctuator";
    let end = position + 1;
    if (
      code === 40 ||
      code === 41 ||
      code === 44 ||
      code === 59 ||
      (code | 32) === 123 ||
      (code | 32) === 125
    ) {
      // Brackets, commas and semicolons stand alone.
    } else if (isDigit(code) || (code === 46 && isDigit(next))) {
      kind = "number";
      end = numberEnd(text, position);
    } else if (code === 34 || code === 39) {
      end = quoteEnd(text, position);
      const closed = text.charCodeAt(end) === code;
      kind = !closed ? "invalid" : code === 34 ? "string" : "character";
      if (closed) end++;
    } else if (code === 64) {
      end = nameEnd(text, end);
      kind = end > position + 1 ? "at" : "invalid";
    } else {
      end = nameEnd(text, position);
      if (end > position) kind = "name";
      else end = matchEnd(OPERATOR, text, position);
      if (end === position) {
        kind = "invalid";
        end += (text.codePointAt(position) as number) > 0xffff ? 2 : 1;
      }
    }

    const token = createToken(
      kind,
      text.slice(position, end),
      text.slice(leadStart, position),
      file,
      shifted ? originalOffset(position) : position,
      shifted ? originalOffset(end - 1) + 1 : end,
    );
    token.startsLine = startsLine;
    if (tokens.push(token) > LIMITS.sourceTokens) {
      reporter.limit("sourceTokens", token, "the source has more than # tokens");
    }
    startsLine = false;
    leadStart = position = end;
  }

  const last = tokens.at(-1)?.end ?? 0;
  const end = createToken("end", "", `${text.slice(leadStart)}\n`, file, last, last);
  end.startsLine = true;
  tokens.push(end);
  return /\{[ \t]*\/\//.test(text) ? closeCommentedBodies(tokens) : tokens;
}

/** Supplies the brace of each body that opens `{//…}` and is unclosed at the next definition or the end. */
function closeCommentedBodies(tokens: Token[]): Token[] {
  const unclosed = new Set<Token>();
  let awaitingBody = false;
  let body = -1;
  let depth = 0;
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i] as Token;
    if (isDirectiveStart(token)) i = directiveEnd(tokens, i) - 1;
    else if (token.kind === "end" || definitionKind(token.text)) {
      const first = tokens[body + 1] as Token;
      if (body >= 0 && /^[ \t]*\/\/.*\}/.test(first.lead)) unclosed.add(first);
      awaitingBody = true;
      body = -1;
    } else if (token.text === "{" && awaitingBody && tokens[i - 1]?.text === ")") {
      awaitingBody = false;
      body = i;
      depth = 1;
    } else if (token.text === "{") depth++;
    else if (token.text === "}" && --depth === 0) body = -1;
  }
  if (unclosed.size === 0) return tokens;
  return tokens.flatMap((token, i) => {
    if (!unclosed.has(token)) return token;
    const comment = token.lead.slice(0, token.lead.indexOf("\n"));
    token.lead = token.lead.slice(comment.length);
    return [tokenAt(tokens[i - 1] as Token, "punctuator", "}", `${comment.replace(/\}\s*$/, "")}\n`), token];
  });
}
