import { lex } from "../lexer";
import { outline } from "../outline";
import { Reporter } from "../reporter";
import { bracketStep, closingIndex, type Token } from "../token";
import type { OutlineItem } from "../types";
import { calleeKind } from "../words";

/** Replaces a stretch of text. */
export interface Change {
  start: number;
  end: number;
  text: string;
}

/** The changes must not overlap. */
export function applyChanges(text: string, changes: readonly Change[]): string {
  let position = 0;
  const parts = changes
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .map((change) => {
      const part = text.slice(position, change.start) + change.text;
      position = change.end;
      return part;
    });
  return parts.join("") + text.slice(position);
}

export const tokensOf = (text: string): Token[] => lex({ path: "", text }, new Reporter());
export const itemsOf = (text: string): OutlineItem[] => outline({ path: "", text }).items;

/** The text from the first token to the last. */
export function textOf(tokens: readonly Token[]): string {
  const [first] = tokens;
  return first?.file.text.slice(first.start, tokens.at(-1)?.end) ?? "";
}

/** Cuts at each token outside brackets that `separates`. Empty parts are left out. */
export function splitAt(
  tokens: readonly Token[],
  separates: (token: Token, index: number) => boolean,
): Token[][] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const [index, token] of tokens.entries()) {
    depth += bracketStep(token);
    if (depth === 0 && separates(token, index)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts.filter(({ length }) => length > 0);
}

/** The white space that starts the line on which `offset` lies. */
export function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset))?.[0] ?? "";
}

/** A call as it is written, before any preprocessing. */
export interface WrittenCall {
  kind: "verse" | "stanza";
  name: string;
  callee: OutlineItem | undefined;
  /** From the `@` to just past the closing parenthesis. */
  start: number;
  end: number;
  /** The token before it and the one after. */
  before: Token | undefined;
  after: Token;
  positionals: Token[][];
  keywords: { name: string; value: Token[] }[];
  /** Its list holds nothing but those: no comment, directive or type. Only such a call may be written anew. */
  isSimple: boolean;
}

function readList(
  list: Token[],
  callee: OutlineItem | undefined,
): Pick<WrittenCall, "positionals" | "keywords" | "isSimple"> {
  const startsKeyword = (at: number): boolean => list[at]?.kind === "name" && list[at + 1]?.text === "=";
  let isPastBar = startsKeyword(0);
  const halves = splitAt(list, ({ text }, at) => {
    const isBar = !isPastBar && text === "|" && (at + 1 === list.length || startsKeyword(at + 1));
    isPastBar ||= isBar;
    return isBar;
  });
  const [first = [], second = []] = startsKeyword(0) || list[0]?.text === "|" ? [[], ...halves] : halves;
  const positionals = splitAt(first, ({ text }) => text === ",");
  const entries = splitAt(second, ({ text }) => text === ";");
  const isPlainArgument = (tokens: Token[]): boolean =>
    !(tokens[0]?.kind === "name" && tokens[1]?.kind === "name") &&
    splitAt([...tokens, tokens[0] as Token], ({ text }) => /^[=;,]$/.test(text)).length === 1;
  const keywords = entries.map((entry) => ({ name: entry[0]?.text ?? "", value: entry.slice(2) }));
  const isSimple =
    list.every(({ lead, text }) => !lead.includes("/") && text !== "#") &&
    // Else it is an assignment, given as an argument.
    keywords.every(({ name }) =>
      callee?.parameters.some((own) => own.name === name && own.defaultText !== undefined),
    ) &&
    entries.every((entry) => entry[1]?.text === "=" && entry.length > 2) &&
    [...positionals, ...keywords.map(({ value }) => value)].every(isPlainArgument);
  return { positionals, keywords, isSimple };
}

/** The calls in a text, leaving out those that are part of a macro. */
export function callsIn(text: string): WrittenCall[] {
  const tokens = tokensOf(text);
  const definitions = new Map(itemsOf(text).map((item) => [`${item.kind} ${item.names[0]}`, item]));
  let isInDirective = false;
  return tokens.flatMap((token, at) => {
    if (token.startsLine) isInDirective = token.text === "#";
    const kind = calleeKind(token.text);
    if (!kind || isInDirective || tokens[at + 2]?.text !== "(") return [];
    const close = closingIndex(tokens, at + 2);
    const name = (tokens[at + 1] as Token).text;
    const callee = definitions.get(`${kind} ${name}`);
    return {
      kind,
      name,
      callee,
      start: token.start,
      end: (tokens[close] as Token).end,
      before: tokens[at - 1],
      after: tokens[close + 1] ?? (tokens[close] as Token),
      ...readList(tokens.slice(at + 3, close), callee),
    };
  });
}

const LINE_WIDTH = 100;

/** A call's text, with one argument on each line if it would run past the page's edge from `column`. */
export function printCall(
  { kind, name }: Pick<WrittenCall, "kind" | "name">,
  positionals: readonly string[],
  keywords: readonly (readonly [name: string, value: string])[],
  column: number,
): string {
  const head = `${kind === "verse" ? "@VCALL" : "@SCALL"} ${name}(`;
  const settings = keywords.map(([key, value]) => `${key} = ${value};`);
  const joined = (space: string): string =>
    `${head}${[positionals.join(`,${space}`), settings.join(space)].filter(Boolean).join(` |${space}`)})`;
  const inOneLine = joined(" ");
  return column + inOneLine.length < LINE_WIDTH ? inOneLine : joined(`\n${" ".repeat(column + head.length)}`);
}
