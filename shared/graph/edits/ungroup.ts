import {
  ancestorsOf,
  childrenOf,
  definitionOf,
  isGroupEdge,
  labelOf,
  placeOf,
  scopeOfGroup,
  wiresFrom,
  wiresOf,
} from "../checks/structure";
import type { SocketRef } from "../schema";
import { inputOf, outputOf } from "../shape";
import { addControl, type Constant, constantAt, storeConstant } from "./constants";
import { type Draft, refuse } from "./draft";
import { type EditResult, edit, type Target } from "./edit";
import { rehome, storedAt } from "./frames";
import { boundsOf, boxOf } from "./layout";
import { cutWire, settle } from "./settle";
import { transplant } from "./transplant";

/** Gives `to` what the group's input `key` had: its wire, what its frame lent it, or its value. */
function feed(
  draft: Draft,
  to: SocketRef,
  { node: id, socket: key }: SocketRef,
  controls: Map<string, SocketRef>,
): void {
  const { wires, values, keyframes } = draft.node(id);
  const outer = inputOf(draft.scope, { node: id, socket: key });
  const input = inputOf(draft.scope, to);
  draft.set("wires", to, wires?.[key]);
  if (wires?.[key] || !outer || !input) return;

  const { implicit } = outer;
  const isUnset = values?.[key] === undefined && !keyframes?.[key];
  if (outer.wireOnly && input.wireOnly) return;
  if (isUnset && implicit !== undefined) {
    const lender = ancestorsOf(draft, to.node).find(
      (node) => outputOf(draft.scope, { node, socket: implicit })?.inner,
    );
    if (input.implicit === implicit) {
      draft.set("values", to, undefined);
      draft.set("keyframes", to, undefined);
      return;
    }
    if (lender !== undefined) {
      draft.set("wires", to, { node: lender, socket: implicit });
      return;
    }
  }
  const constant: Constant = constantAt(draft, { node: id, socket: key });
  if (!input.generic && storeConstant(draft, to, constant)) return;
  if (input.generic && constant.spec.type === "number" && storeConstant(draft, to, constant)) return;
  const control = controls.getOrInsertComputed(key, () => addControl(draft, constant, to.node));
  draft.set("wires", to, control);
}

/** Puts a group's contents in the place of its node. */
export function dissolve(draft: Draft, id: string): void {
  const { scope } = draft;
  const { bypassed, order } = draft.node(id);
  const name = labelOf(scope, id);
  const group = definitionOf(scope, id)?.group ?? refuse(`${name} is not a group.`);
  if (bypassed) refuse(`${name} is switched off. Switch it on first.`);
  if (childrenOf(scope, id).length > 0) refuse(`Move the nodes that lie in ${name} out of it first.`);
  const inner = scopeOfGroup(scope.library, group);
  const isEdge = (node: string): boolean => isGroupEdge(group.nodes[node]?.type ?? "");
  const roots = childrenOf(inner, undefined).filter((root) => !isEdge(root));
  const corner = boundsOf(roots.map((root) => boxOf(inner, root)));
  const at = boxOf(scope, id);

  const nodes = Object.fromEntries(Object.entries(group.nodes).filter(([node]) => !isEdge(node)));
  const copies = transplant(draft, nodes, (root) => {
    const { x, y } = boxOf(inner, root).origin;
    return storedAt(scope, { x: at.x + x - corner.x, y: at.y + y - corner.y }, placeOf(scope, id));
  });
  const copyOf = (ref: SocketRef): SocketRef => ({ ...ref, node: copies.get(ref.node) as string });
  const effects = roots
    .filter((root) => nodes[root]?.order !== undefined)
    .sort((a, b) => (nodes[a]?.order ?? 0) - (nodes[b]?.order ?? 0));
  for (const [index, effect] of order === undefined ? [] : effects.entries()) {
    draft.update(copies.get(effect) as string, { order: (order ?? 0) + index / effects.length });
  }
  const placed = roots.map((root) => copies.get(root) as string);
  rehome(draft, placed);

  const fromInputs: [to: SocketRef, key: string][] = [];
  for (const { from, to } of wiresOf(inner))
    if (isEdge(from.node) && !isEdge(to.node)) fromInputs.push([copyOf(to), from.socket]);
  const results = Object.values(group.nodes).find(({ type }) => type === "@group-output")?.wires ?? {};
  for (const wire of wiresFrom(scope, id)) {
    const source = results[wire.from.socket];
    if (!source || !group.nodes[source.node]) cutWire(draft, wire, "Nothing inside the group fed it.");
    else if (isEdge(source.node)) fromInputs.push([wire.to, source.socket]);
    else draft.set("wires", wire.to, copyOf(source));
  }
  // Wires first: they decide the types of generic sockets, and so which values those can hold.
  for (const [to, key] of fromInputs) draft.set("wires", to, draft.node(id).wires?.[key]);
  const controls = new Map<string, SocketRef>();
  for (const [to, key] of fromInputs) feed(draft, to, { node: id, socket: key }, controls);
  draft.remove(id);
  draft.created.push(...placed);
  settle(draft, "mend", placed);
}

export function ungroupNode(target: Target, id: string): EditResult {
  return edit(target, (draft) => dissolve(draft, id));
}
