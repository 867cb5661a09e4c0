import { note } from "../reporter";
import type { Token } from "../token";
import { calleeKind, classify, SPLIT } from "../words";
import { parseCall, parseSplit } from "./calls";
import { parseDeclaration, startsDeclaration } from "./declarations";
import { parseDormant } from "./dormant";
import { refuseConstruct, scanBrackets, scanExpression, scanUntil } from "./expressions";
import { NO_JUMPS, type OpenDefinition, type Parser } from "./parser";
import { skipAttribute } from "./specifiers";
import type { Fragment, Jumps, Label, Scope } from "./syntax";

const IN_LOOP: Jumps = { canBreak: true, canContinue: true };

/** Sets how the current token, and any pragmas just before it, are indented. */
function place(parser: Parser, level: number, breaksLine: boolean, pragmaLevel = level): void {
  const { token, all } = parser;
  token.level = level;
  token.breaksLine = breaksLine;
  for (let i = token.index - 1; i >= 0; i--) {
    const before = all[i] as Token;
    if ((before.kind !== "trivia" && before.kind !== "directive") || before.level >= 0) break;
    before.level = pragmaLevel;
  }
}

/** Reads statements up to a closing brace, leaving the parser on it. */
function parseStatements(parser: Parser, level: number, isSwitch: boolean): void {
  const close = parser.at + parser.token.reach;
  parser.advance();
  const isEmpty = parser.at === close;
  while (parser.at < close) parseStatement(parser, isSwitch ? level + 1 : level, true);
  if (parser.token.dormant) parseDormant(parser, level);
  place(parser, Math.max(0, level - 1), !isEmpty, level);
}

export function parseCompound(parser: Parser, level: number, isSwitch: boolean): void {
  const opener = parser.token;
  const outer = parser.level;
  parser.pushScope();
  parseStatements(parser, level + 1, isSwitch);
  parser.advance();
  parser.popScope(opener);
  parser.level = outer;
}

export function createFragment(parser: Parser, scope: Scope): Fragment {
  const from = parser.token.index + 1;
  const to = parser.peek(parser.token.reach).index;
  return { tokens: parser.all, from, to, scope, calls: [], splitCount: 0, labels: [] };
}

/** Reads a body or block whose scope has been entered, leaving the parser on its closing brace. */
export function parseFragment(parser: Parser, fragment: Fragment): void {
  const open = parser.open as OpenDefinition;
  const outer = open.fragment;
  const { jumps, level } = parser;
  open.fragment = fragment;
  parser.jumps = NO_JUMPS;
  parseStatements(parser, 0, false);
  if (outer !== fragment) for (const label of fragment.labels) outer.labels.push(label);
  open.fragment = outer;
  parser.jumps = jumps;
  parser.level = level;
}

/** Reads the statement under an `if`, a loop or a `switch` at `level`. */
function parseInner(parser: Parser, level: number, jumps = parser.jumps, isSwitch = false): void {
  const outer = parser.jumps;
  parser.jumps = jumps;
  if (parser.is("{")) {
    place(parser, level, false);
    parseCompound(parser, level, isSwitch);
  } else if (parser.is("}") || parser.token.kind === "end") {
    if (parser.open && !parser.token.dormant) parser.expected("a statement");
  } else {
    // A call or a split becomes braces, which line up with the statement that they belong to.
    const becomesBraces = parser.token.kind === "at" || parser.is(SPLIT);
    parseStatement(parser, becomesBraces ? level : level + 1, false);
  }
  parser.jumps = outer;
}

function parseCondition(parser: Parser): void {
  const keyword = parser.advance();
  if (parser.is("(")) scanBrackets(parser);
  else if (parser.open) parser.expected(`"(" after "${keyword.text}"`);
}

function parseIf(parser: Parser, level: number): void {
  do {
    parseCondition(parser);
    parseInner(parser, level);
    if (!parser.is("else")) return;
    place(parser, level, parser.previous.text !== "}");
    parser.advance();
  } while (parser.is("if"));
  parseInner(parser, level);
}

function parseFor(parser: Parser, level: number): void {
  const keyword = parser.advance();
  parser.pushScope();
  if (parser.is("(")) {
    const close = parser.at + parser.token.reach;
    parser.advance();
    if (startsDeclaration(parser)) parseDeclaration(parser);
    scanUntil(parser, close);
    parser.advance();
  }
  parseInner(parser, level, IN_LOOP);
  parser.popScope(keyword);
}

function labelNamed({ labels }: OpenDefinition, name: string): Label {
  return labels.getOrInsertComputed(name, () => ({ name, token: undefined, slot: labels.size }));
}

function parseLabel(parser: Parser): void {
  const token = parser.advance();
  parser.advance();
  if (classify(token.text) === "reserved") parser.refuseName(token, "a label");
  if (!parser.open) return;
  const label = labelNamed(parser.open, token.text);
  if (label.token) {
    const notes = [note("it was first defined here", label.token)];
    parser.reporter.error("redeclaration", token, `label "${token.text}" is already defined`, { notes });
  }
  if (!parser.isDormant) label.token = token;
  parser.open.fragment.labels.push(label);
  token.mark = { kind: "label", label };
}

/** Moves past any labels and attributes before a statement. True if there was a label. */
function parsePrefixes(parser: Parser, level: number): boolean {
  let labelled = false;
  while (parser.token.kind === "name") {
    const { token } = parser;
    if (token.text === "case" || token.text === "default") {
      token.level = Math.max(0, level - 1);
      parser.advance();
      scanExpression(parser, ":");
      parser.accept(":");
    } else if (parser.peek().text === ":") parseLabel(parser);
    else if (
      classify(token.text) === "attribute" &&
      /^(for|while|do|;)$/.test(parser.peek(parser.peek().reach + 2).text)
    ) {
      skipAttribute(parser);
    } else break;
    labelled = true;
    if (parser.token.dormant) parseDormant(parser, level);
    if (!parser.is("}")) place(parser, level, !parser.is("{") && !parser.is(";"));
  }
  return labelled;
}

export function markReturn(parser: Parser, keyword: Token): void {
  if (parser.open && parser.open.definition.kind !== "poem") parser.replace(keyword, { kind: "return" });
}

function parseJump(parser: Parser): void {
  const keyword = parser.advance();
  const { open, jumps, token } = parser;
  if (keyword.text === "return") {
    markReturn(parser, keyword);
    if (open && token.text !== ";" && token.text !== "}" && !token.startsLine) {
      const { kind, name } = open.definition;
      const hint = "Hand results back through a pointer parameter.";
      parser.reporter.error("return-value", keyword, `${kind} "${name}" cannot return a value`, { hint });
    }
    if (classify(token.text) !== "statement") scanExpression(parser);
  } else if (keyword.text !== "goto") {
    if (!parser.isDormant && !(keyword.text === "break" ? jumps.canBreak : jumps.canContinue)) {
      parser.mark(keyword, { kind: "jump" });
    }
  } else if (token.kind === "name") {
    parser.advance();
    if (!open) return;
    token.mark = { kind: "goto", label: labelNamed(open, token.text) };
    if (!parser.isDormant) open.gotos.push(token);
  }
}

/** Plain C is left for the driver to judge, as is what may be a macro that only the driver has. */
function expectSemicolon(parser: Parser, first: Token): void {
  if (parser.accept(";") || !parser.open || parser.token.dormant) return;
  const mayBeMacro =
    first.kind === "name" && /^(__|[A-Z][A-Z\d_]+$)/.test(first.text) && !classify(first.text);
  if (!mayBeMacro || parser.local(first.text)) parser.expected('";"');
}

/** `direct` says that the statement stands directly in braces. Always moves on by at least one token. */
export function parseStatement(parser: Parser, level: number, direct: boolean): void {
  if (parser.token.dormant) parseDormant(parser, level);
  parser.descend();
  parser.level = level;
  const from = parser.at;
  place(parser, level, direct && !parser.is(";"));
  const labelled = parsePrefixes(parser, level);
  const { token } = parser;
  const { text } = token;
  if (parser.open && calleeKind(text)) parseCall(parser, direct, labelled);
  else if (text === SPLIT && parser.open?.definition.kind === "stanza") parseSplit(parser, direct, labelled);
  else if (token.kind === "at") {
    refuseConstruct(parser);
    parser.advance();
    if (parser.token.kind === "name") parser.advance();
    parser.moveTo(parser.at + (parser.is("(") ? parser.token.reach + 1 : 0));
  } else if (text === "{") parseCompound(parser, level, false);
  else if (text === "if") parseIf(parser, level);
  else if (text === "for") parseFor(parser, level);
  else if (text === "while" || text === "switch") {
    parseCondition(parser);
    const jumps = text === "while" ? IN_LOOP : { ...parser.jumps, canBreak: true };
    parseInner(parser, level, jumps, text === "switch");
  } else if (text === "else") {
    parser.advance();
    parseInner(parser, level);
  } else if (text !== "}") {
    if (text === "do") {
      parser.advance();
      parseInner(parser, level, IN_LOOP);
      if (parser.is("while")) {
        place(parser, level, false);
        parseCondition(parser);
      }
    } else if (classify(text) === "statement") parseJump(parser);
    else if (startsDeclaration(parser)) parseDeclaration(parser);
    else scanExpression(parser);
    expectSemicolon(parser, token);
  }
  if (parser.at === from) parser.advance();
  parser.ascend();
}
