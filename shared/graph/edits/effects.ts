import { dependenciesOf } from "../checks/dependencies";
import { definitionOf, labelOf, nodeOf, placeOf } from "../checks/structure";
import { postOrder, remember } from "../checks/traversal";
import type { Nodes } from "../schema";
import type { Scope } from "../shape";
import { refuse } from "./draft";
import { type EditResult, edit, type Target } from "./edit";

export interface EffectRank {
  /** From 0. */
  index: number;
  count: number;
}

/** An order after every effect there is. */
export function nextOrder(nodes: Nodes): number {
  return Object.values(nodes).reduce((last, { order = 0 }) => Math.max(last, Math.floor(order)), 0) + 1;
}

/** The effects of each frame and slot, as they run: by `order`, but after those that they are wired to. */
const effectSequences = remember((scope: Scope): string[][] => {
  const byPlace = new Map<string, string[]>();
  for (const [id, { order }] of Object.entries(scope.nodes)) {
    if (order !== undefined || definitionOf(scope, id)?.effect)
      byPlace.getOrInsert(JSON.stringify(placeOf(scope, id)), []).push(id);
  }
  const byOrder = (a: string, b: string): number =>
    (nodeOf(scope, a).order ?? 0) - (nodeOf(scope, b).order ?? 0);
  return [...byPlace.values()].map((effects) => {
    const members = new Set(effects);
    const feeders = (id: string): string[] =>
      [...(dependenciesOf(scope, "poems").upstream(id) ?? [])].sort(byOrder);
    return postOrder(effects.sort(byOrder), feeders).filter((id) => members.has(id));
  });
});

export const effectOrder = remember(
  (scope: Scope): ReadonlyMap<string, EffectRank> =>
    new Map(
      effectSequences(scope).flatMap((ids) =>
        ids.map((id, index) => [id, { index, count: ids.length }] as const),
      ),
    ),
);

export function reorderEffect(target: Target, id: string, index: number): EditResult {
  return edit(target, (draft) => {
    const name = draft.node(id) && labelOf(draft.scope, id);
    const sequence =
      effectSequences(draft.scope).find((ids) => ids.includes(id)) ??
      refuse(`${name} has no effect, so it needs no order.`);
    const wanted = sequence.filter((other) => other !== id).toSpliced(Math.max(0, index), 0, id);
    for (const [position, effect] of wanted.entries()) draft.update(effect, { order: position + 1 });
    if (effectOrder(draft.scope).get(id)?.index !== wanted.indexOf(id)) {
      refuse(`Wires decide where ${name} runs. Change them to change its order.`);
    }
  });
}
