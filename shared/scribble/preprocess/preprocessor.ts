import { lex } from "../lexer";
import { LIMITS } from "../limits";
import { didYouMean, Reporter } from "../reporter";
import { directiveEnd, isDirectiveStart, type Macro, spanOf, spell, type Token, tokenAt } from "../token";
import type { CompileOptions, SourceFile } from "../types";
import { isConstruct } from "../words";
import { type ConditionalHost, Conditionals } from "./conditionals";
import { PLAIN_TARGET, predefinedMacros } from "./device";
import { type ExtensionHost, Extensions } from "./extensions";
import { type Cursor, Files } from "./files";
import { type Branch, continuesConditional, type Group, opensConditional } from "./groups";
import { createUse, type Feed, isDynamicMacro, MacroExpander } from "./macro-expander";
import { type MacroState, MacroTable, parseMacro } from "./macro-table";
import type { FirstDefinition, LateMacros } from "./moved-text";
import { Stream } from "./stream";

const DIRECTIVES =
  "#define #undef #include #if #ifdef #ifndef #elif #else #endif #pragma #error #warning".split(" ");

/** One pass over a program's files, carrying out directives and expanding macros into a stream. */
export class Preprocessor implements ConditionalHost, ExtensionHost, Feed {
  readonly stream: Stream;
  readonly macros = new MacroTable();
  readonly expander: MacroExpander;
  readonly predefined: Map<string, bigint>;
  readonly conditionals = new Conditionals(this);
  readonly extensions: Extensions;
  readonly files: Files;
  readonly firstDefinitions = new Map<string, FirstDefinition>();
  /** Macros that produce definitions, calls or splits. */
  private readonly constructMacros = new Set<string>();
  private cursor!: Cursor;
  private inArguments = false;
  private tokensVisited = 0;
  private isIncomplete = false;

  constructor(
    options: CompileOptions,
    readonly reporter: Reporter,
    private readonly lateMacros?: LateMacros,
  ) {
    this.stream = new Stream(reporter, (text) => this.pragmaOperator(text));
    this.expander = new MacroExpander((name) => this.macroState(name), reporter);
    this.predefined = predefinedMacros(options.target ?? PLAIN_TARGET);
    this.extensions = new Extensions(this, options.target);
    this.files = new Files(options, reporter);
  }

  /** False if a file is missing, after which other errors would only be its echoes. */
  run(entry: SourceFile): boolean {
    const { stack } = this.files;
    this.files.enter(entry, true, { file: entry, start: 0, end: 0 });
    const end = stack[0]?.file.tokens.at(-1) as Token;
    for (let cursor = stack[0]; cursor; cursor = stack[stack.length - 1]) {
      this.cursor = cursor;
      const token = cursor.file.tokens[cursor.at] as Token;
      if (isDirectiveStart(token)) {
        this.directive();
        continue;
      }
      cursor.at++;
      if (token.kind === "end") {
        this.stream.keepComments(token);
        stack.pop();
      } else if (this.extensions.dropping) this.visit(1, token);
      else if (token.kind === "name") this.name(token);
      else if (token.kind === "at" && token.text === "@include") this.includeScribble(token);
      else this.stream.push(token);
    }
    this.stream.finish(end);
    this.extensions.finish();
    return !this.isIncomplete;
  }

  macroState(name: string): MacroState | undefined {
    const state = this.macros.states.get(name);
    if (state?.macro || !this.lateMacros || !this.stream.inDefinition) return state;
    return this.lateMacros[this.stream.definitions.length - 1]?.get(name) ?? state;
  }

  canInclude(path: Token): boolean {
    return this.files.find(path.text.slice(1, -1), this.cursor.file.source) !== undefined;
  }

  keepDirective(line: Token[]): Token {
    const first = line[0] as Token;
    const span = spanOf(first, line.at(-1) as Token);
    const text = first.file.text.slice(span.start, span.end).replace(/\r\n?/g, "\n");
    return this.stream.print(tokenAt(span, "directive", text, first.lead));
  }

  setExtensionMacro(name: Token, defined: boolean): void {
    const macro = { name: name.text, variadic: false, body: [tokenAt(name, "number", "1")] };
    this.define(name.text, defined ? macro : undefined);
    this.stream.print(
      tokenAt(name, "directive", defined ? `#define ${name.text} 1` : `#undef ${name.text}`, "\n"),
    );
  }

  opensArguments(): boolean {
    return this.cursor.file.tokens[this.cursor.at]?.text === "(";
  }

  take(): Token | undefined {
    const { cursor } = this;
    const { tokens } = cursor.file;
    while (isDirectiveStart(tokens[cursor.at] as Token)) {
      if (!this.followInArguments()) return undefined;
    }
    const token = tokens[cursor.at] as Token;
    if (token.kind === "end") return undefined;
    cursor.at++;
    return token;
  }

  /** Conditionals wholly inside a macro's arguments are decided, as clang does; other directives end them. */
  private followInArguments(): boolean {
    const word = this.cursor.file.tokens[this.cursor.at + 1]?.text ?? "";
    const isPart = word === "endif" || continuesConditional(word);
    if (!opensConditional(word) && !(isPart && this.conditionals.isDeciding)) return false;
    const printed = this.stream.all.length;
    this.inArguments = true;
    this.directive();
    this.inArguments = false;
    this.stream.all.length = printed;
    return true;
  }

  private visit(tokens: number, at: Token): void {
    this.tokensVisited += tokens;
    if (this.tokensVisited > LIMITS.sourceTokens) {
      this.reporter.limit("sourceTokens", at, "the preprocessor would have to read more than # tokens");
    }
  }

  private name(token: Token): void {
    const { stream } = this;
    const macro = this.macroState(token.text)?.macro;
    const isUse = macro ? !macro.parameters || this.opensArguments() : isDynamicMacro(token.text);
    // Dormant plain C is only printed, so there is nothing to learn from expanding it.
    if (!isUse || (stream.isDormant && !stream.inDefinition)) {
      stream.push(token);
      return;
    }
    const use = createUse(token);
    stream.pushExpansion(use, this.expander.expand([token], use, this));
  }

  private directive(): void {
    const { cursor, stream } = this;
    const from = cursor.at;
    cursor.at = directiveEnd(cursor.file.tokens, from);
    const line = cursor.file.tokens.slice(from, cursor.at);
    const [hash, keyword] = line as [Token, Token | undefined];
    const word = keyword?.text ?? "";
    this.visit(line.length, hash);

    if (opensConditional(word) || continuesConditional(word)) {
      const { next, group } = cursor.file.branches.get(from) as Branch;
      if (opensConditional(word)) this.conditionals.begin(this.mustDecide(group));
      if (!this.conditionals.branch(line)) cursor.at = next;
    } else if (word === "endif") this.conditionals.end(line);
    else if (word === "pragma") this.pragma(line);
    else if (this.extensions.dropping) return;
    else if (word === "define" || word === "undef") this.defineOrUndefine(line);
    else if (word === "include") this.includeHeader(line);
    // Line markers would make the driver's messages point away from the text it was given.
    else if (!keyword || word === "line" || keyword.kind === "number") stream.keepComments(hash);
    else if (!this.conditionals.isCertain) this.keepDirective(line);
    else if (word === "error" || word === "warning") {
      this.reporter[word === "error" ? "error" : "warn"](
        `${word}-directive`,
        keyword,
        spell(line.slice(2)) || `#${word}`,
      );
    } else {
      const hint = didYouMean(`#${word}`, DIRECTIVES);
      this.reporter.error("unknown-directive", keyword, `there is no directive "#${word}"`, { hint });
    }
  }

  private mustDecide(group: Group): boolean {
    const { stream } = this;
    if (group.hasConstructs || stream.inList || this.inArguments || this.extensions.dropping) return true;
    // Macros stay where a definition is written while its code moves, so one conditional cannot hold both.
    if (stream.inDefinition && group.hasMacros && group.hasCode) return true;
    if (this.constructMacros.size === 0) return false;
    const inside = this.cursor.file.tokens.slice(this.cursor.at, group.to);
    this.visit(inside.length >> 4, this.cursor.file.tokens[group.from] as Token);
    return inside.some((token) => this.constructMacros.has(token.text));
  }

  private define(name: string, macro: Macro | undefined): void {
    this.macros.define(name, macro);
    if (!macro || this.stream.isDormant || this.firstDefinitions.has(name)) return;
    this.firstDefinitions.set(name, { macro, index: this.stream.all.length });
  }

  private defineOrUndefine(line: Token[]): void {
    const [, keyword, name] = line as [Token, Token, Token | undefined];
    if (name?.kind !== "name") {
      this.reporter.error("bad-macro", name ?? keyword, `#${keyword.text} needs a macro's name`);
      return;
    }
    const macro = keyword.text === "define" ? parseMacro(name, line.slice(3), this.reporter) : undefined;
    this.define(name.text, macro);
    if (macro?.body.some(({ text }) => isConstruct(text) || this.constructMacros.has(text))) {
      this.constructMacros.add(name.text);
    }
    // The driver needs no more of such a macro than that it exists.
    const isScribble = macro?.body.some(({ text }) => isConstruct(text));
    this.keepDirective(isScribble ? line.slice(0, 3) : line);
  }

  private pragma(line: Token[]): void {
    const wasDropping = this.extensions.dropping !== undefined;
    const index = this.stream.all.length;
    if (wasDropping) this.extensions.carryOut(line.slice(2));
    else if (line[2]?.text === "once") {
      this.cursor.file.once = true;
      this.stream.keepComments(line[0] as Token);
    } else {
      this.stream.keepComments(line[0] as Token);
      if (this.extensions.carryOut(line.slice(2))) return;
      this.stream.all.length = index;
      const directive = this.keepDirective(line);
      directive.text = directive.text.replace(/^(#\s*pragma\s+)OpenCL\b/, "$1OPENCL");
    }
  }

  private pragmaOperator(literal: Token): boolean {
    if (!literal.text.includes("EXTENSION")) return false;
    const words = lex({ path: "", text: literal.text.slice(1, -1) }, new Reporter()).slice(0, -1);
    return this.extensions.carryOut(words.map(({ kind, text }) => tokenAt(literal, kind, text)));
  }

  private expandOperands(operands: Token[]): Token[] {
    const first = operands[0];
    if (first?.kind !== "name") return operands;
    return this.expander.expand(operands, createUse(first), "directive").map((piece) => piece.token);
  }

  private includeHeader(line: Token[]): void {
    const operands = this.expandOperands(line.slice(2));
    const at = line[2] ?? (line[1] as Token);
    const [, system] = /^<(.+)>$/.exec(operands.map((token) => token.text).join("")) ?? [];
    if (system !== undefined && !this.files.find(system, this.cursor.file.source)) {
      // Only the driver knows its own headers.
      this.keepDirective(line);
      return;
    }
    this.stream.keepComments(line[0] as Token);
    this.include("#include", system ?? this.pathOf(operands[0]), at);
  }

  private includeScribble(keyword: Token): void {
    const { cursor, stream } = this;
    const operand = cursor.file.tokens[cursor.at] as Token;
    const path = this.pathOf(this.expandOperands([operand])[0]);
    if (path !== undefined) cursor.at += cursor.file.tokens[cursor.at + 1]?.text === ";" ? 2 : 1;
    stream.keepComments(keyword);
    if (stream.atFileScope) this.include("@include", path, path === undefined ? keyword : operand);
    else {
      const message = `@include${path === undefined ? "" : ` "${path}"`} must stand at file scope`;
      this.reporter.error("misplaced-include", keyword, message, { hint: "Move it above the definition." });
    }
  }

  private pathOf(operand: Token | undefined): string | undefined {
    return operand?.kind === "string" ? operand.text.slice(1, -1) : undefined;
  }

  private include(keyword: string, path: string | undefined, at: Token): void {
    const source = path === undefined ? undefined : this.files.find(path, this.cursor.file.source);
    if (source) {
      this.files.enter(source, keyword === "@include", at);
      return;
    }
    this.isIncomplete = true;
    if (path === undefined)
      this.reporter.error("bad-include", at, `${keyword} needs a path in double quotes`);
    else {
      const hint = path.startsWith("QB/")
        ? "It is neither in the standard library nor in your scribbles folder."
        : "Paths start from the folder of the file that holds the include.";
      this.reporter.error("missing-include", at, `cannot find "${path}"`, { hint });
    }
  }
}
