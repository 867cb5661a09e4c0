import { DOMAINS } from "../../library/host-nodes";
import { needsAllItems } from "../checks/group-traits";
import { placementFault } from "../checks/placement";
import {
  ancestorsOf,
  childrenOf,
  isGroupEdge,
  labelOf,
  type Place,
  placeOf,
  roleAt,
  roleOfGroup,
  wiresFrom,
} from "../checks/structure";
import { reachable } from "../checks/traversal";
import type { GraphNode } from "../schema";
import { domainKind, inputOf, type Scope, shapeOf } from "../shape";
import { type Draft, refuse } from "./draft";
import type { Point } from "./edit";
import { boundsOf, boxOf, layoutOf, originIn } from "./layout";
import { shift } from "./make-room";
import { frameInsets, GAP } from "./node-size";

export type NewNode = Omit<GraphNode, "x" | "y">;

export const NO_MOVE: Point = { x: 0, y: 0 };

/** A poem that follows what is wired into it. */
export const AUTOMATIC_POEM: NewNode = { type: "@poem", values: { domain: DOMAINS.indexOf("input") } };

export function isAutomatic(node: GraphNode | undefined): boolean {
  return node?.type === "@poem" && domainKind(node) === "input";
}

/** What a frame holds, without its notes. */
export function workingChildren(scope: Scope, id: string): string[] {
  return childrenOf(scope, id).filter((child) => scope.nodes[child]?.type !== "@note");
}

export function withContents(scope: Scope, ids: Iterable<string>): Set<string> {
  return reachable(ids, (id) => childrenOf(scope, id));
}

/** A place with a slot if its frame has slots, and none otherwise. */
export function completePlace(draft: Draft, { parent, slot }: Place): Place {
  if (parent === undefined || !draft.node(parent)) return {};
  const { slots } = shapeOf(draft.scope, parent);
  return { parent, slot: (slots.find(({ id }) => id === slot) ?? slots[0])?.id };
}

/** What a node stores to be drawn at `at` in that place. */
export function storedAt(scope: Scope, at: Point, { parent, slot }: Place): Place & Point {
  const origin = originIn(parent === undefined ? undefined : boxOf(scope, parent), slot);
  return { parent, slot, x: at.x - origin.x, y: at.y - origin.y };
}

/** Puts nodes in another place, and leaves them where they are drawn, but for `delta`. */
export function relocate(draft: Draft, ids: readonly string[], place: Place, delta = NO_MOVE): void {
  const { scope } = draft;
  const stored = ids.map((id) => {
    const { origin } = boxOf(scope, id);
    return [id, storedAt(scope, { x: origin.x + delta.x, y: origin.y + delta.y }, place)] as const;
  });
  for (const [id, fields] of stored) draft.update(id, fields);
}

/** Makes a frame around nodes that lie in one place. */
export function enclose(draft: Draft, ids: readonly string[], frame: NewNode): string {
  const place = placeOf(draft, ids[0] as string);
  const corner = boundsOf(ids.map((id) => ({ ...draft.node(id), width: 0, height: 0 })));
  const parent = draft.add({ ...frame, ...place, x: 0, y: 0 });
  const { left, top } = frameInsets(shapeOf(draft.scope, parent));
  const origin = { x: corner.x - left, y: corner.y - top };
  draft.update(parent, origin);
  const inside = completePlace(draft, { parent });
  for (const id of ids) {
    const { x, y } = draft.node(id);
    draft.update(id, { ...inside, x: x - origin.x, y: y - origin.y });
  }
  draft.grown.add(parent);
  return parent;
}

/** Moves nodes out of frames that cannot hold them, and makes one poem around the verses that need one. */
export function rehome(draft: Draft, ids: readonly string[]): void {
  const homeless: string[] = [];
  for (const id of ids) {
    const { type } = draft.node(id);
    for (let place = placeOf(draft, id); ; place = placeOf(draft, id)) {
      const fault = placementFault(draft.scope, type, place);
      const isOutsidePoems = place.parent === undefined || draft.node(place.parent).type === "@passes";
      // A verse dropped in a group made of poems would otherwise change where the whole group may lie.
      const wouldLoosen =
        place.parent === undefined &&
        draft.start.group &&
        roleOfGroup(draft.start.library, draft.start.group) === "host";
      if (isOutsidePoems && roleAt(draft.scope, id) === "verse" && (fault || wouldLoosen)) homeless.push(id);
      else if (fault && place.parent === undefined) refuse(`${labelOf(draft.scope, id)} ${fault}.`);
      else if (fault && place.parent !== undefined) {
        draft.grown.add(place.parent);
        relocate(draft, [id], isGroupEdge(type) ? {} : placeOf(draft, place.parent));
        continue;
      }
      break;
    }
    if (homeless.at(-1) !== id) draft.grown.add(id);
  }
  if (homeless.length > 0) enclose(draft, homeless, AUTOMATIC_POEM);
}

/** Nodes that have moved from one poem to another read what their new poem lends. */
export function relend(draft: Draft, from: string, to: string): void {
  const { scope } = draft;
  const moved = wiresFrom(scope, from).filter(({ to: end }) => {
    const input = inputOf(scope, end);
    return ancestorsOf(scope, end.node).includes(to) && !(input && needsAllItems(scope, end.node, input));
  });
  for (const wire of moved) draft.set("wires", wire.to, { node: to, socket: wire.from.socket });
}

/** Moves some of a poem's children to a new poem at its right: an automatic one, or one of the same size. */
export function splitOff(
  draft: Draft,
  poem: string,
  ids: readonly string[],
  domain: "automatic" | "same",
): string {
  const { parent, x, y, values, wires, keyframes } = draft.node(poem);
  const fields = domain === "same" ? { type: "@poem", values, wires, keyframes } : AUTOMATIC_POEM;
  const later = draft.add({ ...fields, parent, x, y });
  for (const id of ids) draft.update(id, { parent: later });
  relend(draft, poem, later);
  const [early, late] = [boxOf(draft.scope, poem), boxOf(draft.scope, later)];
  shift(draft, later, { x: Math.max(0, early.x + early.width + GAP - late.x), y: 0 });
  draft.grown.add(poem).add(later);
  return later;
}

/** Moves all that a poem holds into a place within the poem `into`, and removes it. */
export function mergePoem(draft: Draft, poem: string, into: string, place: Place = { parent: into }): void {
  const children = childrenOf(draft.scope, poem);
  const wires = wiresFrom(draft.scope, poem);
  relocate(draft, children, place);
  for (const { from, to } of wires) draft.set("wires", to, { ...from, node: into });
  draft.remove(poem);
  for (const id of children) draft.grown.add(id);
}

export function dropEmptiedPoems(draft: Draft): void {
  const { scope, start } = draft;
  const emptied = Object.keys(scope.nodes).filter(
    (id) =>
      isAutomatic(scope.nodes[id]) &&
      childrenOf(scope, id).length + wiresFrom(scope, id).length === 0 &&
      (!start.nodes[id] || childrenOf(start, id).length > 0),
  );
  for (const id of emptied) draft.remove(id);
}

/** A spot below all that a place holds. */
export function freeSpot(scope: Scope, { parent, slot }: Place): Point {
  const held = childrenOf(scope, parent).filter((id) => scope.nodes[id]?.slot === slot);
  if (held.length > 0) {
    const { x, y, height } = boundsOf(held.map((id) => boxOf(scope, id)));
    return { x, y: y + height + GAP * (parent === undefined ? 3 : 1) };
  }
  const frame = parent === undefined ? undefined : layoutOf(scope).get(parent);
  if (!frame || parent === undefined) return NO_MOVE;
  const { left, top } = frameInsets(shapeOf(scope, parent));
  return { x: frame.x + left, y: frame.y + (frame.slots.find(({ id }) => id === slot)?.y ?? top) };
}
