import { evaluate } from "../constant-expression";
import type { Reporter } from "../reporter";
import { type Macro, spanOf, type Token } from "../token";
import { createUse, type MacroExpander } from "./macro-expander";
import type { MacroChanges, MacroState, MacroTable } from "./macro-table";
import type { Stream } from "./stream";

/** The outcome of one `#if` or `#elif` on the assumed device. */
interface Verdict {
  holds: boolean;
  /** Whether every device and every set of build options would agree. */
  certain: boolean;
  /** The names that it depends on, with their states at the time. */
  consulted: Map<string, MacroState | undefined>;
}

/** A condition inside a definition, whose text will move to the end of the program. */
export interface MovedCondition extends Verdict {
  /** Absent if the compiler decided it. */
  directive?: Token;
  /** The stream index at which it was written. */
  index: number;
}

interface OpenConditional {
  mustDecide: boolean;
  /** Whether an earlier branch has been left for the driver, so that all later ones are too. */
  kept: boolean;
  /** Whether the assumed device has chosen a branch yet. */
  taken: boolean;
  isLive: boolean;
  branches: MacroChanges[];
  live?: MacroChanges;
  guard?: string;
}

export interface ConditionalHost {
  readonly stream: Stream;
  readonly macros: MacroTable;
  readonly expander: MacroExpander;
  readonly reporter: Reporter;
  readonly predefined: ReadonlyMap<string, bigint>;
  macroState(name: string): MacroState | undefined;
  canInclude(path: Token): boolean;
  keepDirective(line: Token[]): Token;
}

/**
 * Decides conditionals, or leaves them for the driver when they depend on the device. In one that
 * is left, the branch that the assumed device takes is *live* and the others are *dormant*.
 */
export class Conditionals {
  readonly moved: MovedCondition[] = [];
  /** Names that conditions asked about without an answer: the author expects something to define them. */
  readonly unknownNames = new Set<string>();
  private readonly open: OpenConditional[] = [];
  private keptCount = 0;

  constructor(private readonly host: ConditionalHost) {}

  /** Whether the text being read is compiled on every device. */
  get isCertain(): boolean {
    return this.keptCount === 0;
  }

  /** Whether the innermost conditional leaves no trace in the output, whatever its later branches hold. */
  get isDeciding(): boolean {
    return this.open.at(-1)?.mustDecide ?? false;
  }

  /** Starts a conditional; `branch` must be called for its first line too. */
  begin(mustDecide: boolean): void {
    this.open.push({ mustDecide, kept: false, taken: false, isLive: false, branches: [] });
  }

  /** Enters the branch that `line` starts. False if its text is to be skipped. */
  branch(line: Token[]): boolean {
    const { stream, macros, reporter } = this.host;
    const conditional = this.open.at(-1) as OpenConditional;
    this.leaveBranch(conditional, line);
    if (conditional.taken && !conditional.kept) return false;
    const word = (line[1] as Token).text;
    const verdict = this.judge(word, line, conditional);
    const moved: MovedCondition = { ...verdict, index: stream.all.length };
    if (stream.inDefinition) this.moved.push(moved);
    conditional.isLive = verdict.holds && !conditional.taken;
    conditional.taken ||= verdict.holds;
    if (!conditional.kept && (verdict.certain || conditional.mustDecide)) {
      if (word.startsWith("if")) stream.keepComments(line[0] as Token);
      return verdict.holds;
    }

    moved.directive = this.host.keepDirective(line);
    if (!conditional.kept) {
      this.keptCount++;
      conditional.kept = true;
      if (word === "ifndef") conditional.guard = line[2]?.text;
      if (word.startsWith("el")) {
        moved.directive.text = moved.directive.text.replace(word, word.slice(2));
        moved.directive.lead = "\n";
      }
    }
    macros.beginBranch();
    if (!conditional.isLive) stream.beginDormant();
    reporter.muted = stream.isDormant;
    return true;
  }

  end(line: Token[]): void {
    const conditional = this.open.pop() as OpenConditional;
    this.leaveBranch(conditional, line);
    if (!conditional.kept) return;
    this.keptCount--;
    this.host.macros.merge(conditional.branches, conditional.live, conditional.guard);
    this.host.keepDirective(line);
  }

  private leaveBranch(conditional: OpenConditional, line: Token[]): void {
    const { stream, macros, reporter, expander } = this.host;
    if (!conditional.kept) {
      if (conditional.isLive) stream.keepComments(line[0] as Token);
      conditional.isLive = false;
      return;
    }
    const changes = macros.endBranch();
    expander.spend(changes.size, line[1] as Token);
    conditional.branches.push(changes);
    if (conditional.isLive) conditional.live = changes;
    else stream.endDormant(line[0] as Token);
    reporter.muted = stream.isDormant;
  }

  private judge(word: string, line: Token[], { mustDecide, kept }: OpenConditional): Verdict {
    const verdict: Verdict = { holds: word === "else", certain: true, consulted: new Map() };
    if (word === "else") return verdict;
    const { reporter } = this.host;
    if (word.endsWith("def")) {
      const name = line[2];
      if (name?.kind === "name") verdict.holds = this.isDefined(name.text, verdict) !== word.endsWith("ndef");
      else reporter.error("bad-condition", name ?? (line[1] as Token), `#${word} needs a macro's name`);
      return verdict;
    }
    const value = this.evaluate(line, verdict);
    verdict.holds = value !== undefined && value !== 0n;
    if (value === undefined && !kept && (verdict.certain || mustDecide)) {
      const span = spanOf(line[2] ?? (line[1] as Token), line.at(-1) as Token);
      reporter.error("bad-condition", span, `the condition of #${word} is not an integer expression`);
    }
    return verdict;
  }

  private consult(name: string, verdict: Verdict, needs: "knowsDefined" | "knowsValue"): Macro | undefined {
    const state = this.host.macroState(name);
    verdict.consulted.set(name, state);
    if (!state?.[needs]) {
      verdict.certain = false;
      this.unknownNames.add(name);
    }
    return state?.macro;
  }

  private isDefined(name: string, verdict: Verdict): boolean {
    return !!this.consult(name, verdict, "knowsDefined") || this.deviceValue(name) !== undefined;
  }

  private deviceValue(name: string): bigint | undefined {
    return this.host.macroState(name)?.knowsDefined ? undefined : this.host.predefined.get(name);
  }

  private evaluate(line: Token[], verdict: Verdict): bigint | undefined {
    const use = createUse(line[2] ?? (line[1] as Token));
    const tokens = this.host.expander.expand(line.slice(2), use, "condition").map((piece) => piece.token);
    for (const macro of use.macros) this.consult(macro.name, verdict, "knowsValue");
    const words: Pick<Token, "kind" | "text">[] = [];
    for (let i = 0; i < tokens.length; i++) {
      const token = tokens[i] as Token;
      const isCall = token.kind === "name" && tokens[i + 1]?.text === "(";
      if (!isCall && token.text !== "defined") {
        words.push(token);
        if (token.kind === "name") this.consult(token.text, verdict, "knowsValue");
        continue;
      }
      const operand = tokens[i + (isCall ? 2 : 1)];
      if (!operand) return undefined;
      let holds = false;
      if (token.text === "defined") holds = this.isDefined(operand.text, verdict);
      else if (token.text === "__has_include" && operand.kind === "string")
        holds = this.host.canInclude(operand);
      // Only the driver can answer the likes of `__has_builtin(x)`.
      else verdict.certain = false;
      words.push({ kind: "number", text: holds ? "1" : "0" });
      i++;
      for (let depth = isCall ? 1 : 0; depth > 0;) {
        const text = tokens[++i]?.text;
        if (text === undefined) return undefined;
        depth += text === "(" ? 1 : text === ")" ? -1 : 0;
      }
    }
    return evaluate(words, (name) => (name === "true" ? 1n : (this.deviceValue(name) ?? 0n)));
  }
}
