import { type Node, Position } from "@xyflow/react";
import type { Point } from "#shared/graph/edits/edit";
import type { Rectangle } from "#shared/graph/edits/layout";
import { overlaps } from "#shared/graph/edits/obstacles";
import type { NodeDrag } from "./canvas-state";
import { shifted } from "./scene/geometry";
import type { NodeView, Scene, WireView } from "./scene/scene";
import type { WireEdge } from "./wires";

export type FlowNode = Node<{ view: NodeView }>;

/** Frames stack by depth under the wires, and other nodes lie over them. A drag lifts all three. */
const LAYERS = { wires: 1000, cards: 2000, dragged: 3000 };

const CORNER = { x: 0, y: 0, width: 0, height: 0 };
const HANDLES: FlowNode["handles"] = [
  { type: "source", position: Position.Right, ...CORNER },
  { type: "target", position: Position.Left, ...CORNER },
];

/** React Flow draws again whatever has a new identity, so each view keeps the elements made from it. */
const restingNodes = new WeakMap<NodeView, { shown: FlowNode; hidden: FlowNode }>();
const restingEdges = new WeakMap<WireView, WireEdge>();

function flowNode(view: NodeView, shown: boolean, delta: Point | undefined): FlowNode {
  let resting = restingNodes.get(view);
  if (!resting) {
    const { x, y, width, height } = view.box;
    const node: FlowNode = {
      id: view.id,
      type: "card",
      data: { view },
      position: { x, y },
      width,
      height,
      measured: { width, height },
      handles: HANDLES,
      zIndex: view.open ? view.depth : LAYERS.cards,
      domAttributes: { "aria-roledescription": undefined },
    };
    resting = { shown: node, hidden: { ...node, hidden: true } };
    restingNodes.set(view, resting);
  }
  const node = shown ? resting.shown : resting.hidden;
  if (!delta) return node;
  return {
    ...node,
    className: "dragged",
    position: shifted(node.position, delta),
    zIndex: LAYERS.dragged + (node.zIndex ?? 0),
  };
}

function flowEdge(wire: WireView, dragged: boolean): WireEdge {
  const edge = restingEdges.getOrInsertComputed(wire, () => ({
    id: wire.id,
    type: "wire",
    data: { wire },
    source: wire.start.node,
    target: wire.end.node,
    ariaLabel: wire.label,
    zIndex: LAYERS.wires,
  }));
  return dragged ? { ...edge, zIndex: LAYERS.dragged + LAYERS.wires } : edge;
}

/** React Flow's elements for one area of the scene. The far ends of its wires are there too, but hidden. */
export function flowElements(
  scene: Scene,
  area: Rectangle,
  drag: NodeDrag | undefined,
): { nodes: FlowNode[]; edges: WireEdge[] } {
  const deltaOf = (id: string): Point | undefined => (drag?.ids.has(id) ? drag.delta : undefined);
  const shown = new Set<string>();
  for (const { id, box } of scene.nodes.values()) {
    const delta = deltaOf(id);
    if (overlaps(area, delta ? shifted(box, delta) : box)) shown.add(id);
  }
  const wires = [...scene.wires.values()].filter(
    ({ start, end, bounds }) => overlaps(area, bounds) || shown.has(start.node) || shown.has(end.node),
  );
  const ends = new Set(wires.flatMap(({ start, end }) => [start.node, end.node]));
  return {
    nodes: [...scene.nodes.values()]
      .filter(({ id }) => shown.has(id) || ends.has(id))
      .map((view) => flowNode(view, shown.has(view.id), deltaOf(view.id))),
    edges: wires.map((wire) => flowEdge(wire, Boolean(deltaOf(wire.start.node) && deltaOf(wire.end.node)))),
  };
}
