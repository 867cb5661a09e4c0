import { takeDocComment } from "./comments";
import { lex } from "./lexer";
import { findParameterName, type ParameterRange, splitParameters } from "./parameter-list";
import { Reporter } from "./reporter";
import { locate } from "./source";
import {
  afterAttributes,
  bracketStep,
  closingIndex,
  directiveEnd,
  isDirectiveStart,
  spanOf,
  type Token,
} from "./token";
import type { Outline, OutlineItem, OutlineParameter, SourceFile } from "./types";
import { addressSpace, calleeKind, classify, definitionKind } from "./words";

/** What reading one item finds; `to` is the index just past it. */
interface Extent {
  kind: OutlineItem["kind"];
  to: number;
  names: string[];
  parameters?: OutlineParameter[];
}

/** Lists what a file holds at file scope, without preprocessing it or following its includes. */
export function outline(file: SourceFile): Outline {
  const reporter = new Reporter();
  const items: OutlineItem[] = [];
  reporter.attempt(() => {
    const tokens = lex(file, reporter);
    for (let from = 0; from < tokens.length - 1;) {
      const extent = isConditional(tokens, from)
        ? readConditional(tokens, from, reporter)
        : readItem(tokens, from, reporter);
      if (tokens[from]?.text !== ";") items.push(describeItem(tokens, from, extent));
      from = extent.to;
    }
  });
  return { items, diagnostics: reporter.diagnostics };
}

function describeItem(
  tokens: Token[],
  from: number,
  { kind, to, names, parameters = [] }: Extent,
): OutlineItem {
  const first = tokens[from] as Token;
  const calls = new Map<string, OutlineItem["calls"][number]>();
  const mentions = new Set<string>();
  for (let i = from; i < to; i++) {
    const token = tokens[i] as Token;
    const next = tokens[i + 1] as Token;
    const callee = calleeKind(token.text);
    if (callee && next.kind === "name")
      calls.set(`${callee} ${next.text}`, { kind: callee, name: next.text });
    // A definition's name is in a namespace of its own, so it does not hide a function that it calls.
    if (callee || definitionKind(token.text) || isDirectiveStart(token)) i++;
    else if (token.kind === "name") mentions.add(token.text);
  }
  if (kind === "declaration" || kind === "macro" || kind === "conditional") {
    for (const name of names) mentions.delete(name);
  }
  const { comment } = takeDocComment(from === 0 ? `\n${first.lead}` : first.lead);
  return {
    kind,
    names: [...new Set(names)],
    calls: [...calls.values()],
    mentions: [...mentions],
    parameters,
    ...(comment !== undefined && { comment }),
    location: locate(spanOf(first, tokens[to - 1] as Token)),
  };
}

function directiveName(tokens: Token[], at: number): string | undefined {
  return isDirectiveStart(tokens[at] as Token) ? tokens[at + 1]?.text : undefined;
}

function isConditional(tokens: Token[], at: number): boolean {
  return /^if(n?def)?$/.test(directiveName(tokens, at) ?? "");
}

function readConditional(tokens: Token[], from: number, reporter: Reporter): Extent {
  const names: string[] = [];
  let depth = 0;
  let to = from;
  do {
    if (isConditional(tokens, to)) depth++;
    else if (directiveName(tokens, to) === "endif") depth--;
    const inner = readItem(tokens, to, reporter);
    if (inner.kind !== "include") for (const name of inner.names) names.push(name);
    to = inner.to;
  } while (depth > 0 && to < tokens.length - 1);
  if (depth > 0)
    reporter.error("unclosed-conditional", tokens[from] as Token, "this conditional has no #endif");
  return { kind: "conditional", to, names };
}

function readItem(tokens: Token[], from: number, reporter: Reporter): Extent {
  const first = tokens[from] as Token;
  const second = tokens[from + 1] as Token;
  if (first.text === "@include" && second.kind === "string") {
    return { kind: "include", to: from + 2, names: [second.text.slice(1, -1)] };
  }
  if (isDirectiveStart(first)) {
    const to = directiveEnd(tokens, from);
    const operand = to > from + 2 ? tokens[from + 2] : undefined;
    if (operand && second.text === "define") return { kind: "macro", to, names: [operand.text] };
    if (operand?.kind === "string" && second.text === "include") {
      return { kind: "include", to, names: [operand.text.slice(1, -1)] };
    }
    return { kind: "directive", to, names: [] };
  }
  const keyword = afterAttributes(tokens, from);
  const kind = definitionKind(tokens[keyword]?.text ?? "");
  return kind ? readDefinition(tokens, keyword, kind, reporter) : readDeclaration(tokens, from);
}

function readDefinition(tokens: Token[], keyword: number, kind: Extent["kind"], reporter: Reporter): Extent {
  const at = afterAttributes(tokens, keyword + 1);
  const name = tokens[at];
  const first = tokens[keyword] as Token;
  if (name?.kind !== "name" || tokens[at + 1]?.text !== "(") {
    reporter.error("syntax", first, `expected a name and a parameter list after "${first.text}"`);
    return { kind: "declaration", to: keyword + 1, names: [] };
  }
  let to = at + 1;
  let close = -1;
  let depth = 0;
  for (; to < tokens.length - 1 && !definitionKind((tokens[to] as Token).text); to++) {
    const token = tokens[to] as Token;
    depth += bracketStep(token);
    if (depth > 0) continue;
    if (close < 0) close = to;
    if (token.text !== "}") continue;
    const parameters = splitParameters(tokens, at + 1, close).flatMap(
      (range) => readParameter(tokens, range) ?? [],
    );
    return { kind, to: to + 1, names: [name.text], parameters };
  }
  reporter.error("unclosed-bracket", name, `${kind} "${name.text}" has a bracket that is never closed`);
  return { kind, to, names: [name.text] };
}

function readParameter(
  tokens: Token[],
  { from, declarationEnd, to }: ParameterRange,
): OutlineParameter | undefined {
  const at = findParameterName(tokens, from, declarationEnd);
  const name = tokens[at];
  if (!name) return undefined;
  const textOf = (start: number, end: number): string =>
    end > start ? name.file.text.slice(tokens[start]?.start, tokens[end - 1]?.end) : "";
  const before = tokens.slice(afterAttributes(tokens, from), at);
  const star = before.findIndex((token) => token.text === "*");
  const specifiers = (star < 0 ? before : before.slice(0, star)).map((token) => token.text);
  const base = specifiers.filter(
    (word) => /^\w/.test(word) && !/^(reserved|modifier)$/.test(classify(word) ?? ""),
  );
  return {
    name: name.text,
    ...(base.length > 0 && { baseType: base.join(" ") }),
    space: specifiers.map(addressSpace).find(Boolean) ?? "private",
    isConst: specifiers.includes("const"),
    isPointer: star >= 0,
    ...(tokens[at + 1]?.text === "[" && { arrayLength: textOf(at + 2, closingIndex(tokens, at + 1)) }),
    ...(declarationEnd < to && { defaultText: textOf(declarationEnd + 1, to) }),
    location: locate(spanOf(tokens[from] as Token, tokens[to - 1] as Token)),
  };
}

const AFTER_DECLARED_NAME = /^([;,=[(]|__attribute__)$/;

/** Reads up to a semicolon or the end of a function's body, noting the names declared on the way. */
function readDeclaration(tokens: Token[], from: number): Extent {
  const names: string[] = [];
  let depth = 0;
  let inInitialiser = false;
  let inEnum = false;
  let afterParameters = false;
  let to = from;
  while (to < tokens.length - 1) {
    const token = tokens[to] as Token;
    const { text } = token;
    const interrupts =
      definitionKind(text) || (depth === 0 && (isDirectiveStart(token) || text === "@include"));
    if (interrupts && to > from) break;
    const previous = tokens[to - 1]?.text ?? "";
    const next = (tokens[++to] as Token).text;
    depth = Math.max(0, depth + bracketStep(token));
    if (depth === 1 && inEnum && token.kind === "name" && /^[{,]$/.test(previous)) names.push(text);
    if (depth > 0) continue;
    if (text === ";" || (text === "}" && afterParameters)) break;
    if (text === "=" || text === ",") inInitialiser = text === "=";
    else if (text === "enum" || text === "}") inEnum = text === "enum";
    else if (token.kind === "name" && !classify(text) && !inInitialiser) {
      const isTag = classify(previous) === "tag";
      if (isTag ? next === "{" : AFTER_DECLARED_NAME.test(next)) names.push(text);
      afterParameters ||= next === "(";
    }
  }
  return { kind: "declaration", to, names };
}
