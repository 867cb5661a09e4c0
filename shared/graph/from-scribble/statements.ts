import { bracketStep, directiveEnd, isDirectiveStart, type Token } from "../../scribble/token";
import { calleeKind } from "../../scribble/words";
import { DOCUMENT_LIMITS } from "../file/limits";
import type { GraphNode, SocketSpec } from "../schema";

export interface Statement extends Pick<GraphNode, "type" | "label" | "code" | "sockets"> {
  children?: Statement[];
}

/** By the offset of `@VCALL` or `@SCALL`: the sockets of each call that is compiled as it is written. */
export type Calls = ReadonlyMap<number, SocketSpec[]>;

/** The tokens with each preprocessor line as one. */
function withWholeDirectives(tokens: readonly Token[]): Token[] {
  const result: Token[] = [];
  for (let at = 0; at < tokens.length;) {
    const token = tokens[at] as Token;
    const next = isDirectiveStart(token) ? directiveEnd(tokens, at) : at + 1;
    result.push(
      isDirectiveStart(token) ? { ...token, kind: "directive", end: (tokens[next - 1] as Token).end } : token,
    );
    at = next;
  }
  return result;
}

/** Without blank lines at its ends, or the indentation that all its lines share. */
function dedented(text: string): string {
  const [first = "", ...rest] = text.trimEnd().split("\n");
  const isContinued = (index: number): boolean => (rest[index - 1] ?? first).endsWith("\\");
  const indent = rest.reduce(
    (least, line, index) => (line.trim() && !isContinued(index) ? Math.min(least, line.search(/\S/)) : least),
    Infinity,
  );
  const lines = rest.map((line, index) => (isContinued(index) ? line : line.slice(indent)));
  return [first.trim(), ...lines].join("\n").replace(/^\s*\n/, "");
}

/**
 * Takes bodies apart around their calls. It works on the text as written, before preprocessing, and the
 * pieces joined in order are that text again: it adds braces only where a statement's end is certain.
 */
export class StatementReader {
  readonly tokens: readonly Token[];
  private readonly partners = new Map<number, number>();
  /** For each token, how many calls come before it. */
  private readonly callCounts = [0];

  constructor(
    private readonly text: string,
    tokens: readonly Token[],
    private readonly calls: Calls,
  ) {
    this.tokens = withWholeDirectives(tokens);
    const open: number[] = [];
    for (const [at, token] of this.tokens.entries()) {
      this.callCounts.push((this.callCounts[at] as number) + Number(calls.has(token.start)));
      if (bracketStep(token) > 0) open.push(at);
      else if (bracketStep(token) < 0) this.partners.set(open.pop() ?? -1, at);
    }
  }

  private token(at: number): Token {
    return this.tokens[at] as Token;
  }

  private holdsCall(from: number, to: number): boolean {
    return this.callCounts[from] !== this.callCounts[to];
  }

  private holdsDirective(from: number, to: number): boolean {
    return this.tokens.slice(from, to).some(({ kind }) => kind === "directive");
  }

  /** Just past the brackets that open at `at`, if they do and close before `limit`. */
  private past(at: number, opener: string, limit: number): number | undefined {
    const close = this.tokens[at]?.text === opener ? this.partners.get(at) : undefined;
    return close !== undefined && close < limit ? close + 1 : undefined;
  }

  /** Where the statement under a loop, a branch or a switch begins. */
  private bodyStart(at: number, limit: number): number | undefined {
    const { text } = this.token(at);
    if (text === "else" && this.token(at + 1).text === "if") return this.past(at + 2, "(", limit);
    if (text === "else" || text === "do") return at + 1;
    return /^(if|for|while|switch)$/.test(text) ? this.past(at + 1, "(", limit) : undefined;
  }

  /** Just past a call's list, and just past the whole call. */
  private callEnds(at: number, limit: number): { list: number; end: number } | undefined {
    const list = this.past(at + 2, "(", limit);
    const end = list && calleeKind(this.token(at).text) === "stanza" ? this.past(list, "{", limit) : list;
    if (!list || !end) return undefined;
    return { list, end: end + Number(this.token(end).text === ";") };
  }

  /** The first semicolon, call, directive or block from `at` on, outside brackets. */
  private nextStop(from: number, limit: number): number {
    let at = from;
    while (at < limit) {
      const { text, kind } = this.token(at);
      const end = this.past(at, text, limit) ?? at + 1;
      const isBlock = text === "{" && (this.holdsCall(at, end) || /^[;{]$/.test(this.token(end - 2).text));
      if (text === ";" || kind === "at" || kind === "directive" || isBlock) break;
      at = end;
    }
    return at;
  }

  /** Nothing where macros or conditionals make that uncertain. */
  private statementEnd(from: number, limit: number): number | undefined {
    if (from >= limit) return undefined;
    const { text } = this.token(from);
    if (text === "{") return this.past(from, "{", limit);
    if (calleeKind(text)) return this.callEnds(from, limit)?.end;
    for (let at = from; ;) {
      const body = this.bodyStart(at, limit);
      if (body === undefined) break;
      const end = this.statementEnd(body, limit);
      if (end === undefined || this.token(end).kind === "directive") return undefined;
      if (text === "do") return this.statementEnd(end, limit);
      const isBranch = text === "if" && this.token(body - 1).text === ")";
      if (!isBranch || this.token(end).text !== "else") return end;
      at = end;
    }
    const stop = this.nextStop(from, limit);
    return this.token(stop).text === ";" ? stop + 1 : undefined;
  }

  /** The statements between two tokens: a pair of braces, or the neighbours of a statement. */
  between(before: number, after: number, depth = 1): Statement[] {
    const statements: Statement[] = [];
    const isBraced = this.token(before).text === "{" && this.token(after).text === "}";
    let plain = { offset: this.token(before).end, at: before + 1 };
    const endPlain = (at: number, offset: number): void => {
      const code = dedented(this.text.slice(plain.offset, offset));
      if (code) statements.push({ type: "@code", code, ...(at === plain.at && { label: "Comment" }) });
    };
    const add = (from: number, to: number, statement: Statement): number => {
      endPlain(from, this.token(from).start);
      statements.push(statement);
      plain = { offset: this.token(to - 1).end, at: to };
      return to;
    };
    for (let at = before + 1; at < after && depth < DOCUMENT_LIMITS.nesting;) {
      const found = this.call(at, after, depth) ?? this.frame(at, after, depth);
      at = found.statement ? add(at, found.end, found.statement) : found.end;
    }
    endPlain(after, isBraced ? this.token(after).start : this.token(after - 1).end);
    return statements;
  }

  private call(at: number, limit: number, depth: number): { end: number; statement: Statement } | undefined {
    const sockets = this.calls.get(this.token(at).start);
    const ends = sockets && this.callEnds(at, limit);
    if (!sockets || !ends || this.holdsDirective(at, ends.list)) return undefined;
    const fields = { code: this.token(at + 1).text, ...(sockets.length > 0 && { sockets }) };
    if (calleeKind(this.token(at).text) === "verse")
      return { end: ends.end, statement: { type: "@verse-call", ...fields } };
    const children = this.between(ends.list, this.partners.get(ends.list) as number, depth + 1);
    return { end: ends.end, statement: { type: "@stanza-call", ...fields, children } };
  }

  /** A frame, if what begins at `at` has calls under it. Otherwise how far the plain text surely goes. */
  private frame(at: number, limit: number, depth: number): { end: number; statement?: Statement } {
    const { text, kind } = this.token(at);
    if (kind === "directive" || kind === "at") return { end: at + 1 };
    if (text === "case" || (kind === "name" && this.token(at + 1).text === ":")) {
      let colon = at + 1;
      while (colon < limit && this.token(colon).text !== ":") colon++;
      return { end: colon + 1 };
    }
    const controlled = this.bodyStart(at, limit);
    // Without a keyword, what comes before a block is a macro that stands for one.
    const body = controlled ?? this.nextStop(at, limit);
    const isBraced = this.token(body).text === "{";
    const end = controlled !== undefined || isBraced ? this.statementEnd(body, limit) : undefined;
    if (end === undefined) return { end: Math.max(at + 1, body) };
    if (!this.holdsCall(body, end)) return { end };
    const code = dedented(this.text.slice(this.token(at).start, this.token(body).start));
    const children = isBraced
      ? this.between(body, end - 1, depth + 1)
      : this.between(body - 1, end, depth + 1);
    return { end, statement: { type: "@code-frame", code, children } };
  }
}
