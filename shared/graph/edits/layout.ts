import { childrenOf, nodeOf, type Place } from "../checks/structure";
import { remember } from "../checks/traversal";
import { isFrame, type Scope, shapeOf } from "../shape";
import type { Point } from "./edit";
import {
  EMPTY_BODY,
  FRAME_MIN_WIDTH,
  FRAME_PADDING,
  frameInsets,
  frameRows,
  handBacks,
  nodeSize,
  ROW_HEIGHT,
  type Row,
  type Size,
  SLOT_HEADER_HEIGHT,
} from "./node-size";

export type Rectangle = Point & Size;

export interface SlotBand {
  id: string;
  /** From the top of its frame's box. */
  y: number;
  height: number;
  /** How far its nodes are drawn below their stored places, to clear the slots above. */
  push: number;
}

export interface Box extends Rectangle {
  /** The point that the stored places of its children count from. A frame's corner may lie elsewhere. */
  origin: Point;
  /** It lies in a collapsed frame. */
  hidden: boolean;
  slots: readonly SlotBand[];
  rows: readonly Row[];
}

/** A box from its node's origin. */
type Fitted = Omit<Box, "origin" | "hidden">;

export function boundsOf(rectangles: readonly Rectangle[]): Rectangle {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of rectangles) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** A node whose definition is missing stays a frame while it holds something. */
export function holdsNodes(scope: Scope, id: string): boolean {
  return isFrame(shapeOf(scope, id).definition) || childrenOf(scope, id).length > 0;
}

/** The slot that a child is drawn in: the first, if its own is gone. */
function slotIndex(slots: readonly { id: string }[], slot: string | undefined): number {
  return Math.max(
    0,
    slots.findIndex(({ id }) => id === slot),
  );
}

function fitFrame(scope: Scope, id: string, fitted: Map<string, Fitted>): Fitted {
  const shape = shapeOf(scope, id);
  const insets = frameInsets(shape);
  const header = shape.slots.length > 0 ? SLOT_HEADER_HEIGHT : 0;
  const bands = (shape.slots.length > 0 ? shape.slots : [undefined]).map((slot) => ({
    id: slot?.id,
    held: [] as Rectangle[],
  }));
  for (const child of childrenOf(scope, id)) {
    const node = nodeOf(scope, child);
    const { x, y, width, height } = fit(scope, child, fitted);
    bands[slotIndex(shape.slots, node.slot)]?.held.push({ x: node.x + x, y: node.y + y, width, height });
  }
  const all = bands.flatMap(({ held }) => held);
  const content = all.length > 0 ? boundsOf(all) : { x: insets.left, width: EMPTY_BODY.width };
  const width = Math.max(FRAME_MIN_WIDTH, insets.left + content.width + insets.right);
  const first = bands[0]?.held ?? [];
  const y = first.length > 0 ? boundsOf(first).y - header - insets.top : 0;

  const slots: SlotBand[] = [];
  const slotTops = new Map<string | undefined, number>();
  let bottom = insets.top;
  for (const [index, band] of bands.entries()) {
    const top = bottom + header;
    const held = band.held.length > 0 ? boundsOf(band.held) : { y: y + top, height: EMPTY_BODY.height };
    const push = Math.max(0, y + top - held.y);
    const railBottom = top + handBacks(shape, band.id, index).length * ROW_HEIGHT;
    const end = Math.max(held.y + push + held.height - y, railBottom) + FRAME_PADDING;
    if (band.id !== undefined) slots.push({ id: band.id, y: bottom, height: end - bottom, push });
    slotTops.set(band.id, top);
    bottom = end;
  }
  const rows = frameRows(shape, width, slotTops);
  const height = Math.max(bottom, ...rows.map((row) => row.y + ROW_HEIGHT + FRAME_PADDING));
  const last = slots.at(-1);
  if (last) last.height = height - last.y;
  return { x: content.x - insets.left, y, width, height, slots, rows };
}

function fit(scope: Scope, id: string, fitted: Map<string, Fitted>): Fitted {
  const node = nodeOf(scope, id);
  const frame = holdsNodes(scope, id) ? fitFrame(scope, id, fitted) : undefined;
  const box =
    frame && !node.collapsed
      ? frame
      : { x: frame?.x ?? 0, y: frame?.y ?? 0, slots: [], ...nodeSize(node, shapeOf(scope, id)) };
  fitted.set(id, box);
  return box;
}

/** Where everything is drawn, in canvas units. Frames come before what they hold. */
export const layoutOf = remember((scope: Scope): ReadonlyMap<string, Box> => {
  const fitted = new Map<string, Fitted>();
  const boxes = new Map<string, Box>();
  const place = (id: string, frame: Box | undefined, hidden: boolean): void => {
    const node = nodeOf(scope, id);
    const own = fitted.get(id) ?? fit(scope, id, fitted);
    const base = originIn(frame, node.slot);
    const origin = { x: base.x + node.x, y: base.y + node.y };
    const { width, height, slots, rows } = own;
    const box = { x: origin.x + own.x, y: origin.y + own.y, width, height, slots, rows, origin, hidden };
    boxes.set(id, box);
    for (const child of childrenOf(scope, id)) place(child, box, hidden || Boolean(node.collapsed));
  };
  for (const id of childrenOf(scope, undefined)) place(id, undefined, false);
  return boxes;
});

export const boxOf = (scope: Scope, id: string): Box => layoutOf(scope).get(id) as Box;

/** The point that stored places count from, in one slot of a frame or on the bare canvas. */
export function originIn(frame: Box | undefined, slot: string | undefined): Point {
  if (!frame) return { x: 0, y: 0 };
  return { x: frame.origin.x, y: frame.origin.y + (frame.slots[slotIndex(frame.slots, slot)]?.push ?? 0) };
}

/** The innermost open frame under a point, and its slot there. */
export function placeAt(scope: Scope, { x, y }: Point, ignoring: readonly string[] = []): Place {
  const isUnder = (id: string): boolean => {
    const box = boxOf(scope, id);
    const isInside = x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
    return (
      isInside &&
      isFrame(shapeOf(scope, id).definition) &&
      !scope.nodes[id]?.collapsed &&
      !ignoring.includes(id)
    );
  };
  let place: Place = {};
  for (;;) {
    const parent = childrenOf(scope, place.parent).findLast(isUnder);
    if (parent === undefined) return place;
    const { slots, y: top } = boxOf(scope, parent);
    const slot = slots.findLast((band) => top + band.y <= y) ?? slots[0];
    place = slot ? { parent, slot: slot.id } : { parent };
  }
}
