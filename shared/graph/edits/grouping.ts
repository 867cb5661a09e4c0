import type { Socket } from "../../library/types";
import { dependenciesOf } from "../checks/dependencies";
import {
  isGroupEdge,
  isPerItem,
  labelOf,
  placeOf,
  poemOf,
  samePlace,
  type Wire,
  wiresFrom,
  wiresOf,
} from "../checks/structure";
import { reachable } from "../checks/traversal";
import { isHost } from "../checks/wire-rules";
import { isStatement } from "../imported/nodes";
import type { GraphNode, Group, Nodes, SocketRef, SocketSpec } from "../schema";
import { inputOf, outputOf, type Scope, shapeOf } from "../shape";
import { type Draft, refuse, withoutUndefined } from "./draft";
import { type EditResult, edit, type Target } from "./edit";
import { rehome, splitOff, storedAt, withContents, workingChildren } from "./frames";
import { distinctSpec, EDGE_TYPES, edgePosition, inputSpecFor, outputSpecFor } from "./group-sockets";
import { boundsOf, boxOf } from "./layout";
import { keyFrom, uniqueKey, uniqueLabel } from "./names";
import { withEntry } from "./settings";
import { settle } from "./settle";

export { ungroupNode } from "./ungroup";

/** These are the document's face to the world, so they stay in it. */
const NEVER_GROUPED = ["@control", "@viewer", "@output", "@chart"];

/** The selection as nodes that lie side by side. Where it spans poems, it takes each poem's selected part as a poem. */
function gather(draft: Draft, ids: readonly string[]): string[] {
  const roots = draft
    .roots(ids)
    .filter((id) => !NEVER_GROUPED.includes(draft.node(id).type) && !isGroupEdge(draft.node(id).type));
  const isNote = (id: string): boolean => draft.node(id).type === "@note";
  const sideBySide = (nodes: readonly string[]): boolean =>
    nodes.every((id) => samePlace(placeOf(draft, id), placeOf(draft, nodes[0] as string)));
  let working = roots.filter((id) => !isNote(id));
  if (working.length === 0)
    refuse("Select the nodes to group first. Controls, viewers, outputs and charts stay outside.");
  if (!sideBySide(working)) {
    const byPoem = new Map<string | undefined, string[]>();
    for (const id of working) {
      const { parent } = draft.node(id);
      byPoem
        .getOrInsert(parent !== undefined && draft.node(parent).type === "@poem" ? parent : undefined, [])
        .push(id);
    }
    working = [...byPoem].flatMap(([poem, part]) => {
      if (poem === undefined) return part;
      return part.length === workingChildren(draft.scope, poem).length
        ? poem
        : splitOff(draft, poem, part, "same");
    });
  }
  if (!sideBySide(working))
    refuse("Part of the selection lies inside a frame that is not selected. Select that frame too.");
  return [...working, ...roots.filter((id) => isNote(id) && sideBySide([working[0] as string, id]))];
}

/** A socket of the new group, the output behind it, and the inputs that it feeds. */
interface Crossing {
  spec: SocketSpec;
  from: SocketRef;
  readers: SocketRef[];
}

const unknownSocket = (key: string): Socket => ({ key, label: key, type: "any" });

function crossings(
  wires: readonly { from: SocketRef; to?: SocketRef }[],
  specOf: (from: SocketRef, to?: SocketRef) => SocketSpec,
): Crossing[] {
  const found = new Map<string, Crossing>();
  for (const { from, to } of wires) {
    const spec = specOf(from, to);
    const key = [from.node, from.socket, spec.host, spec.whole, spec.options].join("/");
    const crossing = found.getOrInsertComputed(key, () => ({
      spec: distinctSpec(
        spec,
        [...found.values()].map((other) => other.spec),
      ),
      from,
      readers: [],
    }));
    if (to) crossing.readers.push(to);
  }
  return [...found.values()];
}

function entering(scope: Scope, wires: readonly Wire[]): Crossing[] {
  return crossings(wires, (from, to = from) => {
    const spec = inputSpecFor(inputOf(scope, to) ?? unknownSocket(to.socket));
    // The type of the source, so that the wire converts where it did.
    const { type } = outputOf(scope, from) ?? spec;
    return type === spec.type
      ? spec
      : withoutUndefined({ key: spec.key, label: spec.label, type, host: spec.host, whole: spec.whole });
  });
}

function leaving(
  scope: Scope,
  wires: readonly Wire[],
  roots: readonly string[],
  inside: ReadonlySet<string>,
): Crossing[] {
  // With no wire leaving, the group offers what its last node gives, so that it is of some use.
  const last = roots.findLast(
    (id) => wiresFrom(scope, id).length === 0 && shapeOf(scope, id).outputs.some(({ inner }) => !inner),
  );
  const offered =
    last === undefined
      ? []
      : shapeOf(scope, last)
          .outputs.filter(({ inner }) => !inner)
          .slice(0, 1)
          .map(({ key }) => ({ from: { node: last, socket: key } }));
  return crossings(wires.length > 0 ? wires : offered, (from) => {
    const output = outputOf(scope, from) ?? unknownSocket(from.socket);
    const isWhole = !isHost(output) && (!isPerItem(output) || inside.has(poemOf(scope, from.node) ?? ""));
    return withoutUndefined({ ...outputSpecFor(output), whole: isWhole || undefined });
  });
}

function contents(
  scope: Scope,
  roots: readonly string[],
  inside: ReadonlySet<string>,
  inputs: Crossing[],
  outputs: Crossing[],
): Nodes {
  const bounds = boundsOf(roots.map((id) => boxOf(scope, id)));
  const [inputId, outputId] = ["inputs", "outputs"].map((name) =>
    uniqueKey(name, (id) => inside.has(id)),
  ) as [string, string];
  const around = { ...bounds, x: 0, y: 0 };
  const nodes: Nodes = { [inputId]: { type: EDGE_TYPES.inputs, ...edgePosition("inputs", around) } };
  for (const [id, node] of Object.entries(scope.nodes)) {
    if (!inside.has(id)) continue;
    const { x, y } = boxOf(scope, id).origin;
    const isRoot = !inside.has(node.parent ?? "");
    nodes[id] = isRoot
      ? withoutUndefined({ ...node, parent: undefined, slot: undefined, x: x - bounds.x, y: y - bounds.y })
      : node;
  }
  nodes[outputId] = { type: EDGE_TYPES.outputs, ...edgePosition("outputs", around) };
  const wire = ({ node: id, socket }: SocketRef, from: SocketRef): void => {
    const node = nodes[id] as GraphNode;
    nodes[id] = { ...node, wires: { ...node.wires, [socket]: from } };
  };
  for (const { spec, readers } of inputs)
    for (const to of readers) wire(to, { node: inputId, socket: spec.key });
  for (const { spec, from } of outputs) wire({ node: outputId, socket: spec.key }, from);
  return nodes;
}

function refuseGaps(scope: Scope, id: string): void {
  const { downstream, upstream } = dependenciesOf(scope, "verses");
  const later = reachable(downstream(id) ?? [], downstream);
  const between = [...(upstream(id) ?? [])].find((other) => later.has(other) && scope.nodes[other]);
  if (between !== undefined)
    refuse(`${labelOf(scope, between)} lies between the selected nodes. Select it too.`);
}

/** Replaces the selection by a node of a new group, with a socket for each wire that crossed its edge. */
export function groupNodes(target: Target, ids: readonly string[], name = "Group"): EditResult {
  return edit(target, (draft) => {
    const roots = gather(draft, ids);
    if (roots.some((id) => isStatement(draft.node(id).type)))
      refuse("The nodes of an imported poem share its variables, so only the whole poem can be grouped.");
    const { scope } = draft;
    const { definitions } = scope.library;
    const inside = withContents(scope, roots);
    const wires = wiresOf(scope).filter(({ from, to }) => inside.has(from.node) !== inside.has(to.node));
    const inputs = entering(
      scope,
      wires.filter(({ to }) => inside.has(to.node)),
    );
    const outputs = leaving(
      scope,
      wires.filter(({ from }) => inside.has(from.node)),
      roots,
      inside,
    );
    const group: Group = {
      label: uniqueLabel(
        name.trim() || "Group",
        Object.values(target.document.groups ?? {}).map(({ label }) => label),
      ),
      inputs: inputs.map(({ spec }) => spec),
      outputs: outputs.map(({ spec }) => spec),
      nodes: contents(scope, roots, inside, inputs, outputs),
    };
    const type = uniqueKey(keyFrom(`my ${group.label}`), (key) => definitions.has(key));
    const orders = roots.flatMap((root) => draft.node(root).order ?? []);
    const corner = storedAt(
      scope,
      boundsOf(roots.map((root) => boxOf(scope, root))),
      placeOf(scope, roots[0] as string),
    );

    for (const id of inside) draft.remove(id);
    draft.updateDocument({ groups: withEntry(target.document.groups, type, group) });
    const id = draft.add({
      type,
      ...corner,
      wires: Object.fromEntries(inputs.map(({ spec, from }) => [spec.key, from])),
      order: orders.length > 0 ? Math.min(...orders) : undefined,
    });
    for (const { spec, readers } of outputs)
      for (const to of readers) draft.set("wires", to, { node: id, socket: spec.key });
    draft.created.push(id);
    refuseGaps(draft.scope, id);
    rehome(draft, [id]);
    settle(draft, "split", [id]);
  });
}
