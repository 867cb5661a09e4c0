import { ancestorsOf, childrenOf, placeOf, samePlace, wiresFrom } from "../checks/structure";
import { reachable } from "../checks/traversal";
import type { Scope } from "../shape";
import type { Draft } from "./draft";
import type { Point } from "./edit";
import { boundsOf, boxOf, type Rectangle } from "./layout";
import { GAP } from "./node-size";
import { Obstacles } from "./obstacles";

/** The moves right, down, left and up that take `box` clear of `obstacle`. */
function waysOut(box: Rectangle, obstacle: Rectangle): Point[] {
  return [
    { x: obstacle.x + obstacle.width + GAP - box.x, y: 0 },
    { x: 0, y: obstacle.y + obstacle.height + GAP / 2 - box.y },
    { x: obstacle.x - GAP - box.x - box.width, y: 0 },
    { x: 0, y: obstacle.y - GAP / 2 - box.y - box.height },
  ];
}

/** Whether a node, or anything in it, is wired from `source` or from anything in that. */
function reads(scope: Scope, id: string, source: string): boolean {
  return [...reachable([id], (frame) => childrenOf(scope, frame))].some((reader) =>
    Object.values(scope.nodes[reader]?.wires ?? {}).some(
      ({ node }) => scope.nodes[node] && [node, ...ancestorsOf(scope, node)].includes(source),
    ),
  );
}

/** Keeps going out of `first` until nothing in `settled` is in the way: to the right if it `follows`, else the shortest way. */
function slideClear(
  start: Rectangle,
  first: Rectangle,
  settled: Obstacles<Rectangle>,
  follows: boolean,
): Rectangle {
  const lengths = waysOut(start, first).map(({ x, y }) => Math.abs(x + y));
  const direction = follows ? 0 : lengths.indexOf(Math.min(...lengths));
  let box = start;
  for (let obstacle: Rectangle | undefined = first; obstacle; obstacle = settled.firstOver(box)) {
    const { x, y } = waysOut(box, obstacle)[direction] as Point;
    box = { ...box, x: box.x + x, y: box.y + y };
  }
  return box;
}

function clearAround(
  scope: Scope,
  anchors: readonly string[],
  siblings: readonly string[],
): Map<string, Point> {
  const boxAt = (id: string): Rectangle => boxOf(scope, id);
  const centre = boxAt(anchors[0] as string);
  const distance = (id: string): number => Math.hypot(boxAt(id).x - centre.x, boxAt(id).y - centre.y);
  const isAnchor = new Set(anchors);
  const others = siblings.filter((id) => !isAnchor.has(id)).sort((a, b) => distance(a) - distance(b));
  const settled = new Obstacles();
  // Overlaps that the user made, between nodes that stay where they are, are left alone.
  const intruders = new Obstacles<Rectangle & { id: string }>();
  const moves = new Map<string, Point>();
  for (const id of [...anchors, ...others]) {
    const start = boxAt(id);
    const obstacle = intruders.firstOver(start);
    const follows = obstacle !== undefined && start.x > obstacle.x && reads(scope, id, obstacle.id);
    const box = obstacle ? slideClear(start, obstacle, settled, follows) : start;
    if (obstacle) moves.set(id, { x: box.x - start.x, y: box.y - start.y });
    if (obstacle || isAnchor.has(id)) intruders.add({ ...box, id });
    settled.add(box);
  }
  return moves;
}

export function shift(draft: Draft, id: string, delta: Point): void {
  const { x, y } = draft.node(id);
  draft.update(id, { x: x + delta.x, y: y + delta.y });
}

/**
 * Moves all that a node feeds to its right, in its own frame and in each around it. What lies left of `edge`
 * stays, since a wire may also run backward.
 */
export function makeRoomAfter(draft: Draft, id: string, edge: number): void {
  const wired = draft.scope;
  const fed = reachable([id], (node) => wiresFrom(wired, node).map(({ to }) => to.node));
  const holdsFed = reachable(fed, (node) => ancestorsOf(wired, node).slice(0, 1));
  for (const frame of [id, ...ancestorsOf(wired, id)]) {
    const { scope } = draft;
    const place = placeOf(scope, frame);
    const { x, width } = boxOf(scope, frame);
    const later = childrenOf(scope, place.parent).filter(
      (other) =>
        other !== frame &&
        holdsFed.has(other) &&
        samePlace(placeOf(scope, other), place) &&
        boxOf(scope, other).x >= edge,
    );
    const distance = x + width + GAP - boundsOf(later.map((other) => boxOf(scope, other))).x;
    if (distance <= 0) continue;
    for (const other of later) {
      shift(draft, other, { x: distance, y: 0 });
      draft.grown.add(other);
    }
  }
}

/** Pushes nodes out of the way of those that have grown, and of the frames that grew with them. */
export function makeRoom(draft: Draft): void {
  const byDepth = new Map<number, string[]>();
  for (const id of draft.grown) {
    if (!draft.nodes[id]) continue;
    for (const [depth, frame] of [id, ...ancestorsOf(draft, id)].reverse().entries())
      byDepth.getOrInsert(depth, []).push(frame);
  }
  for (let depth = byDepth.size - 1; depth >= 0; depth--) {
    const { scope } = draft;
    const byPlace = new Map<string, string[]>();
    for (const id of new Set(byDepth.get(depth)))
      byPlace.getOrInsert(JSON.stringify(placeOf(scope, id)), []).push(id);
    const moves = [...byPlace.values()].flatMap((anchors) => {
      const place = placeOf(scope, anchors[0] as string);
      const siblings = childrenOf(scope, place.parent).filter((id) => samePlace(placeOf(scope, id), place));
      return [...clearAround(scope, anchors, siblings)];
    });
    for (const [id, delta] of moves) shift(draft, id, delta);
  }
}
