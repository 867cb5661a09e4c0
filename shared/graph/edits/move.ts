import {
  ancestorsOf,
  childrenOf,
  definitionOf,
  labelOf,
  placeOf,
  poemOf,
  roleAt,
  samePlace,
} from "../checks/structure";
import { isFrame } from "../shape";
import { newNode } from "./add";
import { carryThrough } from "./carry-through";
import { type Draft, refuse } from "./draft";
import { type EditResult, edit, type Place, type Point, type Target } from "./edit";
import { completePlace, enclose, rehome, relend, relocate, withContents, workingChildren } from "./frames";
import { boxOf } from "./layout";
import { shift } from "./make-room";
import { settle } from "./settle";

function move(draft: Draft, ids: readonly string[], delta: Point): void {
  if (delta.x === 0 && delta.y === 0) return;
  const { scope } = draft;
  // Nodes that the slots above have pushed down are stored where they are drawn, so that they follow the pointer.
  const frames = new Set(
    ids.filter((id) => draft.node(id).slot !== undefined).map((id) => draft.node(id).parent),
  );
  const pushed = [...frames].flatMap((frame) =>
    childrenOf(scope, frame).map((id) => {
      const slots = frame === undefined ? [] : boxOf(scope, frame).slots;
      return [id, slots.find((slot) => slot.id === draft.node(id).slot)?.push ?? 0] as const;
    }),
  );
  for (const [id, y] of pushed) shift(draft, id, { x: 0, y });
  for (const id of ids) shift(draft, id, delta);
}

export function moveNodes(target: Target, ids: readonly string[], delta: Point): EditResult {
  return edit(target, (draft) => move(draft, draft.roots(ids), delta));
}

/** Whether dropping these in `place` only moves them. All of a poem's verses, dragged to bare canvas, take their poem along. */
function staysPut(draft: Draft, id: string, place: Place, dragged: ReadonlySet<string>): boolean {
  const { parent } = draft.node(id);
  if (samePlace(placeOf(draft, id), place)) return true;
  if (parent === undefined || draft.node(parent).type !== "@poem" || roleAt(draft.scope, id) !== "verse")
    return false;
  return (
    samePlace(placeOf(draft, parent), place) &&
    workingChildren(draft.scope, parent).every((child) => dragged.has(child))
  );
}

/** The end of a drag. Wires that are illegal in the new place are removed, and reported. */
export function reparentNodes(
  target: Target,
  ids: readonly string[],
  wanted: Place,
  delta: Point,
): EditResult {
  return edit(target, (draft) => {
    const roots = draft.roots(ids);
    const place = completePlace(draft, wanted);
    const dragged = withContents(draft.scope, roots);
    if (place.parent !== undefined) {
      const name = labelOf(draft.scope, place.parent);
      if (dragged.has(place.parent)) refuse(`${name} cannot go inside itself.`);
      if (!isFrame(definitionOf(draft.scope, place.parent))) refuse(`${name} is not a frame.`);
    }
    const staying = new Set(roots.filter((id) => staysPut(draft, id, place, dragged)));
    const byPoem = new Map<string | undefined, string[]>();
    for (const id of roots) if (!staying.has(id)) byPoem.getOrInsert(poemOf(draft.scope, id), []).push(id);
    move(draft, [...staying], delta);
    if (byPoem.size === 0) return;

    const left = new Set(roots.flatMap((id) => ancestorsOf(draft, id)));
    relocate(draft, [...byPoem.values()].flat(), place, delta);
    for (const [oldPoem, moved] of byPoem) {
      rehome(draft, moved);
      const newPoems = new Set(moved.map((id) => poemOf(draft.scope, id)));
      for (const poem of newPoems) if (oldPoem && poem && poem !== oldPoem) relend(draft, oldPoem, poem);
    }
    const arrivals = new Set(dragged);
    for (let at = place; at.parent !== undefined && !left.has(at.parent); at = placeOf(draft, at.parent)) {
      carryThrough(draft, at.parent, arrivals, at.slot);
      arrivals.add(at.parent);
    }
    settle(draft, "cut", dragged);
  });
}

/** Puts a new frame around nodes that lie side by side: a stanza around verses, or Passes around poems. */
export function wrapInStanza(target: Target, ids: readonly string[], type: string): EditResult {
  return edit(target, (draft) => {
    const frame = newNode(draft, type);
    const definition = draft.scope.library.definitions.get(type);
    if (!definition || !isFrame(definition)) refuse(`${definition?.label} is not a frame.`);
    const holdsPoems = definition.kind === "passes";
    const roots = draft.roots(holdsPoems ? ids.map((id) => poemOf(draft.scope, id) ?? id) : ids);
    const first = roots[0] ?? refuse("Select the nodes to wrap first.");
    const stranger = roots.find(
      (id) => !holdsPoems && !["verse", "anywhere"].includes(roleAt(draft.scope, id)),
    );
    if (stranger) refuse(`${labelOf(draft.scope, stranger)} cannot lie in ${definition.label}.`);
    if (roots.some((id) => !samePlace(placeOf(draft, id), placeOf(draft, first)))) {
      refuse("Select nodes that lie side by side in one frame.");
    }
    if (definition.kind === "poem" && ancestorsOf(draft, first).length > 0)
      refuse("These nodes already lie in a frame.");
    const orders = roots.flatMap((id) => draft.node(id).order ?? []);
    const order = orders.length > 0 && definition.kind === "stanza" ? Math.min(...orders) : frame.order;
    const id = enclose(draft, roots, { ...frame, order });
    draft.created.push(id);
    rehome(draft, [id]);
    carryThrough(draft, id, withContents(draft.scope, roots));
    settle(draft, "cut", roots);
  });
}
