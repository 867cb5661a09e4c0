import { didYouMean } from "../reporter";
import { bracketStep, type Token } from "../token";
import { calleeKind, classify, SPLIT } from "../words";
import type { Parser } from "./parser";
import { parseTagged, skipAttribute } from "./specifiers";
import { parseCompound } from "./statements";

const NEEDS_OPERAND = /^([-+/%&|^<>=!~?.]|->|<<|>>|&&|\|\||[-+*/%&|^<>=!]=|<<=|>>=)$/;

function isPlainName(token: Token): boolean {
  return token.kind === "name" && classify(token.text) === undefined;
}

/** Whether the current name is used as a type would be: `(name *)`, `(name)x`, `sizeof(name)`. */
function mayBeType(parser: Parser): boolean {
  const next = parser.peek();
  const after = parser.peek(2);
  if (
    next.text === ")" &&
    (parser.token.text.endsWith("_t") || classify(parser.previous.text) === "modifier")
  )
    return true;
  if (next.text === "*")
    return after.text === ")" || after.text === "*" || classify(after.text) === "modifier";
  if (next.text !== ")" || parser.previous.text !== "(") return next.kind === "name" && !next.startsLine;
  const before = parser.tokens[parser.at - 2];
  if (before?.kind === "name" && before.text !== "return") return classify(before.text) === "operator";
  return after.kind !== "punctuator" || after.text === "(" || after.text === "{";
}

function checkQualifier(parser: Parser): void {
  const { token, previous } = parser;
  const next = parser.peek();
  const afterType = previous.text === "*" || previous.kind === "name";
  const inTypeName = next.kind === "name" || (afterType && /^[*,()]$/.test(next.text));
  if (inTypeName || parser.misusedWords.has(token.text)) return;
  parser.refuseName(token, next.text === "(" ? "a function" : "a variable");
}

/** Reports a call, split or unknown `@` word where no statement can be. */
export function refuseConstruct(parser: Parser): void {
  const { token, reporter } = parser;
  if (token.kind === "at" && !calleeKind(token.text)) {
    const known = ["@VCALL", "@SCALL", "@include"];
    if (known.includes(token.text))
      reporter.error("misplaced-include", token, "a macro cannot produce @include");
    else
      reporter.error("unknown-word", token, `there is no "${token.text}"`, {
        hint: didYouMean(token.text, known),
      });
  } else if (token.text === SPLIT && parser.open?.definition.kind !== "stanza") {
    reporter.error("misplaced-split", token, `${SPLIT}() can only be used in a stanza`);
  } else {
    const what = token.text === SPLIT ? `${SPLIT}()` : `${token.text} ${parser.peek().text}`;
    const fault = parser.open
      ? "is a statement, and has no value"
      : "can only be used in a verse, stanza or poem";
    reporter.error("misplaced-call", token, `${what} ${fault}`);
  }
}

function scanName(parser: Parser, lenient: boolean): void {
  const { token, previous } = parser;
  const wordClass = classify(token.text);
  if (previous.text === "." || previous.text === "->") {
    if (wordClass === "reserved" && !parser.misusedWords.has(token.text))
      parser.refuseName(token, "a member");
  } else if (wordClass === "tag") {
    parseTagged(parser);
    return;
  } else if (wordClass === "attribute") {
    skipAttribute(parser);
    return;
  } else if (wordClass === "reserved") checkQualifier(parser);
  else if (token.text === SPLIT) refuseConstruct(parser);
  else if (wordClass === undefined) {
    if (parser.peek().text === "(" && !parser.local(token.text)?.meaning) parser.referToFunction(token);
    else if (parser.open) parser.refer(token, lenient || mayBeType(parser));
    else parser.refer(token);
  }
  parser.advance();
}

/** Whether the current token cannot continue the expression, and so must begin another statement. */
function beginsStatement(parser: Parser, afterOperand: boolean): boolean {
  const { token } = parser;
  if (token.kind === "at" || token.text === SPLIT) return afterOperand;
  if (token.kind !== "name") return false;
  const wordClass = classify(token.text);
  if (wordClass === "statement") return true;
  if (!afterOperand || token.dormant || wordClass === "attribute") return false;
  return token.startsLine || (wordClass === "type" && parser.previous.kind !== "name");
}

/**
 * Follows the names in an expression, without building anything. Stops outside brackets at a
 * semicolon, a closing bracket, `stop` (a comma or a colon) or the token at index `limit`.
 */
export function scanExpression(parser: Parser, stop?: string, limit = Number.POSITIVE_INFINITY): void {
  const from = parser.at;
  let depth = 0;
  let questions = 0;
  let afterOperand = false;
  let inCall = false;
  /** Vendors' built-ins may take types or members, so names are not checked until this index. */
  let lenientUntil = -1;
  while (parser.at < limit) {
    const { token } = parser;
    const { kind, text } = token;
    if (kind === "end") break;
    if (depth === 0 && parser.at > from && parser.at <= limit && beginsStatement(parser, afterOperand)) break;
    if (kind === "name") {
      if (text.startsWith("__") || text === "offsetof")
        lenientUntil = Math.max(lenientUntil, parser.at + parser.peek().reach);
      afterOperand = isPlainName(token);
      scanName(parser, parser.at <= lenientUntil);
      continue;
    }
    if (kind === "punctuator") {
      const step = bracketStep(token);
      if (depth === 0) {
        if (step < 0 || text === ";" || (text === stop && (text === "," || questions === 0))) break;
        if (text === "?") questions++;
        else if (text === ":") questions--;
        else if (text === "(") inCall = afterOperand;
        // Only something that the driver expands, or a missing semicolon, puts a brace here.
        else if (text === "{" && afterOperand) break;
      }
      if (text === "{" && parser.previous.text === "(") {
        parseCompound(parser, parser.level, false);
        continue;
      }
      depth += step;
      afterOperand =
        text === "]" || (text === ")" && inCall) || (afterOperand && (text === "++" || text === "--"));
    } else {
      if (kind === "at") refuseConstruct(parser);
      afterOperand = kind !== "string";
    }
    parser.advance();
  }
  const { previous, token } = parser;
  if (
    parser.at > from &&
    previous.kind === "punctuator" &&
    !token.dormant &&
    NEEDS_OPERAND.test(previous.text)
  ) {
    parser.expected("an expression");
  }
}

/** Follows everything up to and including the bracket that closes the current one. */
export function scanBrackets(parser: Parser): void {
  const close = parser.at + parser.token.reach;
  parser.advance();
  scanUntil(parser, close);
  parser.advance();
}

/** Follows everything before the token at index `end`. */
export function scanUntil(parser: Parser, end: number): void {
  parser.descend();
  while (parser.at < end) {
    const from = parser.at;
    scanExpression(parser, undefined, end);
    if (parser.at === from) parser.advance();
  }
  parser.ascend();
}
