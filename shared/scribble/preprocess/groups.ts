import { LIMITS } from "../limits";
import type { Reporter } from "../reporter";
import { directiveEnd, isDirectiveStart, type Token } from "../token";
import { isConstruct } from "../words";

/** One branch of a conditional, found without evaluating anything. */
export interface Branch {
  /** The index of the `#` that ends it, or of the file's end. */
  next: number;
  group: Group;
}

/** What a whole `#if` … `#endif` holds, at any depth. */
export interface Group {
  from: number;
  to: number;
  /** Definitions, calls, splits, includes or extension blocks: things that only this compiler can act on. */
  hasConstructs: boolean;
  hasMacros: boolean;
  hasCode: boolean;
}

export function opensConditional(word: string): boolean {
  return word === "if" || word === "ifdef" || word === "ifndef";
}

export function continuesConditional(word: string): boolean {
  return word === "else" || word === "elif" || word === "elifdef" || word === "elifndef";
}

function shapesExtension(line: Token[]): boolean {
  return line[3]?.text === "EXTENSION" && /^(register|begin|end)$/.test(line[6]?.text ?? "");
}

/** Pairs up a file's conditionals, giving each branch by the index of its `#`, and notes what it defines. */
export function findBranches(
  tokens: Token[],
  macroNames: Set<string>,
  reporter: Reporter,
): Map<number, Branch> {
  const branches = new Map<number, Branch>();
  const open: (Branch & { afterElse: boolean })[] = [];
  let group: Group | undefined;
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i] as Token;
    if (!isDirectiveStart(token)) {
      if (!group) continue;
      group.hasCode = true;
      group.hasConstructs ||= isConstruct(token.text);
      continue;
    }
    const from = i;
    i = directiveEnd(tokens, from) - 1;
    const line = tokens.slice(from, i + 1);
    const word = line[1]?.text ?? "";
    if (word === "define" && line[2]) macroNames.add(line[2].text);
    if (opensConditional(word)) {
      group = { from, to: from, hasConstructs: false, hasMacros: false, hasCode: false };
      if (open.length >= LIMITS.nesting)
        reporter.limit("nesting", token, "conditionals nest more than # deep");
    } else if (word === "endif" || continuesConditional(word)) {
      const ended = open.pop();
      if (!ended) reporter.fatal("stray-directive", token, `#${word} has no #if`);
      if (ended.afterElse && word !== "endif")
        reporter.fatal("stray-directive", token, `#${word} follows #else`);
      ended.next = ended.group.to = from;
      if (word === "endif") {
        group = open.at(-1)?.group;
        if (!group) continue;
        group.hasConstructs ||= ended.group.hasConstructs;
        group.hasMacros ||= ended.group.hasMacros;
        group.hasCode ||= ended.group.hasCode;
        continue;
      }
    } else {
      if (!group) continue;
      group.hasMacros ||= word === "define" || word === "undef";
      group.hasConstructs ||=
        word === "include" || shapesExtension(line) || line.some(({ text }) => isConstruct(text));
      continue;
    }
    const branch = { next: from, group: group as Group, afterElse: word === "else" };
    branches.set(from, branch);
    open.push(branch);
  }
  if (group) {
    const word = tokens[group.from + 1] as Token;
    reporter.fatal("unclosed-conditional", word, `#${word.text} has no #endif`);
  }
  return branches;
}
