import { bypassSource } from "../checks/bypass";
import { checkScope } from "../checks/check-scope";
import { childrenOf, definitionOf, isGroupEdge, labelOf, placeOf, wiresOf } from "../checks/structure";
import type { SocketRef } from "../schema";
import { carriedSockets, currentKey, nextKey, type Scope, shapeOf } from "../shape";
import { type Draft, refuse } from "./draft";
import { type EditResult, edit, type Target } from "./edit";
import { relocate, withContents } from "./frames";
import { cutWire, settle } from "./settle";

function deletable(draft: Draft, ids: readonly string[]): string[] {
  const rest = ids.filter((id) => !isGroupEdge(draft.node(id).type));
  if (rest.length === 0 && ids.length > 0)
    refuse("A group keeps the nodes for its inputs and outputs. Remove their sockets instead.");
  return rest;
}

/** Removes nodes with all they hold, and the wires that leave them. */
export function removeNodes(draft: Draft, ids: Iterable<string>): void {
  const doomed = withContents(draft.scope, ids);
  for (const { from, to } of wiresOf(draft.scope))
    if (doomed.has(from.node)) draft.set("wires", to, undefined);
  for (const id of doomed) draft.remove(id);
}

export function deleteNodes(target: Target, ids: readonly string[]): EditResult {
  return edit(target, (draft) => {
    removeNodes(draft, deletable(draft, ids));
    settle(draft, "cut");
  });
}

/** What stands in for a socket of a frame that is taken from around its contents: as if it ran them once. */
function unwrappedSource(scope: Scope, { node: id, socket }: SocketRef): SocketRef | undefined {
  const node = scope.nodes[id];
  const wires = node?.wires ?? {};
  const carried = node && definitionOf(scope, id)?.carries ? carriedSockets(node) : [];
  const lent = carried.find(({ key }) => currentKey(key) === socket);
  if (lent) return wires[lent.key];
  const handBack = shapeOf(scope, id).inputs.find(
    ({ key, inner, slot }) =>
      inner && wires[key] && key.slice(slot ? slot.length + 1 : 0) === nextKey(socket),
  );
  return handBack ? wires[handBack.key] : bypassSource(scope, id, socket);
}

/** Deletes nodes and closes the gaps. A stanza or Passes whose contents are not selected leaves them behind. */
export function deleteAndReconnect(target: Target, ids: readonly string[]): EditResult {
  return edit(target, (draft) => {
    const { scope } = draft;
    const chosen = new Set(deletable(draft, ids));
    const unwrapped = [...chosen].filter((id) =>
      ["stanza", "passes"].includes(definitionOf(scope, id)?.kind ?? ""),
    );
    const doomed = withContents(
      scope,
      [...chosen].filter((id) => !unwrapped.includes(id)),
    );
    for (const id of unwrapped) doomed.add(id);

    const survivingSource = (start: SocketRef): SocketRef | undefined => {
      let from: SocketRef | undefined = start;
      // A circle of wires has no source, and is left once every socket on it could have been seen.
      for (let steps = wiresOf(scope).length; from && doomed.has(from.node); steps--) {
        if (steps < 0) return undefined;
        from = unwrapped.includes(from.node)
          ? unwrappedSource(scope, from)
          : bypassSource(scope, from.node, from.socket);
      }
      return from;
    };
    const gaps = wiresOf(scope).filter(({ from, to }) => doomed.has(from.node) && !doomed.has(to.node));
    for (const [wire, source] of gaps.map((gap) => [gap, survivingSource(gap.from)] as const)) {
      if (source) draft.set("wires", wire.to, source);
      else
        cutWire(
          draft,
          wire,
          `Nothing wired into ${labelOf(draft.scope, wire.from.node)} could take its place.`,
        );
    }
    for (const id of unwrapped) {
      const freed = childrenOf(draft.scope, id);
      relocate(draft, freed, placeOf(draft, id));
    }
    for (const id of doomed) draft.remove(id);
    settle(
      draft,
      "mend",
      gaps.map(({ to }) => to.node),
    );
  });
}

/** Whether a problem is a wire whose node or socket is gone, as after a change of code. */
export function isBrokenWire({ code }: { code: string }): boolean {
  return ["dangling-wire", "unknown-input", "unknown-output"].includes(code);
}

export function removeBrokenWires(target: Target): EditResult {
  return edit(target, (draft) => {
    for (const { node, socket = "", message } of checkScope(draft.scope).filter(isBrokenWire)) {
      const from = draft.node(node).wires?.[socket];
      if (from) cutWire(draft, { from, to: { node, socket } }, message);
    }
    settle(draft, "cut");
  });
}
