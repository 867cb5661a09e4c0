import type { Point } from "#shared/graph/edits/edit";
import { contains, distance, distanceToCurve, grown, shifted } from "./geometry";
import { gripHeight, type Port, portPoint, rowRect } from "./ports";
import type { NodeView, Scene, WireView } from "./scene";

export type Hit =
  | { kind: "socket"; view: NodeView; port: Port }
  /** `port` is the socket in whose row the point lies. */
  | { kind: "node"; view: NodeView; port: Port | undefined }
  | { kind: "wire"; wire: WireView }
  | { kind: "canvas" };

const SOCKET_REACH = 11;
const WIRE_REACH_PIXELS = 7;

export function wireNear(
  scene: Scene,
  point: Point,
  reach: number,
  accepts?: (wire: WireView) => boolean,
): WireView | undefined {
  const near = [...scene.wires.values()]
    .filter((wire) => contains(grown(wire.bounds, reach), point))
    .map((wire) => ({ wire, gap: distanceToCurve(wire.curve, point) }))
    .filter(({ gap }) => gap <= reach)
    .sort((a, b) => a.gap - b.gap);
  return near.find(({ wire }) => accepts?.(wire) ?? true)?.wire;
}

function socketHit(view: NodeView, point: Point): Hit | undefined {
  const port = view.ports.find((each) => distance(shifted(portPoint(each), view.box), point) <= SOCKET_REACH);
  return port && { kind: "socket", view, port };
}

function nodeHit(view: NodeView, point: Point): Hit | undefined {
  const { box, open } = view;
  const port = view.node.collapsed
    ? undefined
    : view.ports.find((each) => contains(shifted(rowRect(each), box), point));
  // A frame is held by its top and its rows; the rest of it is canvas.
  const grip = open ? { ...box, height: gripHeight(view) } : box;
  return port || contains(grip, point) ? { kind: "node", view, port } : undefined;
}

/** Whether a node, or a frame's header or one of its rows, lies at any of the points. */
export function isCovered(scene: Scene, points: Point[]): boolean {
  return [...scene.nodes.values()].some((view) =>
    points.some((point) => contains(view.box, point) && nodeHit(view, point)),
  );
}

/**
 * What lies at a point, in the order of drawing: nodes, then wires, then frames. It uses no elements,
 * so it serves the overview too, and no frame can cover a wire.
 */
export function hitTest(scene: Scene, point: Point, zoom: number): Hit {
  const near = [...scene.nodes.values()]
    .filter(({ box }) => contains(grown(box, SOCKET_REACH), point))
    .reverse();
  const frames = near.filter(({ open }) => open);
  const first = (views: NodeView[], test: (view: NodeView) => Hit | undefined): Hit | undefined =>
    views.map(test).find(Boolean);
  // Sockets too small to see must not take presses meant for their node.
  const socket = (view: NodeView): Hit | undefined => (zoom > 0.2 ? socketHit(view, point) : undefined);
  const wire = wireNear(scene, point, Math.min(WIRE_REACH_PIXELS / zoom, 20));
  return (
    first(
      near.filter(({ open }) => !open),
      (view) => socket(view) ?? nodeHit(view, point),
    ) ??
    first(frames, socket) ??
    (wire && { kind: "wire", wire }) ??
    first(frames, (view) => nodeHit(view, point)) ?? { kind: "canvas" }
  );
}
