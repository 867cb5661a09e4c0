import { inputOf, outputOf, type Scope } from "../shape";
import type { Fault } from "./problem";
import { ancestorsOf, definitionOf, kernelOf, LOOSE, labelOf, nodeOf, type Wire, wiresOf } from "./structure";
import { components, type Neighbours, remember } from "./traversal";

/**
 * `poems` is the order that a run must keep, where a poem is one step. In `verses` poems are
 * dissolved into what they hold: a cycle in the first that is none in the second is cured by a split.
 */
export type Grain = "poems" | "verses";

/** `after` waits for `before`. The two lie side by side in one frame, each at or around an end of the wire. */
export interface Edge {
  before: string;
  after: string;
  wire?: Wire;
}

export interface Dependencies {
  edges: readonly Edge[];
  downstream: Neighbours;
  upstream: Neighbours;
}

function lineage(scope: Scope, id: string, grain: Grain): string[] {
  const frames = ancestorsOf(scope, id).filter(
    (frame) => grain === "poems" || scope.nodes[frame]?.type !== "@poem",
  );
  return scope.group && kernelOf(scope, id) === LOOSE ? [id, ...frames, LOOSE] : [id, ...frames];
}

/** Nothing for what a frame lends or is handed back, nor for what waits until the next animation frame. */
export function edgeOf(scope: Scope, wire: Wire, grain: Grain): Edge | undefined {
  const { from, to } = wire;
  if (!scope.nodes[from.node] || (nodeOf(scope, to.node).type === "@feedback" && to.socket === "next"))
    return undefined;
  const input = inputOf(scope, to);
  if (!input) return undefined;
  const sources = lineage(scope, from.node, grain);
  const targets = lineage(scope, to.node, grain);
  if (targets.includes(from.node)) {
    const isLent = outputOf(scope, from)?.inner || !definitionOf(scope, from.node);
    return isLent ? undefined : { before: from.node, after: from.node, wire };
  }
  if (sources.includes(to.node)) {
    return input.inner || !definitionOf(scope, to.node)
      ? undefined
      : { before: to.node, after: to.node, wire };
  }
  const before = sources.findLast((id) => !targets.includes(id)) as string;
  return { before, after: targets.findLast((id) => !sources.includes(id)) as string, wire };
}

function build(scope: Scope, grain: Grain): Dependencies {
  const edges = wiresOf(scope).flatMap((wire) => edgeOf(scope, wire, grain) ?? []);
  if (grain === "verses") {
    for (const [id, { parent }] of Object.entries(scope.nodes)) {
      if (parent !== undefined && scope.nodes[parent]?.type === "@poem")
        edges.push({ before: parent, after: id });
    }
  }
  const later = new Map<string, string[]>();
  const earlier = new Map<string, string[]>();
  for (const { before, after } of edges) {
    later.getOrInsert(before, []).push(after);
    earlier.getOrInsert(after, []).push(before);
  }
  return { edges, downstream: (id) => later.get(id), upstream: (id) => earlier.get(id) };
}

const GRAPHS = {
  poems: remember((scope: Scope) => build(scope, "poems")),
  verses: remember((scope: Scope) => build(scope, "verses")),
};

export const dependenciesOf = (scope: Scope, grain: Grain): Dependencies => GRAPHS[grain](scope);

/** The edges of each knot of cycles. */
export const cyclesOf = remember((scope: Scope): Edge[][] => {
  const { edges, downstream, upstream } = dependenciesOf(scope, "poems");
  const knots = components(
    edges.map(({ before }) => before),
    downstream,
    upstream,
  );
  const cycles = new Map<string | undefined, Edge[]>();
  for (const edge of edges) {
    if (knots.get(edge.before) === knots.get(edge.after))
      cycles.getOrInsert(knots.get(edge.before), []).push(edge);
  }
  return [...cycles.values()];
});

export function cycleFault(scope: Scope, { from, to }: Wire): Fault {
  const who =
    from.node === to.node
      ? `${labelOf(scope, to.node)} would wait for itself`
      : `${labelOf(scope, to.node)} and ${labelOf(scope, from.node)} would each wait for the other`;
  return {
    code: "cycle",
    message: `This wire makes a circle: ${who}. To go round again, use Repeat, Passes or Feedback.`,
  };
}
