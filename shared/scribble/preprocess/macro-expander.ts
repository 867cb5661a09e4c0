import { lex } from "../lexer";
import { LIMITS } from "../limits";
import { count, Reporter } from "../reporter";
import { locate } from "../source";
import { closingIndex, type Macro, type MacroUse, type Token, type TokenKind, tokenAt } from "../token";
import { classify } from "../words";
import type { MacroState } from "./macro-table";

/** A token on its way through expansion. */
export interface Piece {
  token: Token;
  spaced: boolean;
  /** Whether `token` was written at the use, rather than in a macro's body. */
  written: boolean;
  painted?: boolean;
  standsFor?: string;
}

/** The text after a macro's name, from which its arguments may have to come. */
export interface Feed {
  opensArguments(): boolean;
  /** Nothing once the arguments can go no further. */
  take(): Token | undefined;
}

/** What is still to be scanned, last first. A macro marks the end of its own expansion. */
type Pending = (Piece | Macro)[];

export function isDynamicMacro(name: string): boolean {
  return name === "__LINE__" || name === "__FILE__" || name === "__COUNTER__";
}

export function createUse(first: Token): MacroUse {
  return { written: [first], macros: new Set(), from: 0, to: 0, guessed: false, mustExpand: false };
}

function writtenPiece(token: Token): Piece {
  return { token, spaced: token.lead !== "", written: true };
}

function quote(text: string): string {
  return text.replace(/["\\]/g, "\\$&");
}

/** C99 macro expansion, with GNU's named variadics and comma elision, and `__VA_OPT__`. */
export class MacroExpander {
  private readonly active = new Set<Macro>();
  private use!: MacroUse;
  private inCondition = false;
  private depth = 0;
  private spent = 0;
  private counter = 0;

  constructor(
    private readonly lookUp: (name: string) => MacroState | undefined,
    private readonly reporter: Reporter,
  ) {}

  /** Expands `tokens`, adding to `use.written` whatever is taken from `feed`. */
  expand(tokens: readonly Token[], use: MacroUse, context: Feed | "condition" | "directive"): Piece[] {
    // A condition may be met, and expanded, among the arguments of a use that is under way.
    const outer = { use: this.use, inCondition: this.inCondition };
    this.use = use;
    this.inCondition = context === "condition";
    const pieces = this.scan(tokens.map(writtenPiece), typeof context === "string" ? undefined : context);
    Object.assign(this, outer);
    return pieces;
  }

  /** Counts work on macros against its limit. */
  spend(tokens: number, at: Token): void {
    this.spent += tokens;
    if (this.spent > LIMITS.macroTokens) {
      this.reporter.limit("macroTokens", at, `macros expand to more than # tokens at "${at.text}"`);
    }
  }

  private get site(): Token {
    return this.use.written[0] as Token;
  }

  private scan(pieces: Piece[], feed?: Feed): Piece[] {
    if (++this.depth > LIMITS.nesting / 2) {
      this.reporter.fatal(
        "limit-exceeded",
        this.site,
        `the arguments of macro "${this.site.text}" nest too deeply`,
      );
    }
    const result: Piece[] = [];
    const pending: Pending = pieces.toReversed();
    for (let piece = this.next(pending); piece; piece = this.next(pending)) {
      const { token } = piece;
      const expands = token.kind === "name" && !piece.painted && !this.isOperandOfDefined(result);
      const state = expands ? this.lookUp(token.text) : undefined;
      const macro = state?.macro;
      if (!macro) result.push(expands && isDynamicMacro(token.text) ? this.dynamic(piece) : piece);
      else if (this.active.has(macro)) result.push({ ...piece, painted: true });
      else if (!this.enter(piece, macro, state.knowsValue, pending, feed)) result.push(piece);
    }
    this.depth--;
    return result;
  }

  private next(pending: Pending): Piece | undefined {
    for (let item = pending.pop(); item; item = pending.pop()) {
      if ("token" in item) return item;
      this.active.delete(item);
    }
    return undefined;
  }

  private isOperandOfDefined(before: Piece[]): boolean {
    if (!this.inCondition) return false;
    return before.at(before.at(-1)?.token.text === "(" ? -2 : -1)?.token.text === "defined";
  }

  private make(kind: TokenKind, text: string, spaced: boolean): Piece {
    this.spend(text.length >> 3, this.site);
    return { token: tokenAt(this.site, kind, text), spaced, written: false };
  }

  private dynamic({ token, spaced }: Piece): Piece {
    this.use.mustExpand = true;
    if (token.text === "__FILE__") return this.make("string", `"${quote(this.site.file.path)}"`, spaced);
    return this.make(
      "number",
      String(token.text === "__LINE__" ? locate(this.site).line : this.counter++),
      spaced,
    );
  }

  /** Replaces a macro's name and arguments with its body. False if the name is not a use after all. */
  private enter(name: Piece, macro: Macro, isCertain: boolean, pending: Pending, feed?: Feed): boolean {
    let values: Piece[][] | undefined = [];
    if (macro.parameters) {
      const next = this.next(pending);
      if (next) pending.push(next);
      if (next ? next.token.text !== "(" : !feed?.opensArguments()) return false;
      values = this.collect(name.token, macro, pending, feed);
      if (!values) return true;
    }
    const body = this.substitute(macro, macro.body, values, []);
    this.spend(body.length + 1, this.site);
    this.use.macros.add(macro);
    this.use.guessed ||= !isCertain;
    const isInert = (piece: Piece): boolean =>
      piece.token.kind !== "name" || classify(piece.token.text) === "type";
    if (!isCertain && !macro.parameters && body.every(isInert)) {
      for (const [i, piece] of body.entries()) piece.standsFor = i === 0 ? macro.name : "";
    }
    if (body[0]) body[0] = { ...body[0], spaced: name.spaced };
    this.active.add(macro);
    pending.push(macro);
    for (let i = body.length - 1; i >= 0; i--) pending.push(body[i] as Piece);
    return true;
  }

  private collect(name: Token, macro: Macro, pending: Pending, feed?: Feed): Piece[][] | undefined {
    const wanted = macro.parameters?.length ?? 0;
    const values: Piece[][] = [];
    for (let depth = 0; ;) {
      let piece = this.next(pending);
      const token = piece ? piece.token : feed?.take();
      if (!token) {
        this.reporter.error(
          "bad-macro-call",
          name,
          `the arguments of macro "${macro.name}" are never closed`,
        );
        return undefined;
      }
      if (!piece) this.use.written.push(token);
      piece ??= writtenPiece(token);
      this.spend(1, this.site);
      if (token.text === ")" && --depth === 0) break;
      const separates = token.text === "," && depth === 1 && !(macro.variadic && values.length === wanted);
      if (separates || (token.text === "(" && depth++ === 0)) values.push([]);
      else values.at(-1)?.push(piece);
    }
    if (macro.variadic && values.length === wanted - 1) values.push([]);
    if (values.length === wanted || (wanted === 0 && values.length === 1 && values[0]?.length === 0))
      return values;
    const takes = macro.variadic ? `at least ${count(wanted - 1, "argument")}` : count(wanted, "argument");
    this.reporter.error(
      "bad-macro-call",
      name,
      `macro "${macro.name}" takes ${takes}, but is given ${values.length}`,
    );
    return undefined;
  }

  /** `expanded` remembers arguments that have been expanded, as each is at most once. */
  private substitute(macro: Macro, body: Token[], values: Piece[][], expanded: Piece[][]): Piece[] {
    const parameters = macro.parameters ?? [];
    const rest = macro.variadic ? parameters.length - 1 : -1;
    const expandedValue = (index: number): Piece[] => {
      expanded[index] ??= this.scan(values[index] as Piece[]);
      return expanded[index];
    };
    const result: Piece[] = [];
    let leftIsEmpty = true;
    for (let i = 0; i < body.length; i++) {
      const token = body[i] as Token;
      if (token.text === "##") continue;
      this.spend(parameters.length >> 5, this.site);
      const spaced = token.lead !== "";
      const pastes = body[i - 1]?.text === "##";
      const index = token.kind === "name" ? parameters.indexOf(token.text) : -1;
      const quoted = token.text === "#" ? values[parameters.indexOf(body[i + 1]?.text ?? "")] : undefined;
      let pieces: Piece[];
      if (quoted) {
        pieces = [this.stringify(quoted, spaced)];
        i++;
      } else if (index >= 0) {
        pieces = pastes || body[i + 1]?.text === "##" ? (values[index] as Piece[]) : expandedValue(index);
      } else if (
        token.text === "__VA_OPT__" &&
        rest >= 0 &&
        body === macro.body &&
        body[i + 1]?.text === "("
      ) {
        const close = closingIndex(body, i + 1);
        const isWanted = expandedValue(rest).length > 0;
        pieces = isWanted ? this.substitute(macro, body.slice(i + 2, close), values, expanded) : [];
        i = close;
      } else pieces = [{ token, spaced, written: false }];

      if (result.length + pieces.length > LIMITS.macroTokens) this.spend(LIMITS.macroTokens, this.site);
      const first = pieces[0];
      const followsComma = pastes && index >= 0 && index === rest && body[i - 2]?.text === ",";
      if (followsComma && !first) result.pop();
      if (first && pastes && !leftIsEmpty && !followsComma)
        result.push(this.paste(result.pop() as Piece, first));
      else if (first) result.push(first.spaced === spaced ? first : { ...first, spaced });
      for (let k = 1; k < pieces.length; k++) result.push(pieces[k] as Piece);
      leftIsEmpty = !first && (!pastes || leftIsEmpty || followsComma);
    }
    return result;
  }

  private noteSpelled(pieces: Piece[]): void {
    this.use.spelled ??= new Set();
    for (const piece of pieces) if (piece.written) this.use.spelled.add(piece.token);
  }

  private stringify(pieces: Piece[], spaced: boolean): Piece {
    this.noteSpelled(pieces);
    for (const { token } of pieces) this.spend(1 + (token.text.length >> 3), this.site);
    const words = pieces.map((piece, i) => (i > 0 && piece.spaced ? " " : "") + quote(piece.token.text));
    return this.make("string", `"${words.join("")}"`, spaced);
  }

  private paste(left: Piece, right: Piece): Piece {
    this.noteSpelled([left, right]);
    const text = left.token.text + right.token.text;
    const piece = this.make(left.token.kind, text, left.spaced);
    if (left.token.kind === "name" && /^\w+$/.test(right.token.text)) return piece;
    const [joined] = lex({ path: "", text }, new Reporter());
    if (joined?.text === text) piece.token.kind = joined.kind;
    else {
      const message = `"##" makes "${text}", which is not one token, in macro "${this.site.text}"`;
      this.reporter.error("bad-macro-call", this.site, message);
    }
    return piece;
  }
}
