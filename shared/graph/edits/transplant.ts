import type { GraphNode, Nodes } from "../schema";
import type { Draft } from "./draft";
import type { Place, Point } from "./edit";
import { needsOwnName, ownName } from "./names";

/**
 * Adds copies of `nodes` under new ids, and gives each old id's new one. Those whose parent is not
 * among them go where `placeRoot` says. Wires from other nodes are kept as they are.
 */
export function transplant(
  draft: Draft,
  nodes: Nodes,
  placeRoot: (id: string) => Place & Point,
): Map<string, string> {
  const ids = new Map<string, string>();
  for (const [id, node] of Object.entries(nodes)) {
    const usual = draft.scope.library.definitions.get(node.type)?.label ?? "";
    const label = needsOwnName(node.type) ? ownName(draft.scope, node.type, node.label || usual) : node.label;
    ids.set(id, draft.add({ ...node, label, parent: undefined, wires: undefined }));
  }
  for (const [id, copy] of ids) {
    const { parent, wires = {} } = nodes[id] as GraphNode;
    const rewired = Object.entries(wires).map(([key, from]) => [
      key,
      { ...from, node: ids.get(from.node) ?? from.node },
    ]);
    const newParent = parent === undefined ? undefined : ids.get(parent);
    draft.update(copy, {
      wires: Object.fromEntries(rewired),
      ...(newParent ? { parent: newParent } : placeRoot(id)),
    });
  }
  return ids;
}
