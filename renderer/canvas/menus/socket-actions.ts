import { isGroupEdge } from "#shared/graph/checks/structure";
import { disconnect } from "#shared/graph/edits/connect";
import { promoteToControl } from "#shared/graph/edits/controls";
import { removeCarried } from "#shared/graph/edits/frame-sockets";
import { exposeSocket, removeGroupSocket } from "#shared/graph/edits/group-sockets";
import { motionsOf } from "#shared/graph/edits/loop";
import { resetValue } from "#shared/graph/edits/values";
import type { SocketRef } from "#shared/graph/schema";
import { carriedSockets, currentKey, nextKey, slotKey } from "#shared/graph/shape";
import type { Edit } from "../../state/document";
import { MOTIONS, startLoop } from "../../time/loop-input";
import { endOf } from "../gestures/drag-wire";
import { currentScene } from "../scene/current-scene";
import type { Port } from "../scene/ports";
import { type NodeView, wireId } from "../scene/scene";
import { applyAndShow, probe } from "../selection";
import { SINKS, sendToViewer, sinkFor } from "../viewer-link";

export interface Action {
  label: string;
  run: () => void;
}

export function editAction(label: string, edit: Edit): Action {
  return { label, run: () => applyAndShow(edit, label) };
}

export function viewerActions(output: SocketRef): Action[] {
  return currentScene().scope.group
    ? []
    : [{ label: SINKS[sinkFor(output)].action, run: () => sendToViewer(output) }];
}

/** What can be done to one socket, as opposed to its node. */
export function socketActions(view: NodeView, port: Port): Action[] {
  const { id, node, definition } = view;
  const { socket, side, wired } = port;
  const { scope, wires } = currentScene();
  const ref = { node: id, socket: socket.key };
  const hasField = side === "input" && !wired && !socket.wireOnly && !port.implied;
  const fed =
    side === "input"
      ? [ref]
      : [...wires.values()].filter(({ from }) => wireId(from) === wireId(ref)).map(({ to }) => to);
  const carried = (definition?.carries ? carriedSockets(node) : []).find(({ key }) =>
    [key, currentKey(key), nextKey(key), slotKey(socket.slot ?? "", nextKey(key))].includes(socket.key),
  );
  return [
    side === "output" && { label: `Show ${socket.label} in the viewer`, run: () => probe(ref) },
    ...(side === "output" ? viewerActions(ref) : []),
    wired && editAction(`Disconnect ${socket.label}`, (target) => disconnect(target, fed)),
    ...(hasField ? motionsOf(scope, ref) : []).map((motion) => ({
      label: `Animate: ${MOTIONS[motion].label.toLowerCase()}`,
      run: () => startLoop(ref, motion),
    })),
    hasField &&
      !scope.group &&
      node.type !== "@control" &&
      editAction("Promote to control", (target) => promoteToControl(target, ref)),
    hasField &&
      node.values?.[socket.key] !== undefined &&
      editAction(`Reset ${socket.label}`, (target) => resetValue(target, ref)),
    scope.group &&
      !isGroupEdge(node.type) &&
      editAction(`Make it an ${side} of the group`, (target) => exposeSocket(target, endOf(view, port))),
    isGroupEdge(node.type) &&
      editAction(`Remove ${socket.label}`, (target) =>
        removeGroupSocket(target, side === "input" ? "outputs" : "inputs", socket.key),
      ),
    carried && editAction(`Remove ${carried.label}`, (target) => removeCarried(target, id, carried.key)),
  ].filter((action) => typeof action === "object");
}
