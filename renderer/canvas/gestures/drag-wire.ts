import { toast } from "sonner";
import { bestSocket, connectionCheck } from "#shared/graph/edits/can-connect";
import { connect, disconnect, moveWire } from "#shared/graph/edits/connect";
import type { Point, SocketEnd } from "#shared/graph/edits/edit";
import { exposeSocket } from "#shared/graph/edits/group-sockets";
import type { SocketRef } from "#shared/graph/schema";
import { canConvert, TYPE_PHRASES } from "#shared/graph/socket-types";
import { apply } from "../../state/document";
import { useCanvas, type Wiring } from "../canvas-state";
import { currentScene } from "../scene/current-scene";
import { shifted } from "../scene/geometry";
import { hitTest } from "../scene/hit-test";
import { type Port, portPoint } from "../scene/ports";
import { type NodeView, portOf, wireId } from "../scene/scene";
import { probe, selectNodes } from "../selection";
import { isOverCanvas, useView } from "../viewport";
import { trackDrag } from "./track-drag";

/** What the loose end of a wire is over. */
type Landing =
  | { kind: "socket"; other: SocketRef; point: Point; remark: string | undefined }
  | { kind: "refused"; reason: string }
  | { kind: "group-edge" | "canvas" | "start" };

export function endOf({ id }: NodeView, { socket, side }: Port): SocketEnd {
  return { node: id, socket: socket.key, side };
}

export function joinSockets({ side, node, socket }: SocketEnd, other: SocketRef): void {
  const fixed = { node, socket };
  const [from, to] = side === "output" ? [fixed, other] : [other, fixed];
  // Whoever wires the Viewer wants to see its picture.
  if (
    apply((target) => connect(target, from, to), "Connect") &&
    currentScene().scope.nodes[to.node]?.type === "@viewer"
  )
    probe(undefined);
}

function conversionRemark(fixed: Port | undefined, other: Port): string | undefined {
  const [from, to] = other.side === "input" ? [fixed, other] : [other, fixed];
  if (
    !from ||
    !to ||
    to.socket.generic ||
    !canConvert(from.socket.type, to.socket.type) ||
    from.socket.type === to.socket.type
  )
    return undefined;
  return `Turns ${TYPE_PHRASES[from.socket.type]} into ${TYPE_PHRASES[to.socket.type]}`;
}

function landingAt(point: Point, { fixed, check }: Wiring): Landing {
  const scene = currentScene();
  const hit = hitTest(scene, point, useView.getState().zoom);
  if (hit.kind === "canvas" || hit.kind === "wire") return { kind: "canvas" };
  const { view } = hit;
  const aimed = hit.port?.side !== fixed.side ? hit.port : undefined;
  if (view.id === fixed.node && !aimed) return { kind: "start" };
  if (!aimed && view.node.type === (fixed.side === "input" ? "@group-input" : "@group-output"))
    return { kind: "group-edge" };
  if (!aimed && hit.kind === "socket") {
    return {
      kind: "refused",
      reason: `Both are ${fixed.side}s. A wire goes from an output, on the right of a node, to an input, on the left.`,
    };
  }
  const side = fixed.side === "input" ? "output" : "input";
  const key = aimed?.socket.key ?? bestSocket(scene.scope, fixed, view.id);
  const port =
    portOf(scene, { node: view.id, socket: key ?? "", side }) ??
    view.ports.find((each) => each.side === side);
  if (!port) return { kind: "refused", reason: `${view.label} has no ${side}s.` };
  const other = { node: view.id, socket: port.socket.key };
  const reason = check(other);
  if (reason) return { kind: "refused", reason };
  return {
    kind: "socket",
    other,
    point: shifted(portPoint(port), view.box),
    remark: conversionRemark(portOf(scene, fixed), port),
  };
}

function describe(landing: Landing, lifted: boolean): string | undefined {
  switch (landing.kind) {
    case "socket":
      return landing.remark;
    case "refused":
      return landing.reason;
    case "group-edge":
      return "Makes a new socket on the group";
    case "canvas":
      return lifted ? "Let go to remove the wire" : "Let go to add a node";
    case "start":
      return undefined;
  }
}

/** Draws a new wire from a socket, or pulls the wire off a wired input. A click shows the socket's value. */
export function dragWire(press: PointerEvent, view: NodeView, port: Port): void {
  const pressed = { node: view.id, socket: port.socket.key };
  const source = port.side === "input" ? view.node.wires?.[pressed.socket] : undefined;
  const fixed: SocketEnd = source ? { ...source, side: "output" } : endOf(view, port);
  const wiring: Wiring = {
    fixed,
    check: connectionCheck(currentScene().scope, fixed),
    lifted: source && wireId(pressed),
  };

  const drop = (point: Point, event: PointerEvent): void => {
    const landing = landingAt(point, wiring);
    if (landing.kind === "socket") {
      if (!source) joinSockets(fixed, landing.other);
      else if (wireId(landing.other) !== wiring.lifted)
        apply((target) => moveWire(target, pressed, landing.other), "Move wire");
    } else if (landing.kind === "refused") toast.warning(landing.reason, { id: "refusal" });
    else if (landing.kind === "group-edge")
      apply((target) => exposeSocket(target, fixed), "Add group socket");
    else if (source) apply((target) => disconnect(target, [pressed]), "Disconnect");
    else if (landing.kind === "canvas" && isOverCanvas(event))
      useCanvas.setState({ search: { at: point, connect: fixed } });
  };

  trackDrag(press, {
    onStart: () => useCanvas.setState({ wiring, litWire: undefined }),
    onMove: (point, at) => {
      const landing = landingAt(point, wiring);
      useCanvas.setState({
        looseEnd: landing.kind === "socket" ? landing.point : point,
        hint: { at, text: describe(landing, source !== undefined), refused: landing.kind === "refused" },
      });
    },
    onDrop: drop,
    onClick: () => {
      selectNodes([view.id]);
      if (fixed.side === "output") probe(fixed);
    },
  });
}
