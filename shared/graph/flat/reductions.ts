import type { Edges } from "./edges";
import {
  type FlatGraph,
  type FlatNode,
  framesAround,
  type Port,
  passesAround,
  portKey,
  portOf,
} from "./flat-graph";

/** Blocks of 4,096 bring any list down to one item in three rounds. */
const LATER_ROUNDS = 2;

/**
 * Carries out `@reduces input output`: a node that gives one item for each block is copied, with the nodes
 * inside it, into later poems that reduce those items in turn. Its readers get the one that is left.
 */
export function finishReductions(graph: FlatGraph, edges: Edges): void {
  const originals = [...graph.nodes];
  const finals = new Map<string, Port>();
  for (const node of originals) {
    const [input, output] = node.definition.code?.tags.reduces?.split(" ") ?? [];
    if (!input || !output) continue;
    const members = originals.filter((other) => other === node || framesAround(other).includes(node));
    let partial = portOf(node, output);
    for (let round = 0; round < LATER_ROUNDS; round++) {
      const poem = graph.add("@poem", {
        owner: node,
        label: `${node.label} blocks`,
        parent: passesAround(partial),
        follows: partial,
      });
      const copies = new Map(members.map((member) => [member, graph.copy(member)]));
      for (const copy of copies.values()) {
        copy.parent = copies.get(copy.parent as FlatNode) ?? poem;
        for (const [key, port] of copy.wires)
          copy.wires.set(key, { ...port, node: copies.get(port.node) ?? port.node });
      }
      const copy = copies.get(node) as FlatNode;
      copy.wires.set(input, partial);
      partial = portOf(copy, output);
    }
    const { type } = partial.socket;
    finals.set(portKey(portOf(node, output)), edges.copy(partial, type, type, []));
  }
  if (finals.size === 0) return;
  for (const { wires } of originals)
    for (const [key, port] of wires) wires.set(key, finals.get(portKey(port)) ?? port);
}
