import type { Point } from "#shared/graph/edits/edit";
import type { Rectangle } from "#shared/graph/edits/layout";
import { FRAME_HEADER_HEIGHT, HEADER_HEIGHT } from "#shared/graph/edits/node-size";
import { overlaps } from "#shared/graph/edits/obstacles";
import { socketColor } from "../../theme/colors";
import { tintOf } from "../help/help-text";
import { curveBetween, grown, shifted } from "../scene/geometry";
import type { NodeView, WireView } from "../scene/scene";
import { ink, mix } from "./ink";
import { paintNote, paintRows } from "./paint-rows";

export interface Painting {
  nodes: Iterable<NodeView>;
  wires: Iterable<WireView>;
  /** The part of the scene that fills the element. */
  area: Rectangle;
  /** CSS pixels to a canvas unit. */
  zoom: number;
  /** How far a node is drawn from its place. */
  shiftOf?: (id: string) => Point | undefined;
  outlineOf?: (id: string) => string | undefined;
}

const STILL = { x: 0, y: 0 };
const TEXT_ZOOM = 0.22;
const ROWS_ZOOM = 0.34;
/** From here on few nodes are in view, and they are painted much as their elements look. */
const CLOSE_ZOOM = 0.5;

function paintWires(context: CanvasRenderingContext2D, { wires, area, zoom, shiftOf }: Painting): void {
  // Lines no wider than a pixel take a far quicker path through the rasteriser.
  context.lineWidth = zoom >= CLOSE_ZOOM ? 2 : 1 / (zoom * devicePixelRatio);
  for (const { start, end, curve, bounds } of wires) {
    const [from, to] = [shiftOf?.(start.node), shiftOf?.(end.node)];
    if (!from && !to && !overlaps(area, bounds)) continue;
    const [a, b, c, d] =
      from || to ? curveBetween(shifted(curve[0], from ?? STILL), shifted(curve[3], to ?? STILL)) : curve;
    context.strokeStyle = ink(socketColor(start.type));
    context.beginPath();
    context.moveTo(a.x, a.y);
    context.bezierCurveTo(b.x, b.y, c.x, c.y, d.x, d.y);
    context.stroke();
  }
}

function paintNode(
  context: CanvasRenderingContext2D,
  view: NodeView,
  box: Rectangle,
  { zoom, outlineOf }: Painting,
): void {
  const { x, y, width } = box;
  const tint = tintOf(view.definition);
  const header = view.open ? FRAME_HEADER_HEIGHT : HEADER_HEIGHT;
  const lettered = zoom >= TEXT_ZOOM;
  const isClose = zoom >= CLOSE_ZOOM;
  const isNote = view.node.type === "@note";
  const fill = (color: string, part: Rectangle, corners: number[]): void => {
    context.fillStyle = color;
    if (isClose) {
      context.beginPath();
      context.roundRect(part.x, part.y, part.width, part.height, corners);
      context.fill();
    } else context.fillRect(part.x, part.y, part.width, part.height);
  };
  const outline = outlineOf?.(view.id);
  if (outline) fill(ink(outline), grown(box, 2 / zoom), [10]);
  else if (isClose) fill(ink("var(--border-strong)"), grown(box, 1), [9]);
  const body = view.open ? mix(tint, 9, "canvas") : mix(tint, lettered ? 0 : 35, "raised");
  fill(isNote ? ink("var(--warning-soft)") : body, box, [8]);
  if (!isNote)
    fill(mix(tint, lettered ? 20 : view.open ? 45 : 85, "raised"), { ...box, height: header }, [8, 8, 0, 0]);
  if (!lettered) return;
  context.font = `600 ${isClose ? (view.open ? 14 : 13) : zoom < ROWS_ZOOM ? 22 : 16}px "Inter Variable"`;
  context.fillStyle = ink("var(--text)");
  context.fillText(view.label, x + (isClose ? 25 : 10), y + header / 2 + 1, width - 32);
  if (isNote && isClose) paintNote(context, view, box);
  else if (zoom >= ROWS_ZOOM) paintRows(context, view, box, isClose);
}

/** Paints nodes and wires as flat shapes, with as many words as the zoom leaves legible. */
export function paintScene(canvas: HTMLCanvasElement, painting: Painting): void {
  const { area, zoom, shiftOf } = painting;
  const scale = zoom * devicePixelRatio;
  const [width, height] = [Math.round(area.width * scale), Math.round(area.height * scale)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.reset();
  context.setTransform(scale, 0, 0, scale, -area.x * scale, -area.y * scale);
  context.textBaseline = "middle";
  const placed = [...painting.nodes]
    .map((view) => {
      const shift = shiftOf?.(view.id);
      return { view, box: shift ? shifted(view.box, shift) : view.box };
    })
    .filter(({ box }) => overlaps(area, box));
  for (const { view, box } of placed) if (view.open) paintNode(context, view, box, painting);
  paintWires(context, painting);
  for (const { view, box } of placed) if (!view.open) paintNode(context, view, box, painting);
}
