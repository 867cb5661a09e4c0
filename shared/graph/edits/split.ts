import { cyclesOf, dependenciesOf, type Edge, edgeOf } from "../checks/dependencies";
import { childrenOf, definitionOf, labelOf, poemOf, type Wire } from "../checks/structure";
import { postOrder, reachable } from "../checks/traversal";
import type { Scope } from "../shape";
import type { Draft } from "./draft";
import { splitOff } from "./frames";

/** What has to wait for a wire, with poems dissolved. Nothing if the wire's own source would. */
function waitingFor(scope: Scope, wire: Wire): { source: string; late: Set<string> } | undefined {
  const edge = edgeOf(scope, wire, "verses");
  const late = edge && reachable([edge.after], dependenciesOf(scope, "verses").downstream);
  return edge && late && !late.has(edge.before) ? { source: edge.before, late } : undefined;
}

/** The poem's part of `late`, and the patterns that feed nothing else, which would otherwise have to be stored. */
function laterPart(scope: Scope, poem: string, source: string, late: ReadonlySet<string>): string[] {
  const { upstream, downstream } = dependenciesOf(scope, "verses");
  const children = childrenOf(scope, poem);
  const inPoem = (id: string): boolean => id === poem || scope.nodes[id]?.parent === poem;
  const feeders = (id: string): string[] => [...(upstream(id) ?? [])];
  const givesBuffers = (id: string): boolean =>
    definitionOf(scope, id)?.outputs.some(({ host }) => !host) ?? true;
  const patterns = new Set([poem]);
  const order = postOrder(children, (id) => feeders(id).filter(inPoem));
  for (const id of order) {
    const isPattern = feeders(id).every(
      (feeder) =>
        patterns.has(feeder) ||
        (!inPoem(feeder) && scope.nodes[feeder]?.type === "@control") ||
        !givesBuffers(feeder),
    );
    if (isPattern && id !== source && !definitionOf(scope, id)?.effect) patterns.add(id);
  }
  const part = new Set(children.filter((id) => late.has(id)));
  for (const id of order.reverse()) {
    const readers = [...(downstream(id) ?? [])];
    if (id !== poem && patterns.has(id) && readers.length > 0 && readers.every((reader) => part.has(reader)))
      part.add(id);
  }
  return children.filter((id) => part.has(id));
}

function split(
  draft: Draft,
  poems: readonly string[],
  wire: Wire,
  source: string,
  late: ReadonlySet<string>,
): void {
  const parts = poems.map((poem) => [poem, laterPart(draft.scope, poem, source, late)] as const);
  for (const [poem, part] of parts) splitOff(draft, poem, part, "automatic");
  const [from, to] = [wire.from, wire.to].map(({ node }) => labelOf(draft.scope, node));
  draft.notices.push(`The poem was split in two, because ${to} has to wait until ${from} has finished.`);
}

/** Splits the poem that holds both ends of a wire between them. False if the wire closes a circle. */
export function splitAtWire(draft: Draft, wire: Wire): boolean {
  const waiting = waitingFor(draft.scope, wire);
  if (waiting)
    split(draft, [poemOf(draft.scope, wire.from.node) as string], wire, waiting.source, waiting.late);
  return waiting !== undefined;
}

/**
 * Loosens one circle of poems by splitting those that it enters and leaves at unrelated verses.
 * Gives the wire at fault if no split can help. `wires` lie on circles, the likeliest culprit first.
 */
export function splitCycle(draft: Draft, wires: readonly Wire[]): Wire | undefined {
  const { scope } = draft;
  for (const wire of wires) {
    const waiting = waitingFor(scope, wire);
    if (!waiting) return wire;
    const { source, late } = waiting;
    const knot = cyclesOf(scope).find((edges) => edges.some((edge) => edge.wire === wire)) ?? [];
    const leavesEarly = ({ before, wire: leaving }: Edge): boolean =>
      scope.nodes[before]?.type === "@poem" &&
      !late.has(edgeOf(scope, leaving as Wire, "verses")?.before ?? before) &&
      childrenOf(scope, before).some((child) => late.has(child));
    const poems = [...new Set(knot.filter(leavesEarly).map(({ before }) => before))];
    if (poems.length === 0) continue;
    split(draft, poems, wire, source, late);
    return undefined;
  }
  return wires[0];
}
