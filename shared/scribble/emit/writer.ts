import { hasBlankLine, splitLead, takeDocComment } from "../comments";
import type { Definition } from "../parse/syntax";
import { directiveWord, type Token } from "../token";
import { Output } from "./output";

const INDENT = 4;
/** Not the index of the last part, even when there are none. */
const NO_PART = -2;
/** Deeper code is not indented further, or its size would grow with the square of its depth. */
const DEEPEST_INDENT = 40 * INDENT;
const LINE_STARTS = Array.from({ length: DEEPEST_INDENT + 1 }, (_, width) => `\n${" ".repeat(width)}`);

/** How the text around a body or block was being laid out. */
export interface Indent {
  level: number;
  statementLevel: number;
  statementColumn: number;
}

/** A pair of braces that the compiler added, by the indices of their parts. */
export interface Braces {
  outer: Indent;
  open: number;
  close: number;
  isRemoved: boolean;
}

/** The width of the white space after a lead's last line end. */
function columnOf(space: string): number {
  return space.slice(space.lastIndexOf("\n") + 1).replaceAll("\t", "    ").length;
}

/**
 * Lays out the text of definitions. Statements get a line each, indented by their depth after
 * expansion; line breaks within a statement, blank lines and comments are kept as written.
 */
export class Writer extends Output {
  /** The indentation of the outermost statements of the body or block being written. */
  level = 0;
  /** The indentation of the statement being written, in the output and in its source. */
  private statementLevel = 0;
  private statementColumn = 0;
  /** What the next token does instead of following its lead. */
  private next: "follows" | "joins" | "breaks" | "opens" = "follows";
  /** The index of a part that starts a line on which nothing has been written yet. */
  private emptyLine = NO_PART;
  /** The last lead that was only a line end and spaces. */
  private lastPlainBreak = "\n";
  /** The line that opens the calls of each definition called so far. */
  private readonly openings = new Map<Definition, string>();

  joinNext(): void {
    this.next = "joins";
  }

  /** The next token is the first of a body or block. */
  breakNext(): void {
    this.next = "opens";
  }

  /** Begins a statement of the compiler's own. */
  startLine(): void {
    this.statementLevel = this.level;
    this.newLine(this.level * INDENT);
    this.next = "follows";
  }

  /** Writes the space and comments before a token. */
  lead(token: Token): void {
    const { lead, level } = token;
    const { next } = this;
    const isPlain = lead === "" || lead === " ";
    if (isPlain && !token.breaksLine && next !== "breaks" && next !== "opens" && token.kind !== "directive") {
      if (lead && next === "follows") this.put(lead);
      this.next = "follows";
      return;
    }

    // Most statements are written just as the one before, and need none of what follows.
    if (token.breaksLine && lead === this.lastPlainBreak) {
      this.statementLevel = this.level + level;
      this.statementColumn = lead.length - 1;
      this.newLine(this.statementLevel * INDENT);
      this.next = "follows";
      return;
    }
    if (/^\n *$/.test(lead)) this.lastPlainBreak = lead;

    const breaks = token.breaksLine || next === "breaks" || next === "opens";
    const isComments = token.kind === "trivia" && !token.text && !token.expansion;
    const beginsStatement = next === "joins" && this.emptyLine === this.parts.length - 1;
    let width = (level >= 0 ? this.level + level : this.statementLevel + (beginsStatement ? 0 : 1)) * INDENT;
    let space = lead;
    if (lead.includes("/"))
      space = this.comments(lead, token.text === "}" && level >= 0 ? width + INDENT : width);
    if (isComments) return;
    const endsLine = this.next === "breaks";
    const wasBroken = space.includes("\n");
    if (token.kind === "directive" && directiveWord(token) !== "pragma") width = 0;
    else if (level < 0 && wasBroken && next !== "joins")
      width = this.statementLevel * INDENT + Math.max(0, columnOf(space) - this.statementColumn);

    if (breaks || endsLine || token.kind === "directive" || (wasBroken && next !== "joins")) {
      if (wasBroken && this.next !== "opens" && token.text !== "}" && hasBlankLine(space)) this.blankLine();
      this.newLine(width);
      if (level >= 0) this.statementLevel = this.level + level;
      if (level >= 0 && wasBroken) this.statementColumn = columnOf(space);
    } else if (space && (next !== "joins" || space !== lead)) this.put(" ");
    this.next = "follows";
  }

  token(token: Token): void {
    const text = token.expansion?.standsFor ?? token.text;
    if (text) this.put(text, token);
    if (token.kind === "directive") this.next = "breaks";
  }

  /** Writes the comments at the end of a body or block. */
  closingComments({ lead }: Token): void {
    if (lead.includes("/")) this.comments(lead, this.level * INDENT);
    this.next = "breaks";
  }

  /** Writes a doc comment on lines of its own. */
  docComment({ extent }: Definition): void {
    const { comment } = takeDocComment(extent.tokens[extent.from]?.lead ?? "");
    if (comment) this.comments(`\n${comment}\n`, this.level * INDENT);
  }

  /** Makes what follows line up with the statement being written. */
  indentHere(): Indent {
    const outer = {
      level: this.level,
      statementLevel: this.statementLevel,
      statementColumn: this.statementColumn,
    };
    this.level = this.statementLevel;
    return outer;
  }

  restoreIndent(outer: Indent): void {
    ({
      level: this.level,
      statementLevel: this.statementLevel,
      statementColumn: this.statementColumn,
    } = outer);
  }

  /** Opens the braces of a block, or of a call of `callee`. Its doc comment goes with its first call. */
  openBraces(at: Token, callee?: Definition): Braces {
    const braces = { outer: this.indentHere(), open: this.parts.length, close: -1, isRemoved: false };
    const known = callee ? this.openings.get(callee) : "{";
    const opening = known ?? `{ // ${callee?.kind} ${callee?.name}`;
    this.put(opening, at);
    this.level++;
    this.next = "breaks";
    if (callee && !known) {
      this.openings.set(callee, opening);
      this.docComment(callee);
    }
    return braces;
  }

  closeBraces(braces: Braces, at: Token): void {
    this.level--;
    this.startLine();
    braces.close = this.parts.length;
    this.put("}", at);
    this.restoreIndent(braces.outer);
  }

  /** Takes braces away again. False if that has been done already. */
  removeBraces(braces: Braces, afterLabel: boolean): boolean {
    const { parts } = this;
    const { open, close, outer, isRemoved } = braces;
    if (isRemoved) return false;
    braces.isRemoved = true;
    parts[open] = (afterLabel ? ";" : "") + (parts[open] as string).slice(2);
    parts[close] = "";
    // A line comment or a directive must still end its line.
    if (!/^(\/\/|#)/.test(String(parts[close - 2]))) parts[close - 1] = "";
    if (parts[open] === "") parts[open - 1] = "";
    if (outer.statementLevel * INDENT >= DEEPEST_INDENT) return true;
    for (let i = open; i < close; i++) {
      const part = parts[i];
      if (typeof part === "string" && part.startsWith(LINE_STARTS[INDENT] as string))
        parts[i] = `\n${part.slice(1 + INDENT)}`;
    }
    return true;
  }

  private newLine(width: number): void {
    const start = LINE_STARTS[Math.min(width, DEEPEST_INDENT)] as string;
    if (this.emptyLine === this.parts.length - 1) this.parts[this.emptyLine] = start;
    else this.put(start);
    this.emptyLine = this.parts.length - 1;
  }

  override endMacro(): void {
    // The expansion, with any lines that it began, may be taken back.
    this.emptyLine = NO_PART;
    super.endMacro();
  }

  private blankLine(): void {
    if (this.emptyLine !== this.parts.length - 1) this.put("\n");
  }

  /** Writes the comments in a lead, and gives the white space after them. */
  private comments(lead: string, width: number): string {
    const { comments, space } = splitLead(lead);
    for (const comment of comments) {
      const isOnOwnLine = comment.space.includes("\n") || this.next === "opens" || this.next === "breaks";
      if (this.next !== "opens" && hasBlankLine(comment.space)) this.blankLine();
      if (isOnOwnLine) this.newLine(width);
      else if (this.next !== "joins") this.put(" ");
      const margin = new RegExp(`\\n[ \\t]{0,${Math.min(columnOf(comment.space), DEEPEST_INDENT)}}`, "g");
      const isShifted = isOnOwnLine && comment.text.includes("\n");
      this.put(
        isShifted
          ? comment.text.replace(margin, LINE_STARTS[Math.min(width, DEEPEST_INDENT)] as string)
          : comment.text,
      );
      this.next =
        comment.text.startsWith("//") || (isOnOwnLine && space.includes("\n")) ? "breaks" : "follows";
    }
    return space;
  }
}
