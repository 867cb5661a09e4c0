import { LIMITS } from "../limits";
import type { Reporter } from "../reporter";
import { bracketStep, createToken, type MacroUse, type Token, tokenAt } from "../token";
import { calleeKind, definitionKind } from "../words";
import type { Piece } from "./macro-expander";

/** Whether the two would read as one token if printed with nothing between them. */
function wouldJoin(left: string, right: string): boolean {
  return /^([\w$]{2}|\d\.|\.\d|[eEpP][+-]|[-+*/%&|^<>=!#][-+*/&|<>=#])/.test(
    left.slice(-1) + right.charAt(0),
  );
}

function describeInvalid({ text }: Token): string {
  if (text.startsWith('"')) return "this string is never closed";
  if (text.startsWith("'")) return "this character literal is never closed";
  const code = (text.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  if (/^[!-~]$/.test(text)) return `stray "${text}" in the program`;
  return `stray character ${/[\p{C}\p{Z}]/u.test(text) ? "" : `"${text}" `}(U+${code}) in the program`;
}

/** The preprocessor's output, and where in a scribble's structure it has got to. */
export class Stream {
  /** Everything that may be printed. */
  readonly all: Token[] = [];
  /** What the assumed device would compile, or the dormant branch being read. */
  parsed: Token[] = [];
  /** The stretch of `all` that each definition takes. */
  readonly definitions: { from: number; to: number }[] = [];
  inDefinition = false;
  /** The names at file scope in dormant branches, any of which may be a declaration. */
  readonly dormantNames = new Set<string>();
  private readonly suspended: { parsed: Token[]; waiting: Token[][] | undefined }[] = [];
  /** Dormant branches that the next parsed token will carry. */
  private waiting: Token[][] | undefined;
  private depth = 0;
  /** The bracket depth outside the parameter or argument list being read, or -1. */
  private listDepth = -1;
  private afterMacro = false;

  constructor(
    private readonly reporter: Reporter,
    /** Given the text of a `_Pragma`; true if it should leave the output. */
    private readonly onPragma: (text: Token) => boolean,
  ) {}

  get isDormant(): boolean {
    return this.suspended.length > 0;
  }

  get inList(): boolean {
    return this.listDepth >= 0;
  }

  get atFileScope(): boolean {
    return this.depth === 0 && !this.inDefinition;
  }

  /** Adds a token that is printed but not parsed. */
  print(original: Token): Token {
    // A header may be included many times, but a token has one place.
    const { kind, text, lead, file, start, end } = original;
    const token = original.index < 0 ? original : createToken(kind, text, lead, file, start, end);
    token.index = this.all.length;
    if (this.all.push(token) > LIMITS.sourceTokens) {
      this.reporter.limit("sourceTokens", token, "the program has more than # tokens after preprocessing");
    }
    return token;
  }

  /** Keeps the comments before a token that is itself dropped. */
  keepComments(token: Token): void {
    this.print(tokenAt(token, "trivia", "", token.lead));
  }

  push(original: Token): void {
    const token = this.print(original);
    if (this.afterMacro && token.lead === "" && wouldJoin(this.parsed.at(-1)?.text ?? "", token.text)) {
      token.lead = " ";
    }
    this.afterMacro = token.expansion !== undefined;
    this.parse(token);
    if (token.text === ")" && this.parsed[this.parsed.length - 4]?.text === "_Pragma") this.takePragma();
    if (this.isDormant) {
      if (token.kind === "name" && !this.inDefinition) this.dormantNames.add(token.text);
    } else if (token.kind === "invalid")
      this.reporter.error("stray-character", token, describeInvalid(token));
    else this.follow(token);
  }

  pushExpansion(use: MacroUse, pieces: Piece[]): void {
    const name = use.written[0] as Token;
    use.from = this.all.length;
    if (pieces.length === 0) this.print(tokenAt(name, "trivia", "", name.lead)).expansion = { use };
    for (const [i, { token, spaced, written, painted, standsFor }] of pieces.entries()) {
      const copy = tokenAt(
        token,
        token.kind,
        token.text,
        i === 0 ? name.lead : spaced && standsFor !== "" ? " " : "",
      );
      copy.expansion = { use, argument: written ? token : undefined, painted, standsFor };
      this.afterMacro = standsFor !== "";
      this.push(copy);
    }
    if (use.guessed && this.inDefinition) this.addUnusedArguments(use, pieces);
    use.to = this.all.length;
    this.afterMacro = true;
  }

  beginDormant(): void {
    this.suspended.push({ parsed: this.parsed, waiting: this.waiting });
    this.parsed = [];
    this.waiting = undefined;
  }

  endDormant(at: Token): void {
    const branch = this.finish(at);
    const outer = this.suspended.pop();
    this.parsed = outer?.parsed ?? [];
    this.waiting = outer?.waiting;
    if (!this.inDefinition) return;
    this.waiting ??= [];
    this.waiting.push(branch);
  }

  /** Ends the parsed tokens with one of kind `end`. */
  finish(at: Token): Token[] {
    const end = tokenAt(at, "end", "");
    end.index = this.all.length;
    this.parse(end);
    return this.parsed;
  }

  private parse(token: Token): void {
    token.dormant = this.waiting;
    this.waiting = undefined;
    this.parsed.push(token);
  }

  /** Another device's macro may use an argument that this one drops, so its names must still be followed. */
  private addUnusedArguments(use: MacroUse, pieces: Piece[]): void {
    const used = new Set(pieces.map((piece) => piece.token));
    for (const [i, argument] of use.written.entries()) {
      if (i === 0 || argument.kind !== "name" || used.has(argument) || use.spelled?.has(argument)) continue;
      if (/^(\.|->)$/.test(use.written[i - 1]?.text ?? "") || use.written[i + 1]?.text === "(") continue;
      const copy = tokenAt(argument, "name", argument.text);
      copy.expansion = { use, argument, standsFor: "" };
      this.beginDormant();
      this.push(copy);
      this.endDormant(argument);
    }
  }

  private takePragma(): void {
    const text = this.parsed.at(-2) as Token;
    if (text.kind !== "string" || this.parsed.at(-3)?.text !== "(") return;
    const tokens = this.parsed.splice(-4);
    this.waiting = tokens[0]?.dormant;
    const isDropped = this.onPragma(text);
    for (const token of tokens) {
      token.kind = "trivia";
      if (!isDropped) continue;
      token.text = "";
      if (token.expansion) token.expansion.use.mustExpand = true;
    }
    if (!this.isDormant) this.depth--;
  }

  private follow(token: Token): void {
    if (token.kind === "punctuator") {
      const step = bracketStep(token);
      this.depth = Math.max(0, this.depth + step);
      if (step >= 0) return;
      if (this.depth <= this.listDepth && token.text === ")") this.listDepth = -1;
      if (this.depth === 0 && token.text === "}") this.endDefinition(token.index + 1);
    } else if (token.kind === "at") {
      if (calleeKind(token.text) && !this.inList) this.listDepth = this.depth;
    } else if (token.kind === "name" && definitionKind(token.text)) {
      this.endDefinition(token.index);
      this.definitions.push({ from: token.index, to: token.index });
      this.inDefinition = true;
      this.listDepth = this.depth = 0;
    }
  }

  private endDefinition(to: number): void {
    const last = this.definitions.at(-1);
    if (last && this.inDefinition) last.to = to;
    this.inDefinition = false;
  }
}
