import { describe, type Reporter } from "../reporter";
import type { Macro, Token } from "../token";

/**
 * `macro` is what the assumed device would have. The flags say how much of that holds on every
 * device and under any build options. A name with no state is unknown in both respects.
 */
export interface MacroState {
  macro: Macro | undefined;
  knowsDefined: boolean;
  knowsValue: boolean;
}

export type MacroChanges = Map<string, MacroState>;

export class MacroTable {
  readonly states = new Map<string, MacroState>();
  /** For each open branch that stays in the output, the states that it has replaced. */
  private readonly journals: Map<string, MacroState | undefined>[] = [];

  /** Defines a macro, or with none undefines the name. */
  define(name: string, macro: Macro | undefined): void {
    this.set(name, { macro, knowsDefined: true, knowsValue: true });
  }

  beginBranch(): void {
    this.journals.push(new Map());
  }

  /** Undoes the branch's changes, and gives them. */
  endBranch(): MacroChanges {
    const changes: MacroChanges = new Map();
    for (const [name, before] of this.journals.pop() ?? []) {
      changes.set(name, this.states.get(name) as MacroState);
      if (before) this.states.set(name, before);
      else this.states.delete(name);
    }
    return changes;
  }

  /**
   * Applies what is known after a conditional that the driver will decide. `guard` is the name of an
   * `#ifndef`, which is certainly defined afterwards if its only branch defines it.
   */
  merge(branches: readonly MacroChanges[], live: MacroChanges | undefined, guard: string | undefined): void {
    for (const changes of branches) {
      for (const [name, state] of changes) {
        const macro = (live?.get(name) ?? this.states.get(name))?.macro;
        const knowsDefined =
          name === guard && branches.length === 1 && state.knowsDefined && !!state.macro && !!macro;
        this.set(name, { macro, knowsDefined, knowsValue: false });
      }
    }
  }

  private set(name: string, state: MacroState): void {
    const journal = this.journals.at(-1);
    if (journal && !journal.has(name)) journal.set(name, this.states.get(name));
    this.states.set(name, state);
  }
}

/** Reads what follows `#define`. */
export function parseMacro(name: Token, rest: Token[], reporter: Reporter): Macro | undefined {
  const macro: Macro = { name: name.text, variadic: false, body: rest };
  if (rest[0]?.text === "(" && rest[0].lead === "") {
    const parameters: string[] = [];
    let at = 1;
    while (rest[at]?.text !== ")" || rest[at - 1]?.text === ",") {
      const token = rest[at];
      if (token?.kind === "name") at++;
      macro.variadic = rest[at]?.text === "...";
      if (macro.variadic) at++;
      const separator = rest[at]?.text;
      const isNamed = token?.kind === "name" || macro.variadic;
      if (!token || !isNamed || (separator !== ")" && (separator !== "," || macro.variadic))) {
        const found = rest[at] ? `, not ${describe(rest[at] as Token)}` : "";
        const message = `expected a parameter list such as (a, b) for macro "${name.text}"${found}`;
        reporter.error("bad-macro", rest[at] ?? name, message);
        return undefined;
      }
      parameters.push(token.kind === "name" ? token.text : "__VA_ARGS__");
      if (separator === ",") at++;
    }
    macro.parameters = parameters;
    macro.body = rest.slice(at + 1);
  }
  const paste = [macro.body[0], macro.body.at(-1)].find((token) => token?.text === "##");
  if (paste) reporter.error("bad-macro", paste, `"##" needs something on each side, in macro "${name.text}"`);
  return paste ? undefined : macro;
}
