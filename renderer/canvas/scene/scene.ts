import equal from "fast-deep-equal";
import { ancestorsOf, childrenOf, poemOf, wiresFrom } from "#shared/graph/checks/structure";
import type { Point, SocketEnd, Wire } from "#shared/graph/edits/edit";
import { effectOrder } from "#shared/graph/edits/effects";
import { type Box, boundsOf, holdsNodes, layoutOf, type Rectangle } from "#shared/graph/edits/layout";
import type { GraphNode, SocketRef, SocketType } from "#shared/graph/schema";
import { type NodeShape, type Scope, shapeOf } from "#shared/graph/shape";
import type { NodeDefinition } from "#shared/library/types";
import { type Curve, curveBetween, shifted, spanOf } from "./geometry";
import { edgePoint, type Port, portPoint, portsOf } from "./ports";

/** All that is needed to draw a node. It keeps its identity for as long as none of it changes. */
export interface NodeView {
  id: string;
  node: GraphNode;
  definition: NodeDefinition | undefined;
  label: string;
  box: Box;
  slots: NodeShape["slots"];
  ports: readonly Port[];
  /** An expanded frame, which is drawn under the wires. */
  open: boolean;
  empty: boolean;
  depth: number;
  /** Its turn among the effects of its frame, when there are several. */
  turn: { index: number; count: number } | undefined;
}

/** Where a wire ends: on its socket's node, or on the collapsed frame that hides it. */
export interface WireEnd {
  node: string;
  /** From that node's corner. */
  offset: Point;
  type: SocketType;
}

export interface WireView extends Wire {
  id: string;
  label: string;
  start: WireEnd;
  end: WireEnd;
  /** It carries a whole picture or list, not one value for each item. */
  whole: boolean;
  curve: Curve;
  bounds: Rectangle;
}

/** One canvas as it is drawn. Nothing in it is measured from the page. */
export interface Scene {
  scope: Scope;
  /** Frames come before what they hold. Nodes inside collapsed frames are left out. */
  nodes: ReadonlyMap<string, NodeView>;
  wires: ReadonlyMap<string, WireView>;
  bounds: Rectangle;
}

const EMPTY_CANVAS = { x: 0, y: 0, width: 720, height: 480 };

/** An input has one wire, so it names that wire. */
export const wireId = ({ node, socket }: SocketRef): string => `${node}/${socket}`;

export function portOf(scene: Pick<Scene, "nodes">, { node, socket, side }: SocketEnd): Port | undefined {
  return scene.nodes.get(node)?.ports.find((port) => port.side === side && port.socket.key === socket);
}

/** A deep comparison of all fields would take most of the time that a slider's move has. */
function isSameView(a: NodeView, b: NodeView): boolean {
  const isSamePort = (port: Port, index: number): boolean => {
    const { socket, x, y, wired, implied } = b.ports[index] as Port;
    return (
      port.x === x &&
      port.y === y &&
      port.wired === wired &&
      port.implied === implied &&
      equal(port.socket, socket)
    );
  };
  return (
    a.node === b.node &&
    a.definition === b.definition &&
    (["x", "y", "width", "height"] as const).every((key) => a.box[key] === b.box[key]) &&
    a.open === b.open &&
    a.empty === b.empty &&
    a.depth === b.depth &&
    a.ports.length === b.ports.length &&
    a.ports.every(isSamePort) &&
    equal(a.box.slots, b.box.slots) &&
    equal(a.turn, b.turn)
  );
}

function nodeViews(scope: Scope, before: Scene | undefined): Map<string, NodeView> {
  const turns = effectOrder(scope);
  const views = new Map<string, NodeView>();
  for (const [id, box] of layoutOf(scope)) {
    if (box.hidden) continue;
    const node = scope.nodes[id] as GraphNode;
    const { definition, label, slots } = shapeOf(scope, id);
    const turn = turns.get(id);
    const view: NodeView = {
      id,
      node,
      definition,
      label,
      box,
      slots,
      ports: portsOf(scope, id, box, (socket) => wiresFrom(scope, id, socket).length > 0),
      open: holdsNodes(scope, id) && !node.collapsed,
      empty: childrenOf(scope, id).length === 0,
      depth: (views.get(node.parent ?? "")?.depth ?? -1) + 1,
      turn: turn && turn.count > 1 ? turn : undefined,
    };
    const old = before?.nodes.get(id);
    views.set(id, old && isSameView(old, view) ? old : view);
  }
  return views;
}

interface FoundEnd {
  end: WireEnd;
  point: Point;
  name: string;
  whole: boolean;
  shown: boolean;
}

function findEnd(scope: Scope, nodes: Scene["nodes"], ref: SocketEnd): FoundEnd | undefined {
  if (!scope.nodes[ref.node]) return undefined;
  const shape = shapeOf(scope, ref.node);
  const socket = (ref.side === "input" ? shape.inputs : shape.outputs).find(({ key }) => key === ref.socket);
  const view =
    nodes.get(ref.node) ?? nodes.get(ancestorsOf(scope, ref.node).find((id) => nodes.has(id)) ?? "");
  if (!view) return undefined;
  const port = portOf({ nodes }, ref);
  const offset = port ? portPoint(port) : edgePoint(view.box, ref.side);
  return {
    end: { node: view.id, offset, type: socket?.type ?? "any" },
    point: shifted(offset, view.box),
    name: `${shape.label}'s ${socket?.label ?? ref.socket}`,
    whole: socket?.whole === true,
    shown: port !== undefined,
  };
}

function wireView(scope: Scope, nodes: Scene["nodes"], { from, to }: Wire): WireView | undefined {
  const start = findEnd(scope, nodes, { ...from, side: "output" });
  const end = findEnd(scope, nodes, { ...to, side: "input" });
  if (!start || !end || (start.end.node === end.end.node && !(start.shown && end.shown))) return undefined;
  const curve = curveBetween(start.point, end.point);
  const poem = poemOf(scope, from.node);
  return {
    id: wireId(to),
    label: `Wire from ${start.name} to ${end.name}`,
    from,
    to,
    start: start.end,
    end: end.end,
    whole: start.whole || end.whole || (poem !== undefined && poem !== poemOf(scope, to.node)),
    curve,
    bounds: spanOf(curve),
  };
}

/** With the scene `before`, whatever has not changed keeps its identity and so is not drawn again. */
export function buildScene(scope: Scope, before?: Scene): Scene {
  const nodes = nodeViews(scope, before);
  const wires = new Map<string, WireView>();
  const isKept = (id: string): boolean =>
    before !== undefined &&
    nodes.has(id) &&
    nodes.get(id) === before.nodes.get(id) &&
    poemOf(scope, id) === poemOf(before.scope, id);
  for (const [node, { wires: inputs = {} }] of Object.entries(scope.nodes)) {
    for (const [socket, from] of Object.entries(inputs)) {
      const id = wireId({ node, socket });
      const old = before?.wires.get(id);

      const wire =
        isKept(node) && isKept(from.node) ? old : wireView(scope, nodes, { from, to: { node, socket } });
      if (wire) wires.set(id, old && equal(old, wire) ? old : wire);
    }
  }
  return {
    scope,
    nodes,
    wires,
    bounds: nodes.size > 0 ? boundsOf([...nodes.values()].map(({ box }) => box)) : EMPTY_CANVAS,
  };
}
