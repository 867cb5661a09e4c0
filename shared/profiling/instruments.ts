import { isPerItem } from "../graph/checks/structure";
import {
  type FlatGraph,
  type FlatNode,
  type Place,
  type Port,
  poemOf,
  portOf,
} from "../graph/flat/flat-graph";
import type { Instrument } from "../graph/flat/flatten";
import type { Result } from "../graph/flat/results";

/** The graph that an instrument is given. */
export type Finished = Parameters<Instrument>[0];

export const placeOfNode = ({ parent, slot }: FlatNode): Place => ({ parent, slot });

/** It stands for a node that someone placed, as opposed to a load, a store or a conversion. */
export const isAuthored = ({ valueId }: FlatNode): boolean => !valueId.includes("+");

export const isWholeNumber = ({ socket }: Port): boolean =>
  socket.type === "integer" || socket.type === "toggle";

/** The wires that bring a node one value for each item, from outside it. */
export function itemWires(node: FlatNode): [key: string, port: Port][] {
  return node.inputs.flatMap(({ key, inner }) => {
    const port = node.wires.get(key);
    return port && !inner && isPerItem(port.socket) ? [[key, port]] : [];
  });
}

/** The poems that launch a kernel, each with the nodes in it at any depth. */
export function runningPoems({ live }: Finished): Map<FlatNode, FlatNode[]> {
  const poems = new Map<FlatNode, FlatNode[]>();
  for (const node of live) {
    const poem = poemOf(node);
    if (!poem || poem === node) continue;
    if (!poems.has(poem)) poems.set(poem, []);
    poems.get(poem)?.push(node);
  }
  return new Map([...poems].filter(([, nodes]) => nodes.some(({ definition }) => definition.effect)));
}

/** A cleared buffer of 32-bit words, for the instruments in one poem. */
export function openTally(graph: FlatGraph, poem: FlatNode, words: number): Port {
  return portOf(graph.add("qb_open_tally", { owner: poem, label: "tally", parent: poem, given: { words } }));
}

export function tallyResult(graph: FlatGraph, tally: Port, name: string): Result {
  const sink = graph.add("@output", { owner: tally.node, as: "integer", wires: { value: tally } });
  return { name, sink, isPicture: false };
}

/** The node that a user would point at: the one at `path`, or the library's group that it is inside. */
export function visibleNode(
  { library }: FlatGraph,
  nodes: Record<string, FlatNode["source"]>,
  path: string,
): { path: string; label: string } {
  const ids = path.split("/");
  let canvas = nodes;
  for (const [index, id] of ids.entries()) {
    const node = canvas[id];
    const definition = library.definitions.get(node?.type ?? "");
    if (index === ids.length - 1 || !definition?.group || definition.origin === "built-in")
      return { path: ids.slice(0, index + 1).join("/"), label: node?.label ?? definition?.label ?? id };
    canvas = definition.group.nodes;
  }
  return { path, label: path };
}
