import { LIMITS } from "../limits";
import type { Call, Definition, Fragment, Range } from "../parse/syntax";
import { note, type Reporter } from "../reporter";
import type { Token } from "../token";

/** What a body or block expands to, leaving out the block that its own splits will run. */
interface Cost {
  calls: number;
  tokens: number;
  /** How many copies of that block it makes. */
  splits: number;
}

const CHARACTERS_PER_TOKEN = 16;
/** What a call adds to the output besides its arguments and body. */
const TOKENS_PER_CALL = 4;

function weigh({ tokens, from, to }: Range): number {
  let weight = 0;
  for (let i = from; i < to; i++) {
    const { text, lead, expansion, index } = tokens[i] as Token;
    weight += 1 + (text.length + lead.length) / CHARACTERS_PER_TOKEN;
    if (expansion?.use.from === index)
      for (const token of expansion.use.written) weight += 1 + token.lead.length / CHARACTERS_PER_TOKEN;
  }
  return weight;
}

function callsIn(fragment: Fragment, into: Call[] = []): Call[] {
  for (const call of fragment.calls) {
    into.push(call);
    if (call.block) callsIn(call.block, into);
  }
  return into;
}

/** Finds recursion, and refuses expansions that are too large, before any is begun. */
class CallGraph {
  private readonly costs = new Map<Definition, Cost>();

  constructor(private readonly reporter: Reporter) {}

  /** Walks depth first without recursing, as chains of calls may be long. */
  visit(root: Definition): Cost {
    const path = new Map<Definition, number>();
    const stack: { definition: Definition; calls: Call[]; next: number }[] = [];
    const enter = (definition: Definition): void => {
      if (this.costs.has(definition)) return;
      path.set(definition, stack.length);
      stack.push({ definition, calls: callsIn(definition.body), next: 0 });
    };
    enter(root);
    for (let top = stack.at(-1); top; top = stack[stack.length - 1]) {
      const call = top.calls[top.next++];
      if (!call) {
        this.costs.set(top.definition, this.costOfDefinition(top.definition));
        path.delete(top.definition);
        stack.pop();
        continue;
      }
      const callee = call.callee as Definition;
      const start = path.get(callee);
      if (start === undefined) {
        enter(callee);
        continue;
      }
      const steps = stack.slice(Math.max(start, stack.length - 10), -1).reverse();
      const through = start === stack.length - 1 ? "" : ` through "${top.definition.name}"`;
      this.reporter.error("recursion", call.token, `${callee.kind} "${callee.name}" calls itself${through}`, {
        notes: steps.map(({ definition, calls, next }) => {
          const { token } = calls[next - 1] as Call;
          return note(`"${definition.name}" calls "${token.text}" here`, token);
        }),
        hint: "Calls are expanded in place, so they cannot recurse. Use a loop.",
      });
      call.callee = undefined;
    }
    return this.costs.get(root) as Cost;
  }

  private costOfDefinition({ body, extent, implicitSplit }: Definition): Cost {
    const cost = this.costOf(body);
    // Skip the keyword, whose lead is a comment that is printed at most once.
    cost.tokens += weigh({ ...extent, from: extent.from + 1, to: body.from }) + TOKENS_PER_CALL;
    if (implicitSplit) cost.splits++;
    return cost;
  }

  private costOf(fragment: Fragment): Cost {
    const cost = { calls: 0, tokens: 0, splits: fragment.splitCount };
    let { from } = fragment;
    for (const { callee, block } of fragment.calls) {
      const called = callee && this.costs.get(callee);
      if (!called) continue;
      cost.calls += 1 + called.calls;
      cost.tokens += called.tokens;
      if (!block) continue;
      cost.tokens += weigh({ tokens: fragment.tokens, from, to: block.from });
      from = block.to + 1;
      const each = this.costOf(block);
      // Capped, as infinity times none would not be a number.
      const copies = Math.min(called.splits, Number.MAX_SAFE_INTEGER);
      cost.calls += copies * each.calls;
      cost.tokens += copies * each.tokens;
      cost.splits += copies * each.splits;
    }
    cost.tokens += weigh({ tokens: fragment.tokens, from, to: fragment.to + 1 });
    return cost;
  }
}

/** Reports recursion, and cuts the calls that close cycles out of the program. */
export function checkCalls(definitions: readonly Definition[], reporter: Reporter): void {
  const graph = new CallGraph(reporter);
  let calls = 0;
  let tokens = 0;
  for (const poem of definitions.filter(({ kind }) => kind === "poem")) {
    const cost = graph.visit(poem);
    calls += cost.calls;
    tokens += cost.tokens;
    const hint = "Every call is expanded in place, so calls within calls multiply. Use a loop or a function.";
    const subject = `poem "${poem.name}" is too large: expansion would pass the limit of #`;
    if (calls > LIMITS.calls) reporter.limit("calls", poem.token, `${subject} calls`, { hint });
    if (!(tokens <= LIMITS.outputTokens))
      reporter.limit("outputTokens", poem.token, `${subject} tokens`, { hint });
  }
  for (const definition of definitions) graph.visit(definition);
}
