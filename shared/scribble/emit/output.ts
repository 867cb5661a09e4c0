import type { CallChain } from "../expand/frame";
import type { Binding, Namer } from "../expand/namer";
import type { MacroUse, Token } from "../token";

/** A macro use written both ways, until it is known whether any name in it changes. */
interface MacroChoice {
  use: MacroUse;
  /** Indices of parts: the expansion, then the use as written. */
  expanded: number;
  written: number;
  end: number;
}

/** The use that begins at `tokens[at]`, if it ends before `to` and the driver may expand it. */
export function intactUse(tokens: readonly Token[], at: number, to: number): MacroUse | undefined {
  const { expansion, index } = tokens[at] as Token;
  const use = expansion?.use;
  if (!use || use.from !== index || use.mustExpand) return undefined;
  const last = at + use.to - use.from - 1;
  return last < to && tokens[last]?.index === use.to - 1 ? use : undefined;
}

/** The program's text in parts, each with the token and the calls that it came from. */
export class Output {
  readonly parts: (string | Binding)[] = [];
  readonly origins: (Token | undefined)[] = [];
  /** The parts at which the chain of calls changes, and what to. */
  readonly chainStarts: number[] = [];
  readonly chains: (CallChain | undefined)[] = [];
  /** The calls that lead to the text being written. */
  chain: CallChain | undefined;
  /** The length of the text whose names are settled. */
  settledLength = 0;
  private lastChain: CallChain | undefined;
  private choices: MacroChoice[] = [];
  private openUse: { use: MacroUse; expanded: number } | undefined;
  private lastName = -1;
  private settled = 0;

  put(part: string | Binding, origin?: Token): void {
    if (origin && this.chain !== this.lastChain) {
      this.lastChain = this.chain;
      this.chainStarts.push(this.parts.length);
      this.chains.push(this.chain);
    }
    this.parts.push(part);
    this.origins.push(origin);
  }

  name(binding: Binding, origin: Token): void {
    this.lastName = this.parts.length;
    this.put(binding, origin);
  }

  /** Writes a macro use as its author did, without the space before it. */
  writtenUse({ written }: MacroUse): void {
    for (let i = 0; i < written.length; i++) {
      const token = written[i] as Token;
      if (i > 0 && token.lead) this.put(token.lead);
      this.put(token.text, token);
    }
  }

  /** If a use that can stay unexpanded begins at `tokens[at]`, notes that its expansion follows. */
  beginMacro(tokens: readonly Token[], at: number, to: number): boolean {
    const use = intactUse(tokens, at, to);
    if (use) this.openUse = { use, expanded: this.parts.length };
    return use !== undefined;
  }

  endMacro(): void {
    const { use, expanded } = this.openUse as { use: MacroUse; expanded: number };
    const hasNames = this.lastName >= expanded;
    if (!hasNames) {
      this.parts.length = this.origins.length = expanded;
      const last = this.chainStarts.length - 1;
      if ((this.chainStarts[last] ?? 0) > expanded) this.chainStarts[last] = expanded;
    }
    const written = this.parts.length;
    this.writtenUse(use);
    if (hasNames) this.choices.push({ use, expanded, written, end: this.parts.length });
  }

  /** Turns the bindings written since the last call into their final names. */
  settleNames(namer: Namer): void {
    const { parts, origins } = this;
    for (const choice of this.choices) {
      const isKept = this.renameWrittenUse(choice, namer);
      const [from, to] = isKept ? [choice.expanded, choice.written] : [choice.written, choice.end];
      parts.fill("", from, to);
    }
    this.choices = [];
    let length = 0;
    for (let i = this.settled; i < parts.length; i++) {
      const part = parts[i] as string | Binding;
      const text = typeof part === "string" ? part : (origins[i]?.expansion?.standsFor ?? namer.nameOf(part));
      parts[i] = text;
      length += text.length;
    }
    this.settledLength += length;
    this.settled = parts.length;
  }

  /** Renames the arguments in the written form. False if only the expansion can carry the new names. */
  private renameWrittenUse({ use, expanded, written, end }: MacroChoice, namer: Namer): boolean {
    const { parts, origins } = this;
    const names = new Map<Token, string>();
    for (let i = expanded; i < written; i++) {
      const part = parts[i] as string | Binding;
      const token = origins[i];
      if (token?.kind !== "name") continue;
      const name = typeof part === "string" ? token.text : namer.nameOf(part);
      const argument = token.expansion?.argument;
      if (name !== token.text && (!argument || use.spelled?.has(argument))) return false;
      if (!argument) continue;
      if ((names.get(argument) ?? name) !== name) return false;
      names.set(argument, name);
    }
    for (let i = written; i < end; i++) parts[i] = names.get(origins[i] as Token) ?? (parts[i] as string);
    return true;
  }
}
