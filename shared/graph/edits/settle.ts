import { cycleFault, cyclesOf } from "../checks/dependencies";
import type { Problem } from "../checks/problem";
import { definitionOf, labelOf, type Wire } from "../checks/structure";
import type { SocketRef, SocketSpec } from "../schema";
import { carriedSockets, inputOf, nextKey, outputOf, type Scope } from "../shape";
import { isValueType } from "../socket-types";
import { type Draft, refuse } from "./draft";
import { rehome } from "./frames";
import { splitAtWire, splitCycle } from "./split";

/**
 * What becomes of a wire that an edit has made illegal. `strict` refuses the edit, `split` splits
 * poems where that helps and else refuses, `mend` splits or else removes the wire, and `cut` removes it.
 */
export type Policy = "strict" | "split" | "mend" | "cut";

/** The user may leave these standing: they show on the node, and the next edit can put them right. */
const TOLERATED = ["formula-mistake", "unknown-node", "bad-value"];

/** The carried value that this input hands back, if nothing else has settled its type. */
export function untypedCarried(scope: Scope, to: SocketRef): SocketSpec | undefined {
  const node = scope.nodes[to.node];
  if (!node || definitionOf(scope, to.node)?.carries !== "loop") return undefined;
  return carriedSockets(node).find(
    ({ key, type }) => type === "any" && nextKey(key) === to.socket && !node.wires?.[key],
  );
}

export function cutWire(draft: Draft, { from, to }: Wire, why: string): void {
  const source = draft.nodes[from.node] ? labelOf(draft.scope, from.node) : from.node;
  draft.notices.push(
    `The wire from ${source} to ${labelOf(draft.scope, to.node)} was removed. ${why}`.trim(),
  );
  draft.set("wires", to, undefined);
}

function wireAt(draft: Draft, { node, socket = "" }: Problem): Wire | undefined {
  const from = draft.nodes[node]?.wires?.[socket];
  return from && { from, to: { node, socket } };
}

/** Changes a socket of the document's own making to suit its wire. */
function adaptSocket(draft: Draft, problem: Problem): boolean {
  const wire = wireAt(draft, problem);
  if (wire && problem.code === "output-not-whole") {
    const outputs = draft.group.outputs.map((spec) =>
      spec.key === problem.socket ? { ...spec, whole: true } : spec,
    );
    draft.updateGroup({ outputs });
    return true;
  }
  const carried = wire && problem.code === "type-mismatch" && untypedCarried(draft.scope, wire.to);
  const type = wire && outputOf(draft.scope, wire.from)?.type;
  if (!carried || !type || !isValueType(type) || !inputOf(draft.scope, wire.to)) return false;
  const sockets = carriedSockets(draft.node(problem.node)).map((spec) =>
    spec.key === carried.key ? { ...spec, type } : spec,
  );
  draft.update(problem.node, { sockets });
  return true;
}

/** Mends what the edit has broken so far, or refuses it. In a circle, the wires of `suspects` are blamed first. */
export function settle(draft: Draft, policy: Policy, suspects: Iterable<string> = []): void {
  draft.isStructural = true;
  // Among frames that are already wrongly nested a split may not help, so their number is bounded.
  let splitsLeft = policy === "split" || policy === "mend" ? Object.keys(draft.nodes).length : 0;
  const giveUp = (wire: Wire | undefined, why: string): void => {
    if (!wire || policy === "strict" || policy === "split") refuse(why);
    cutWire(draft, wire, why);
  };
  const suspected = new Set(suspects);
  const blame = ({ from, to }: Wire): number =>
    Number(suspected.has(from.node)) + 2 * Number(suspected.has(to.node));

  for (;;) {
    const problems = draft.newProblems.filter(({ code }) => !TOLERATED.includes(code));
    const [first] = problems;
    if (!first) return;
    const splits = splitsLeft > 0;
    const misplaced = problems.filter(({ code }) => code === "misplaced-node");
    const broken = problems.filter(({ code }) => code !== "cycle" && !(splits && code === "needs-split"));
    if (misplaced.length > 0) {
      for (const { node } of misplaced) rehome(draft, [node]);
    } else if (broken.length > 0) {
      if (broken.some((problem) => adaptSocket(draft, problem))) continue;
      for (const problem of broken) giveUp(wireAt(draft, problem), problem.message);
    } else if (first.code === "needs-split") {
      const wire = wireAt(draft, first) as Wire;
      splitsLeft--;
      if (!splitAtWire(draft, wire)) giveUp(wire, cycleFault(draft.scope, wire).message);
    } else {
      const isNew = new Set(problems.map(({ node, socket }) => `${node}/${socket}`));
      const wires = cyclesOf(draft.scope)
        .flat()
        .flatMap(({ wire }) => (wire && isNew.has(`${wire.to.node}/${wire.to.socket}`) ? wire : []))
        .sort((a, b) => blame(b) - blame(a));
      splitsLeft--;
      const culprit = splits ? splitCycle(draft, wires) : wires[0];
      if (culprit) giveUp(culprit, cycleFault(draft.scope, culprit).message);
    }
  }
}
