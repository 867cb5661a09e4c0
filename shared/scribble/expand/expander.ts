import type { Braces, Writer } from "../emit/writer";
import { LIMITS } from "../limits";
import { NO_JUMPS } from "../parse/parser";
import type {
  Call,
  Fragment,
  Jumps,
  Label,
  Mark,
  Parameter,
  Range,
  Reference,
  Split,
  Variable,
} from "../parse/syntax";
import type { Preprocessed } from "../preprocess/preprocess";
import { didYouMean, type Reporter } from "../reporter";
import { changesMacro, type Token } from "../token";
import { looksBuiltIn } from "../words";
import { Binder } from "./binder";
import { chainNotes, createFrame, type Frame } from "./frame";
import type { Binding, Namer } from "./namer";
import type { Resolver } from "./resolver";

/** Drivers refuse more than 256 nested braces, so calls deeper than this do without their own. */
const DEEPEST_BRACED_LEVEL = 100;

function join(outer: Jumps, inner: Jumps): Jumps {
  if (inner === NO_JUMPS || outer.canContinue) return outer;
  return inner;
}

/** Writes one poem's text, expanding its calls in place. */
export class Expander {
  /** Set while writing an argument that may use the names of the callee's earlier parameters. */
  parametersOf: { callee: Frame; before: number } | undefined;
  private jumps = NO_JUMPS;
  private depth = 0;

  constructor(
    private readonly source: Preprocessed,
    readonly resolver: Resolver,
    readonly namer: Namer,
    readonly writer: Writer,
    private readonly reporter: Reporter,
  ) {}

  lookUp(frame: Frame, reference: Reference): Binding | undefined {
    const found = this.resolver.resolve(frame, reference);
    if (found || !this.parametersOf) return found;
    const { callee, before } = this.parametersOf;
    const parameter = callee.definition.parameterNamed.get(reference.name);
    return parameter && parameter.index < before ? callee.variables[parameter.variable.slot] : undefined;
  }

  refuseUnknown(frame: Frame, { name, token, site }: Reference, reason = ""): void {
    if (reason === "" && this.isLeftToDriver(name)) return;
    // A vendor's macro is spelled LIKE_THIS, but not one that the program defines where it is of no use.
    const mayBeMacro =
      reason === "" && /^[A-Z][A-Z\d]*_[A-Z\d_]*$/.test(name) && !this.source.spellsMacro(name);
    const message = `"${name}" is not declared${mayBeMacro ? "; the driver will have to supply it" : reason}`;
    this.reporter[mayBeMacro ? "warn" : "error"]("undeclared-name", token, message, () => ({
      notes: chainNotes(frame.chain),
      hint: didYouMean(name, [...this.resolver.candidates(frame, site), ...this.source.macroNames]),
    }));
  }

  /** Writes a parameter's declaration. `at` is what initialises it, in the text of `frame`. */
  declareParameter(parameter: Parameter, callee: Frame, at: Token, frame: Frame): void {
    const { before, after } = (at.text === "{" && parameter.asArray) || parameter;
    this.writeInline({ tokens: before, from: 0, to: before.length }, callee);
    const last = before[before.length - 1] as Token;
    if (last.text !== "*" || last.expansion?.use.to === last.index + 1) this.writer.put(" ");
    this.writer.chain = frame.chain;
    this.writer.name(this.declare(parameter.variable, callee), at);
    if (after.length > 0) this.write({ tokens: after, from: 0, to: after.length }, callee);
  }

  /** Writes part of a statement, with no space before it. */
  writeInline(range: Range, frame: Frame): void {
    this.writer.joinNext();
    this.write(range, frame);
  }

  /** Writes the statements of a body or block at the writer's level. */
  writeFragment(fragment: Fragment, frame: Frame, at: Token): void {
    if (++this.depth > LIMITS.nesting) {
      this.reporter.limit("nesting", at, "calls and blocks nest more than # deep", {
        notes: chainNotes(frame.chain),
      });
    }
    // Labels are private to each run of a block, unless a `goto` is still waiting for one.
    for (const { slot } of fragment.labels) if (frame.labels?.[slot]?.placed) frame.labels[slot] = undefined;
    this.writer.breakNext();
    this.write(fragment, frame);
    this.writer.closingComments(fragment.tokens[fragment.to] as Token);
    this.depth--;
  }

  private write({ tokens, from, to }: Range, frame: Frame): void {
    const { writer, namer } = this;
    /** Where the scopes opened in this range end, as stream indices. */
    let scopeEnds: number[] | undefined;
    let macroEnd = -1;
    writer.chain = frame.chain;
    for (let i = from; i < to; i++) {
      const token = tokens[i] as Token;
      const { mark, expansion } = token;
      if (mark?.kind === "omit" || (token.kind === "directive" && changesMacro(token))) continue;
      writer.lead(token);
      if (expansion && macroEnd < 0 && writer.beginMacro(tokens, i, to)) macroEnd = expansion.use.to - 1;

      if (!mark) writer.token(token);
      else if (mark.kind === "call" || mark.kind === "split") {
        const outer = this.jumps;
        this.jumps = join(outer, mark.jumps);
        if (mark.kind === "call") this.expandCall(mark, frame);
        else this.runBlock(mark, frame);
        this.jumps = outer;
        writer.chain = frame.chain;
        i += mark.end - 1 - token.index;
      } else if (mark.kind === "scope") {
        scopeEnds ??= [];
        scopeEnds.push(mark.end - 1);
        namer.open();
        writer.token(token);
      } else this.writeMarked(token, mark, frame);

      const { index } = tokens[i] as Token;
      if (macroEnd >= 0 && index === macroEnd) {
        writer.endMacro();
        macroEnd = -1;
      }
      while (scopeEnds?.length && (scopeEnds[scopeEnds.length - 1] as number) <= index) {
        scopeEnds.pop();
        namer.close();
      }
    }
  }

  private writeMarked(token: Token, mark: Mark, frame: Frame): void {
    const { writer, namer } = this;
    switch (mark.kind) {
      case "reference": {
        const binding = this.lookUp(frame, mark);
        if (binding) {
          namer.use(binding);
          writer.name(binding, token);
          return;
        }
        if (!mark.lenient) this.refuseUnknown(frame, mark);
        // Once is enough, however often the text is expanded.
        mark.lenient = true;
        namer.useFileScope(mark.name);
        break;
      }
      case "variable":
        writer.name(this.declare(mark, frame), token);
        return;
      case "label":
      case "goto":
        writer.name(this.label(mark.label, frame, mark.kind === "label"), token);
        return;
      case "return":
        frame.exit ??= namer.label(`${frame.definition.name}_end`, true);
        writer.put("goto ", token);
        writer.name(frame.exit, token);
        return;
      case "external":
        namer.useFileScope(token.text);
        break;
      case "jump":
        if (token.text === "break" ? this.jumps.canBreak : this.jumps.canContinue) break;
        this.reporter.error(
          "stray-jump",
          token,
          `"${token.text}" is not inside a loop${token.text === "break" ? " or switch" : ""}`,
          () => ({
            notes: chainNotes(frame.chain),
          }),
        );
    }
    writer.token(token);
  }

  private isLeftToDriver(name: string): boolean {
    return looksBuiltIn(name) || this.source.mayExist(name) || this.resolver.isFunction(name);
  }

  private declare({ slot, name }: Variable, frame: Frame): Binding {
    // Each branch of a conditional may have its own declaration of one variable.
    const earlier = frame.variables[slot];
    if (earlier?.scope === this.namer.scope) return earlier;
    const binding = this.namer.declare(name);
    frame.variables[slot] = binding;
    return binding;
  }

  private label({ slot, name }: Label, frame: Frame, isPlaced: boolean): Binding {
    frame.labels ??= [];
    frame.labels[slot] ??= { binding: this.namer.label(name, false), placed: false };
    frame.labels[slot].placed ||= isPlaced;
    return frame.labels[slot].binding;
  }

  private expandCall(call: Call, caller: Frame): void {
    const { writer, namer } = this;
    const definition = call.callee;
    if (!definition) return;
    const frame = createFrame(definition, caller, call);
    const braces = writer.openBraces(call.token, definition);
    namer.open();
    new Binder(this, call, frame).bind();
    this.writeFragment(definition.body, frame, call.token);
    if (definition.implicitSplit) {
      writer.startLine();
      this.runBlock(definition.implicitSplit, frame);
    }
    writer.chain = caller.chain;
    if (frame.exit) {
      writer.startLine();
      writer.name(frame.exit, call.token);
      writer.put(":;", call.token);
    }
    const declared = namer.close();
    writer.closeBraces(braces, call.token);
    if (writer.level > DEEPEST_BRACED_LEVEL && call.direct)
      this.removeBraces(braces, declared, call.labelled);
  }

  private runBlock(split: Split, stanza: Frame): void {
    const { writer, namer } = this;
    const caller = stanza.caller as Frame;
    const block = stanza.chain?.call.block as Fragment;
    caller.lenders ??= [];
    caller.lenders[block.scope.blockDepth] = { frame: stanza, site: split.site };
    if (split.direct && !split.labelled && !block.scope.names) {
      const outer = writer.indentHere();
      this.writeFragment(block, caller, split.token);
      writer.restoreIndent(outer);
      return;
    }
    const braces = writer.openBraces(split.token);
    namer.open();
    this.writeFragment(block, caller, split.token);
    const declared = namer.close();
    writer.chain = stanza.chain;
    writer.closeBraces(braces, split.token);
    stanza.runs ??= [];
    stanza.runs[split.slot] = { declared, open: () => this.removeBraces(braces, declared, split.labelled) };
  }

  private removeBraces(braces: Braces, declared: Binding[], labelled: boolean): void {
    if (this.writer.removeBraces(braces, labelled)) for (const binding of declared) binding.leaks = true;
  }
}
