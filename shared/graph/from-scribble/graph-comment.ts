import { lex } from "../../scribble/lexer";
import { Reporter } from "../../scribble/reporter";
import { parseDocument } from "../file/parse-document";
import { printDocument } from "../file/print-document";
import type { GraphDocument } from "../schema";

const INTRODUCTION =
  "// The graph that this file was made from. Quibble Canvas opens it in place of the code, as long as the two agree.";
const OPENING = /^\/\/ quibble-graph ([0-9a-z]+)[ \t]*$/m;
const PREFIX = "//|";

/** A scribble's tokens, with a minus sign as part of the number that follows it. */
export function codeTokens(text: string): string[] {
  const reporter = new Reporter();
  const words: string[] = [];
  for (const token of reporter.attempt(() => lex({ path: "", text }, reporter)) ?? []) {
    const isSigned = token.kind === "number" && words.at(-1) === "-" && /^[(,={]$/.test(words.at(-2) ?? "");
    words.push((isSigned ? words.pop() : "") + token.text);
  }
  return words;
}

/** FNV-1a. It tells whether the code was edited, and guards against nobody. */
function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (const character of codeTokens(text).join(" "))
    hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** An exported scribble, followed by its graph in line comments. */
export function withGraphComment(scribble: string, document: GraphDocument): string {
  // The original compiler finds its keywords even in comments, so those in JSON's strings are escaped.
  const json = printDocument(document)
    .trimEnd()
    .replace(
      /@(?=[VS]CALL|include)|_(?=_)|\?(?=\?)|\*(?=\/)|(?<=\/)\*/g,
      (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`,
    );
  const lines = json.split("\n").map((line) => `${PREFIX} ${line}`);
  return `${scribble.trimEnd()}\n\n${[INTRODUCTION, `// quibble-graph ${fingerprint(scribble)}`, ...lines].join("\n")}\n`;
}

export interface GraphComment {
  /** The scribble, with the comment's lines left blank. */
  code: string;
  /** Absent if the comment is damaged. */
  document?: GraphDocument;
  /** Whether the code differs from the export in more than comments and spacing. */
  isEdited: boolean;
}

export function readGraphComment(text: string): GraphComment | undefined {
  const written = OPENING.exec(text)?.[1];
  if (!written) return undefined;
  const lines = text.split(/\r\n?|\n/);
  const json = lines.filter((line) => line.startsWith(PREFIX)).map((line) => line.slice(PREFIX.length));
  const isOurs = (line: string): boolean =>
    line.startsWith(PREFIX) || line === INTRODUCTION || OPENING.test(line);
  const code = lines.map((line) => (isOurs(line) ? "" : line)).join("\n");
  return {
    code,
    document: parseDocument(json.join("\n"), "").document,
    isEdited: fingerprint(code) !== written,
  };
}
