import type { Token } from "../token";
import { classify } from "../words";
import { scanUntil } from "./expressions";
import type { Parser } from "./parser";
import type { Argument, Definition } from "./syntax";

export interface WrittenArguments {
  positionals: Argument[];
  keywords: { name: Token; value: Argument }[];
  /** `()` or `(void)`. */
  isEmpty: boolean;
}

/** The index of the first token from `from` on, outside brackets, that `matches`; else `end`. */
function find(
  tokens: readonly Token[],
  from: number,
  end: number,
  matches: (text: string, at: number) => boolean,
): number {
  let at = from;
  while (at < end && !matches((tokens[at] as Token).text, at)) at += (tokens[at] as Token).reach + 1;
  return at;
}

/** If `name =`, perhaps with a type before it, begins at `from`: the index of the name. Otherwise -1. */
function keywordAt(tokens: readonly Token[], from: number): number {
  if (tokens[from]?.kind !== "name") return -1;
  let at = from;
  while (tokens[at + 1]?.kind === "name" || tokens[at + 1]?.text === "*") at++;
  return tokens[at]?.kind === "name" && tokens[at + 1]?.text === "=" ? at : -1;
}

/** If the tokens up to `end` are a type and a bare name, the index of the name. Otherwise -1. */
function typedNameAt(parser: Parser, end: number): number {
  const { tokens, at: from, token: first } = parser;
  let last = from;
  while (last + 1 < end && (tokens[last + 1]?.kind === "name" || tokens[last + 1]?.text === "*")) last++;
  let after = last + 1;
  while (after < end && tokens[after]?.text === "[") after += (tokens[after] as Token).reach + 1;
  if (last === from || after < end || first.kind !== "name" || tokens[last]?.kind !== "name") return -1;
  const wordClass = classify(first.text);
  if (wordClass) return wordClass === "operator" ? -1 : last;
  return tokens[from + 1]?.kind === "name" || parser.typeNamed(first.text) ? last : -1;
}

/** Reads the expression that runs up to the token at index `end`. */
export function parseArgument(parser: Parser, end: number): Argument {
  const { token, at } = parser;
  scanUntil(parser, end);
  const bare = end === at + 1 && token.mark?.kind === "reference" ? token.mark : undefined;
  return { tokens: parser.all, from: token.index, to: parser.previous.index + 1, token, bare };
}

function parsePositional(parser: Parser, end: number): Argument {
  const name = end > parser.at + 1 ? typedNameAt(parser, end) : -1;
  if (name < 0) return parseArgument(parser, end);
  parser.moveTo(name);
  const argument = parseArgument(parser, name + 1);
  parser.moveTo(end);
  return argument;
}

/** Whether a list with no bar before its keywords is keywords alone, rather than an assignment as an argument. */
function isKeywordsAlone(
  { tokens, at: from }: Parser,
  bar: number,
  close: number,
  callee?: Definition,
): boolean {
  const name = keywordAt(tokens, from);
  if (name < 0) return false;
  if (name > from || find(tokens, from, bar, (text) => text === ";") < bar) return true;
  if (bar < close) return false;
  const takesPositionals = callee?.parameters.some((parameter) => !parameter.isKeyword);
  return !takesPositionals || callee?.parameterNamed.get((tokens[name] as Token).text)?.isKeyword === true;
}

/** Reads a call's list from its opening parenthesis up to its closing one. Nothing if it is malformed. */
export function parseArguments(
  parser: Parser,
  name: Token,
  callee: Definition | undefined,
): WrittenArguments | undefined {
  const { tokens, reporter } = parser;
  const close = parser.at + parser.token.reach;
  parser.advance();
  if (parser.is("void") && (parser.at + 1 === close || parser.peek().text === "|")) parser.advance();
  const written: WrittenArguments = { positionals: [], keywords: [], isEmpty: parser.at === close };
  let bar = find(
    tokens,
    parser.at,
    close,
    (text, at) => text === "|" && (at + 1 === close || keywordAt(tokens, at + 1) >= 0),
  );
  const refuse = (at: Token, expected: string, hint?: string): undefined => {
    reporter.error("bad-arguments", at, `expected ${expected} in the call of "${name.text}"`, { hint });
    return undefined;
  };

  if (isKeywordsAlone(parser, bar, close, callee)) bar = parser.at;
  for (let more = parser.at < bar; more; more = parser.at < bar && parser.accept(",")) {
    const end = find(tokens, parser.at, bar, (text) => text === "," || text === ";");
    if (end === parser.at) return refuse(parser.token, "an argument");
    if (tokens[end]?.text === ";" && end + 1 < bar) {
      const hint = 'Commas separate arguments, and a bar comes before keywords: "(a, b | key = value;)".';
      return refuse(tokens[end] as Token, '"," or "|"', hint);
    }
    if (tokens[end]?.text === ";" && keywordAt(tokens, parser.at) >= 0) {
      return refuse(parser.token, `"|" before keyword "${tokens[keywordAt(tokens, parser.at)]?.text}"`);
    }
    written.positionals.push(parsePositional(parser, end));
    parser.accept(";");
  }
  parser.accept("|");
  while (parser.at < close) {
    if (parser.accept(";")) continue;
    const at = keywordAt(tokens, parser.at);
    if (at < 0) return refuse(parser.token, `"name = value", not "${parser.token.text}",`);
    const keyword = tokens[at] as Token;
    const end = find(tokens, at, close, (text) => text === ";" || text === ",");
    if (tokens[end]?.text === ",") return refuse(tokens[end] as Token, `";" after keyword "${keyword.text}"`);
    if (end === at + 2) return refuse(keyword, `a value for keyword "${keyword.text}"`);
    parser.moveTo(at + 2);
    written.keywords.push({ name: keyword, value: parseArgument(parser, end) });
  }
  return written;
}
