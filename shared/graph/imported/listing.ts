import type { Socket } from "../../library/types";
import { lex } from "../../scribble/lexer";
import { Reporter } from "../../scribble/reporter";
import { closingIndex, type Token } from "../../scribble/token";
import type { GraphNode } from "../schema";
import { socketValue } from "../socket-types";
import type { BodyLine } from "../to-scribble/body";
import { argumentList } from "../to-scribble/definitions";
import { floatLiteral } from "../to-scribble/literals";
import { isCall, isStatement, poemMarker } from "./nodes";
import { callSockets, KEYWORD_PREFIX } from "./sockets";

/** Imported nodes as the document or the flat graph holds them. */
export interface Tree<Node> {
  sourceOf(node: Node): GraphNode;
  childrenOf(node: Node): readonly Node[];
  /** As in `Diagnostic.node`. */
  pathOf(node: Node): string;
  /** The C for each number of a slider. */
  componentsOf(node: Node, socket: Socket): string[];
}

export interface ListedLine extends BodyLine {
  /** Its index among the lines of its node's text. */
  index?: number;
}

export interface ListedPoem {
  name: string;
  lines: ListedLine[];
}

export function literalFor({ type }: Socket, value: number): string {
  return type === "integer" || type === "toggle" ? String(value) : floatLiteral(value);
}

export function linesOf(code: string, node: string, depth = 0): ListedLine[] {
  // Space after a line's closing backslash would become part of a string.
  return code.split(/\r\n?|\n/).map((text, index, lines) => ({
    text: text && !lines[index - 1]?.endsWith("\\") ? "    ".repeat(depth) + text : text,
    node,
    index,
  }));
}

function callText<Node>(tree: Tree<Node>, node: Node): string {
  const source = tree.sourceOf(node);
  const positionals: string[] = [];
  const keywords: string[] = [];
  for (const socket of callSockets(source)) {
    const { key, type } = socket;
    const parts =
      type === "text" ? [socketValue(socket, source.values?.[key])] : tree.componentsOf(node, socket);
    const text = parts.length > 1 ? `qb_point_${parts.length}D(${parts.join(", ")})` : String(parts[0]);
    if (key.startsWith(KEYWORD_PREFIX)) keywords.push(`${key.slice(KEYWORD_PREFIX.length)} = ${text};`);
    else positionals.push(text);
  }
  return `${source.type === "@verse-call" ? "@VCALL" : "@SCALL"} ${source.code}(${argumentList(positionals, keywords)})`;
}

/** The statements in a frame, in their order. */
export function bodyLines<Node>(tree: Tree<Node>, frame: Node, depth = 1): ListedLine[] {
  const orderOf = (node: Node): number => tree.sourceOf(node).order ?? 0;
  const statements = tree.childrenOf(frame).filter((node) => isStatement(tree.sourceOf(node).type));
  return statements
    .sort((a, b) => orderOf(a) - orderOf(b))
    .flatMap((node) => {
      const { type, code = "" } = tree.sourceOf(node);
      const text = isCall(type) ? callText(tree, node) : code;
      const lines = (written: string): ListedLine[] => linesOf(written, tree.pathOf(node), depth);
      if (type === "@code") return lines(text);
      if (type === "@verse-call") return lines(`${text};`);
      return [...lines(opened(text)), ...bodyLines(tree, node, depth + 1), ...lines("}")];
    });
}

/** With its opening brace, which a comment or a directive on the last line must not swallow. */
export function opened(header: string): string {
  return `${header}${/(\/\/|#).*$/.test(header) ? "\n" : /\w$/.test(header) ? " " : ""}{`;
}

/** A poem's header under another name, or with one more parameter. */
export function changeHeader(header: string, name: string, newName: string, parameter?: string): string {
  const reporter = new Reporter();
  const tokens = reporter.attempt(() => lex({ path: name, text: header }, reporter)) ?? [];
  const at = tokens.findIndex(({ text }, index) => text === name && tokens[index + 1]?.text === "(");
  if (at < 0) return header;
  const inside = tokens.slice(at + 2, closingIndex(tokens, at + 1));
  const last = inside.findLast(({ text }) => !/^[;|]$/.test(text));
  const [word, open] = tokens.slice(at) as [Token, Token];
  const isEmpty = !last || (last === inside[0] && last.text === "void");
  const close = tokens[at + 2 + inside.length] as Token;
  const list = !parameter
    ? header.slice(open.end, close.start)
    : isEmpty
      ? parameter
      : `${header.slice(open.end, last.end)}, ${parameter}`;
  return (
    header.slice(0, word.start) +
    newName +
    header.slice(word.end, open.end) +
    list +
    header.slice(close.start)
  );
}

/** The definitions with each poem back in its place. Those that have none go last. */
export function withPoems(definitions: readonly ListedLine[], poems: readonly ListedPoem[]): ListedLine[] {
  const waiting = new Map(poems.map((poem) => [poemMarker(poem.name), poem]));
  const placed = new Set<ListedPoem>();
  const lines = definitions.flatMap((line) => {
    const poem = waiting.get(line.text.trim());
    if (!poem || placed.has(poem)) return line;
    placed.add(poem);
    return poem.lines;
  });
  return [...lines, ...poems.flatMap((poem) => (placed.has(poem) ? [] : [{ text: "" }, ...poem.lines]))];
}
