import { isPerItem } from "../graph/checks/structure";
import { type FlatGraph, type FlatNode, type Port, portKey, portOf } from "../graph/flat/flat-graph";
import { Schedule } from "../graph/to-scribble/schedule";
import type { NodeCost, Timing } from "../protocol/analysis";
import {
  type Finished,
  isAuthored,
  isWholeNumber,
  itemWires,
  openTally,
  placeOfNode,
  runningPoems,
} from "./instruments";
import { sum } from "./statistics";

/**
 * A variant of a poem in which one node costs twice as much, or nothing. Either way every value in the
 * poem stays what it was, so loops take as many steps and no other node's work changes or can be dropped.
 */
export interface CostVariant {
  node: string;
  change: "doubled" | "skipped";
}

const ZERO = "profiler.zero";
const GIVEN = { zero: ZERO };

function changeFor({ definition, outputs }: FlatNode): CostVariant["change"] | undefined {
  const { kind, effect, code } = definition;
  const isTagged = ["jumps", "barrier", "blocks", "work-group"].some((tag) => code?.tags[tag] !== undefined);
  if (kind !== "verse" || isTagged || code?.item.mentions.includes("barrier")) return undefined;
  if (!effect) return "doubled";
  // Drawing a second time would find the memory cached, so an effect is left out instead.
  return outputs.every(({ whole }) => whole) ? "skipped" : undefined;
}

/** The verses of a poem, each with the node on the poem's own canvas that it is or lies in. */
function versesOf(flat: Finished, poemPath: string): { poem: FlatNode; verse: FlatNode; node: string }[] {
  const depth = poemPath.split("/").length;
  return [...runningPoems(flat)].flatMap(([poem, nodes]) =>
    nodes
      .filter((verse) => poem.origin === poemPath && isAuthored(verse))
      .map((verse) => ({ poem, verse, node: verse.origin.split("/").slice(0, depth).join("/") })),
  );
}

export function costVariants(flat: Finished, poemPath: string): CostVariant[] {
  const variants = new Map<string, CostVariant>();
  for (const { verse, node } of versesOf(flat, poemPath)) {
    const change = changeFor(verse);
    if (change) variants.set(`${change} ${node}`, { node, change });
  }
  return [...variants.values()];
}

/** `value`, made to wait for `other`. Both must be in reach of `verse`. */
function tie(graph: FlatGraph, verse: FlatNode, value: Port, other: Port): Port {
  const where = { owner: verse, ...placeOfNode(verse), given: GIVEN };
  const as = value.socket.type;
  if (as === other.socket.type && !isWholeNumber(value))
    return portOf(graph.add("qb_tie", { ...where, as, wires: { value, other } }));
  const bits = portOf(
    graph.add("qb_first_bits", { ...where, as: other.socket.type, wires: { value: other } }),
  );
  return portOf(
    graph.add(isWholeNumber(value) ? "qb_tie_whole" : "qb_wait_for", {
      ...where,
      as,
      wires: { value, bits },
    }),
  );
}

/** The copy waits for the verse and its readers wait for the copy, so the two can neither merge nor overlap. */
function double(graph: FlatGraph, verse: FlatNode, varying: ReadonlySet<string>): void {
  const reads = graph.nodes.flatMap(({ wires }) =>
    [...wires]
      .filter(([, port]) => port.node === verse && isPerItem(port.socket))
      .map(([key, port]) => ({ wires, key, port })),
  );
  const first = reads[0]?.port;
  if (!first) return;
  // Its sliders arrive in words of their own, which the compiler cannot know to be equal.
  const copy = graph.copy(verse, { valueId: `${verse.valueId}+again` });
  const isVarying = (port: Port): boolean =>
    // What an earlier doubling gave stands for the output that it was tied to.
    port.node.given === GIVEN ? isVarying(port.node.wires.get("value") as Port) : varying.has(portKey(port));
  for (const [key, port] of itemWires(verse))
    if (isVarying(port) === isVarying(first)) copy.wires.set(key, tie(graph, verse, port, first));
  const tied = new Map<string, Port>();
  for (const { wires, key, port } of reads) {
    const both = tied.getOrInsertComputed(portKey(port), () =>
      tie(graph, verse, port, { node: copy, socket: port.socket }),
    );
    wires.set(key, both);
  }
}

function skip(graph: FlatGraph, verse: FlatNode, tally: Port): void {
  const where = { owner: verse, ...placeOfNode(verse), given: GIVEN };
  for (const [, value] of itemWires(verse))
    graph.add("qb_consume", { ...where, as: value.socket.type, wires: { value, tally } });
  const frame = graph.add("qb_skipped", where);
  frame.order = verse.order;
  Object.assign(verse, { parent: frame, slot: undefined });
}

export function applyCostVariant(flat: Finished, poemPath: string, variant: CostVariant): void {
  const { graph, extents } = flat;
  extents.values.parameter(ZERO, 0);
  const chosen = versesOf(flat, poemPath).filter(
    ({ verse, node }) => node === variant.node && changeFor(verse) === variant.change,
  );
  for (const [poem, nodes] of runningPoems(flat)) {
    const verses = chosen.filter((each) => each.poem === poem).map(({ verse }) => verse);
    if (verses.length === 0) continue;
    if (variant.change === "skipped") {
      const tally = openTally(graph, poem, 1);
      for (const verse of verses) skip(graph, verse, tally);
      continue;
    }
    const schedule = new Schedule(graph.library, poem, nodes);
    const ports = nodes.flatMap((node) => node.outputs.map((socket) => ({ node, socket })));
    const varying = new Set(ports.filter((port) => schedule.varies(port)).map(portKey));
    for (const verse of verses) double(graph, verse, varying);
  }
}

/** Each node's share of the plain poem's time, from how much its variants differ from that. */
export function costShares(
  plain: Timing,
  timed: readonly (CostVariant & Timing)[],
): { nodes: NodeCost[]; rest: number } {
  const costs = new Map<string, Timing>();
  for (const { node, change, ms, noiseMs } of timed) {
    const before = costs.get(node) ?? { ms: 0, noiseMs: plain.noiseMs };
    const costMs = Math.max(0, change === "doubled" ? ms - plain.ms : plain.ms - ms);
    costs.set(node, { ms: before.ms + costMs, noiseMs: Math.hypot(before.noiseMs, noiseMs) });
  }
  // Work that overlaps in the real poem is counted for each node, so the costs may add up to more than it.
  const wholeMs = Math.max(plain.ms, sum([...costs.values()].map(({ ms }) => ms)), Number.MIN_VALUE);
  const nodes = [...costs]
    .map(([node, { ms, noiseMs }]) => ({ node, share: ms / wholeMs, noise: Math.min(1, noiseMs / wholeMs) }))
    .sort((a, b) => b.share - a.share);
  return { nodes, rest: Math.max(0, 1 - sum(nodes.map(({ share }) => share))) };
}
