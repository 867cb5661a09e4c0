import type { Point } from "#shared/graph/edits/edit";
import type { Rectangle } from "#shared/graph/edits/layout";
import { overlaps } from "#shared/graph/edits/make-room";
import { FRAME_HEADER_HEIGHT, HEADER_HEIGHT } from "#shared/graph/edits/node-size";
import { socketColor } from "../../theme/colors";
import { tintOf } from "../help/help-text";
import { curveBetween, shifted } from "../scene/geometry";
import { portPoint } from "../scene/ports";
import type { NodeView, WireView } from "../scene/scene";

const resolved = new Map<string, string>();

/** A 2D context knows neither variables nor themes, so the page works each colour out once. */
function ink(color: string): string {
  const key = `${document.documentElement.dataset.theme} ${color}`;
  if (!resolved.has(key)) {
    const sample = document.body.appendChild(document.createElement("i"));
    sample.style.color = color;
    resolved.set(key, getComputedStyle(sample).color);
    sample.remove();
  }
  return resolved.get(key) as string;
}

const mix = (tint: string, percent: number, base: string): string =>
  ink(`color-mix(in srgb, ${tint} ${percent}%, var(--surface-${base}))`);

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

function paintWires(context: CanvasRenderingContext2D, { wires, area, zoom, shiftOf }: Painting): void {
  // Lines no wider than a pixel take a far quicker path through the rasteriser.
  context.lineWidth = 1 / (zoom * devicePixelRatio);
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

function paintRows(context: CanvasRenderingContext2D, { ports, node }: NodeView, corner: Point): void {
  context.font = '12px "Inter Variable"';
  for (const port of ports) {
    const { x, y } = shifted(portPoint(port), corner);
    context.fillStyle = ink(socketColor(port.socket.type));
    context.fillRect(x - 5, y - 5, 10, 10);
    if (node.collapsed) continue;
    context.fillStyle = ink("var(--text-muted)");
    context.textAlign = port.side === "input" ? "left" : "right";
    context.fillText(port.socket.label, x + (port.side === "input" ? 14 : -14), y, port.width - 20);
  }
  context.textAlign = "left";
}

function paintNode(
  context: CanvasRenderingContext2D,
  view: NodeView,
  box: Rectangle,
  { zoom, outlineOf }: Painting,
): void {
  const { x, y, width, height } = box;
  const tint = tintOf(view.definition);
  const header = view.open ? FRAME_HEADER_HEIGHT : HEADER_HEIGHT;
  const lettered = zoom >= TEXT_ZOOM;
  const outline = outlineOf?.(view.id);
  if (outline) {
    const margin = 2 / zoom;
    context.fillStyle = ink(outline);
    context.fillRect(x - margin, y - margin, width + 2 * margin, height + 2 * margin);
  }
  context.fillStyle = view.open ? mix(tint, 9, "canvas") : mix(tint, lettered ? 0 : 35, "raised");
  context.fillRect(x, y, width, height);
  context.fillStyle = mix(tint, lettered ? 26 : view.open ? 45 : 85, "raised");
  context.fillRect(x, y, width, header);
  if (!lettered) return;
  context.font = `600 ${zoom < ROWS_ZOOM ? 22 : 16}px "Inter Variable"`;
  context.fillStyle = ink("var(--text)");
  context.fillText(view.label, x + 10, y + header / 2 + 1, width - 20);
  if (zoom >= ROWS_ZOOM) paintRows(context, view, box);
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
