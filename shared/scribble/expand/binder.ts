import type { Argument, Call, Parameter, Reference } from "../parse/syntax";
import type { Token } from "../token";
import type { Expander } from "./expander";
import type { Frame } from "./frame";
import { type Binding, fileScopeBinding } from "./namer";

const MAX_ARGUMENTS_SEARCHED = 64;

/** Whether an argument uses the name of an earlier parameter that means nothing to the caller. */
function needsParameters(
  expander: Expander,
  callee: Frame,
  parameter: Parameter,
  { tokens, from, to }: Argument,
): boolean {
  for (let i = from; i < to; i++) {
    const { mark } = tokens[i] as Token;
    if (mark?.kind !== "reference") continue;
    const named = callee.definition.parameterNamed.get(mark.name);
    if (named && named.index < parameter.index && !expander.resolver.resolve(callee.caller as Frame, mark))
      return true;
  }
  return false;
}

/** Whether evaluating the argument could read or write `name`, directly or otherwise. */
function mayTouch({ tokens, from, to }: Argument, name: string): boolean {
  for (let i = from; i < to; i++) {
    const { text, mark } = tokens[i] as Token;
    if (mark?.kind === "external" || text === name || text === "*" || text === "[" || text === "->")
      return true;
  }
  return false;
}

/** The one name that an argument is, inside any parentheses. */
function soleName({ tokens, from, to }: Argument): Reference | undefined {
  const words = tokens.slice(from, to).filter(({ text }) => text !== "(" && text !== ")" && text !== "");
  return words.length === 1 && words[0]?.mark?.kind === "reference" ? words[0].mark : undefined;
}

/** Gives the parameters of one call their variables, writing the declarations that this takes. */
export class Binder {
  private readonly caller: Frame;

  constructor(
    private readonly expander: Expander,
    private readonly call: Call,
    private readonly callee: Frame,
  ) {
    this.caller = callee.caller as Frame;
  }

  bind(): void {
    const { expander, callee, caller } = this;
    const written = this.call.arguments;
    let deferred: Map<Parameter, Argument> | undefined;
    let pending: [Binding, Binding, Token][] | undefined;
    for (let i = 0; i < written.length; i++) {
      const { parameter, value } = written[i] as Call["arguments"][number];
      if (value.bare?.name === parameter.name) this.alias(parameter, value.token);
      else if (parameter.index > 0 && needsParameters(expander, callee, parameter, value)) {
        deferred ??= new Map();
        deferred.set(parameter, value);
      } else if (parameter.before.length > 0 || !this.isSeenLater(parameter, i))
        this.give(parameter, value, caller);
      else {
        pending ??= [];
        pending.push([this.alias(parameter, value.token), this.holdBack(parameter, value), value.token]);
      }
    }
    for (const [variable, temporary, at] of pending ?? []) {
      this.beginAssignment(variable, at);
      expander.writer.name(temporary, at);
      expander.writer.put(";", at);
    }

    for (const parameter of callee.definition.parameters) {
      if (callee.variables[parameter.variable.slot]) continue;
      const value = deferred?.get(parameter);
      const { fallback } = parameter;
      if (value) {
        const outer = expander.parametersOf;
        expander.parametersOf = { callee, before: parameter.index };
        this.give(parameter, value, caller);
        expander.parametersOf = outer;
      } else if (fallback && fallback.bare?.name !== parameter.name) this.give(parameter, fallback, callee);
      else this.alias(parameter, this.call.token);
    }
  }

  /** Makes the parameter stand for the variable of its name at the call. */
  private alias(parameter: Parameter, token: Token): Binding {
    const { name } = parameter;
    const reference: Reference = {
      kind: "reference",
      name,
      token,
      site: this.call.site,
      lenient: false,
      dormant: false,
    };
    let binding = this.expander.resolver.resolve(this.caller, reference);
    if (!binding) {
      const { kind, name: callee } = this.callee.definition;
      const reason = token.text === name ? "" : `, but ${kind} "${callee}" takes it by name`;
      this.expander.refuseUnknown(this.caller, reference, reason);
      binding = fileScopeBinding(name);
    }
    this.callee.variables[parameter.variable.slot] = binding;
    return binding;
  }

  /** Whether a later argument could tell that this untyped parameter's variable had been assigned. */
  private isSeenLater({ name }: Parameter, position: number): boolean {
    const written = this.call.arguments;
    const isCrowded = written.length - position > MAX_ARGUMENTS_SEARCHED;
    return isCrowded || written.slice(position + 1).some(({ value }) => mayTouch(value, name));
  }

  /** Evaluates the argument of an untyped parameter into a temporary. */
  private holdBack(parameter: Parameter, value: Argument): Binding {
    const { writer, namer } = this.expander;
    const variable = this.callee.variables[parameter.variable.slot] as Binding;
    const temporary = namer.temporary(parameter.name);
    writer.startLine();
    writer.put("__typeof__(", value.token);
    namer.use(variable);
    writer.name(variable, value.token);
    writer.put(") ", value.token);
    writer.name(temporary, value.token);
    writer.put(" = ", value.token);
    this.finish(value, this.caller);
    return temporary;
  }

  private beginAssignment(variable: Binding, at: Token): void {
    const { writer, namer } = this.expander;
    writer.startLine();
    namer.use(variable);
    writer.name(variable, at);
    writer.put(" = ", at);
  }

  private finish(value: Argument, frame: Frame): void {
    this.expander.writeInline(value, frame);
    this.expander.writer.put(";", value.token);
  }

  /** Copies or assigns `value`, which is text of `frame`. */
  private give(parameter: Parameter, value: Argument, frame: Frame): void {
    const { expander, callee } = this;
    const { writer } = expander;
    writer.chain = frame.chain;
    if (parameter.before.length === 0) {
      this.beginAssignment(
        this.alias(parameter, frame === callee ? this.call.token : value.token),
        value.token,
      );
      this.finish(value, frame);
      return;
    }
    // OpenCL has no image variables. Neither images nor samplers can change, so a second name is as good as a copy.
    const isOpaque = parameter.type.kind === "image" || parameter.type.kind === "sampler";
    const name = isOpaque ? soleName(value) : undefined;
    const same = name && expander.lookUp(frame, name);
    if (same) {
      callee.variables[parameter.variable.slot] = same;
      return;
    }
    writer.startLine();
    expander.declareParameter(parameter, callee, value.token, frame);
    writer.put(" = ", value.token);
    this.finish(value, frame);
  }
}
