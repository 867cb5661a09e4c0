/**
 * A definition's text is printed in poems, at the end of the program, where macros may not be what
 * they were where it was written. This module finds where that matters.
 */
import { directiveWord, type Macro, spell, type Token } from "../token";
import { classify } from "../words";
import type { MovedCondition } from "./conditionals";
import type { MacroState } from "./macro-table";
import type { Stream } from "./stream";

/** Where a macro was first defined. */
export interface FirstDefinition {
  macro: Macro;
  /** A stream index. */
  index: number;
}

/** For each definition in order, the macros that it uses before any text has defined them. */
export type LateMacros = Map<string, MacroState>[];

function isDeclaredHere(all: Token[], index: number): boolean {
  const before = all[index - 1] as Token;
  if (before.kind === "at" || before.text === "." || before.text === "->") return true;
  if (before.text === "*") return classify(all[index - 2]?.text ?? "") === "type";
  return before.kind === "name" && (classify(before.text) ?? "type") === "type";
}

function isSameMacro(a: Macro | undefined, b: Macro | undefined): boolean {
  if (a === b || !a || !b) return a === b;
  return String(a.parameters) === String(b.parameters) && spell(a.body) === spell(b.body);
}

export function findLateMacros(
  { all, definitions }: Stream,
  conditions: readonly MovedCondition[],
  firsts: ReadonlyMap<string, FirstDefinition>,
  finalStates: ReadonlyMap<string, MacroState>,
): LateMacros | undefined {
  if (firsts.size === 0) return undefined;
  let nextCondition = 0;
  const late = definitions.map(({ from, to }) => {
    const found = new Map<string, MacroState>();
    const consider = (name: string): void => {
      const first = firsts.get(name);
      if (!first || first.index < to || found.has(name)) return;
      const final = finalStates.get(name);
      found.set(
        name,
        final?.macro === first.macro ? final : { macro: first.macro, knowsDefined: true, knowsValue: true },
      );
    };
    // A name that the definition itself declares is its own, whatever a later macro is called.
    const own: string[] = [];
    for (let i = from + 1; i < to; i++) {
      const { kind, text } = all[i] as Token;
      if (kind !== "name") continue;
      consider(text);
      if (found.has(text) && isDeclaredHere(all, i)) own.push(text);
    }
    for (; (conditions[nextCondition]?.index ?? to) < to; nextCondition++) {
      for (const name of conditions[nextCondition]?.consulted.keys() ?? []) consider(name);
    }
    for (const { macro } of found.values()) for (const token of macro?.body ?? []) consider(token.text);
    for (const name of own) found.delete(name);
    return found;
  });
  return late.some((found) => found.size > 0) ? late : undefined;
}

/**
 * Marks the macro uses and conditions in definitions that cannot be left to the driver, and gives
 * the macros that must be undefined before the poems because a plain name there is spelled like them.
 */
export function settleMacros(
  { all, definitions }: Stream,
  conditions: readonly MovedCondition[],
  finalStates: ReadonlyMap<string, MacroState>,
): string[] {
  if (finalStates.size === 0) return [];
  const undefine = new Set<string>();
  const expanded: Token[] = [];
  for (const { from, to } of definitions) {
    for (let i = from; i < to; i++) {
      const { kind, text, expansion } = all[i] as Token;
      if (expansion) expanded.push(all[i] as Token);
      const macro = kind === "name" && expansion?.standsFor !== "" ? finalStates.get(text)?.macro : undefined;
      if (macro && (!macro.parameters || all[i + 1]?.text === "(")) undefine.add(text);
    }
  }
  const hasChanged = (name: string, macro: Macro | undefined): boolean =>
    undefine.has(name) || !isSameMacro(finalStates.get(name)?.macro, macro);

  let lastUse: unknown;
  let isStale = false;
  for (const { expansion } of expanded) {
    if (!expansion) continue;
    const { use } = expansion;
    if (use !== lastUse) isStale = [...use.macros].some((macro) => hasChanged(macro.name, macro));
    lastUse = use;
    use.mustExpand ||= isStale;
    if (isStale && !expansion.argument) expansion.standsFor = undefined;
  }
  for (const { directive, consulted, holds } of conditions) {
    const isChanged = [...consulted].some(
      ([name, state]) => (state?.macro || state?.knowsDefined) && hasChanged(name, state.macro),
    );
    if (directive && isChanged)
      directive.text = `#${directiveWord(directive).replace(/n?def$/, "")} ${Number(holds)}`;
  }
  return [...undefine];
}
