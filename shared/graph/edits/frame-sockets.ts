import { childrenOf, definitionOf, labelOf } from "../checks/structure";
import { DOCUMENT_LIMITS } from "../file/limits";
import type { SocketSpec, ValueType } from "../schema";
import { carriedSockets, shapeOf, slotKey } from "../shape";
import { newCarried } from "./carry-through";
import { type Draft, refuse, withoutUndefined } from "./draft";
import { type EditResult, edit, type Target } from "./edit";
import { uniqueKey } from "./names";
import { removeNodes } from "./remove";
import { settle } from "./settle";

type CarriedType = ValueType | "any";

/** After a frame has lost sockets: their values go too, lest a later socket with the same key inherit them. */
function reshape(draft: Draft, id: string): void {
  const keys = new Set(shapeOf(draft.scope, id).inputs.map(({ key }) => key));
  for (const field of ["values", "keyframes"] as const) {
    for (const socket of Object.keys(draft.node(id)[field] ?? {})) {
      if (!keys.has(socket)) draft.set(field, { node: id, socket }, undefined);
    }
  }
  draft.grown.add(id);
  settle(draft, "cut");
}

function editCarried(
  target: Target,
  id: string,
  change: (sockets: readonly SocketSpec[], draft: Draft) => SocketSpec[],
): EditResult {
  return edit(target, (draft) => {
    const node = draft.node(id);
    if (!definitionOf(draft.scope, id)?.carries)
      refuse(`${labelOf(draft.scope, id)} carries no values of your own.`);
    draft.update(id, { sockets: change(carriedSockets(node), draft) });
    reshape(draft, id);
  });
}

export function addCarried(target: Target, id: string, type: CarriedType = "any"): EditResult {
  return editCarried(target, id, (sockets, draft) => {
    if (sockets.length >= DOCUMENT_LIMITS.sockets)
      refuse(`A frame carries at most ${DOCUMENT_LIMITS.sockets} values.`);
    return [...sockets, newCarried(draft, id, sockets, "Value", type)];
  });
}

export function updateCarried(
  target: Target,
  id: string,
  key: string,
  { label, type }: { label?: string; type?: CarriedType },
): EditResult {
  const change = withoutUndefined({ label: label?.trim() || undefined, type }) as Partial<SocketSpec>;
  return editCarried(target, id, (sockets) =>
    sockets.map((spec) => (spec.key === key ? { ...spec, ...change } : spec)),
  );
}

export function removeCarried(target: Target, id: string, key: string): EditResult {
  return editCarried(target, id, (sockets) => sockets.filter((spec) => spec.key !== key));
}

function repeatableSlots(draft: Draft, id: string): string[] {
  const slots = draft.node(id) && definitionOf(draft.scope, id)?.slots;
  if (!slots || !("repeatable" in slots))
    refuse(`The slots of ${labelOf(draft.scope, id)} cannot be changed.`);
  return shapeOf(draft.scope, id).slots.map((slot) => slot.id);
}

export function addSlot(target: Target, id: string): EditResult {
  return edit(target, (draft) => {
    const slots = repeatableSlots(draft, id);
    if (slots.length >= DOCUMENT_LIMITS.slots) refuse(`A frame has at most ${DOCUMENT_LIMITS.slots} slots.`);
    const letter = [..."abcdefghijklmnopqrstuvwxyz"].find((name) => !slots.includes(name));
    draft.update(id, { slots: [...slots, letter ?? uniqueKey("slot", (name) => slots.includes(name), "_")] });
    reshape(draft, id);
  });
}

/** The slot goes with what it holds. */
export function removeSlot(target: Target, id: string, slot: string): EditResult {
  return edit(target, (draft) => {
    const slots = repeatableSlots(draft, id).filter((other) => other !== slot);
    if (slots.length === 0) refuse(`${labelOf(draft.scope, id)} needs at least one slot.`);
    const held = childrenOf(draft.scope, id).filter((child) => draft.node(child).slot === slot);
    if (held.length > 0) {
      draft.notices.push(
        `The slot's ${held.length > 1 ? `${held.length} nodes were` : "node was"} removed with it.`,
      );
    }
    removeNodes(draft, held);
    for (const socket of Object.keys(draft.node(id).wires ?? {})) {
      if (socket.startsWith(slotKey(slot, ""))) draft.set("wires", { node: id, socket }, undefined);
    }
    draft.update(id, { slots });
    reshape(draft, id);
  });
}
