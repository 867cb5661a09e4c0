import type { Socket } from "../../library/types";
import { socketName } from "../checks/problem";
import { labelOf, wiresFrom } from "../checks/structure";
import { isFixedInput } from "../checks/wire-rules";
import type { GraphDocument, GraphNode, SocketRef, SocketSpec } from "../schema";
import { DEFAULT_CONTROL_SOCKET } from "../shape";
import { addControl, constantAt, patchedSpec, specFault, storeConstant } from "./constants";
import { type Draft, refuse } from "./draft";
import { type EditResult, edit, type Target } from "./edit";
import { expose } from "./group-sockets";
import { settle } from "./settle";

export interface Control {
  id: string;
  name: string;
  socket: Socket;
  node: GraphNode;
}

const socketOf = (control: GraphNode): SocketSpec => ({
  ...(control.sockets?.[0] ?? DEFAULT_CONTROL_SOCKET),
  key: "value",
});

/** In the order they were made in. */
export function listControls({ nodes }: GraphDocument): Control[] {
  return Object.entries(nodes)
    .filter(([, { type }]) => type === "@control")
    .map(([id, node]) => ({
      id,
      name: node.label || "Control",
      socket: { ...socketOf(node), host: true },
      node,
    }));
}

/** Hands an input's value and keyframes to a new control. Inside a group it becomes one of the group's inputs. */
export function promoteToControl(target: Target, ref: SocketRef): EditResult {
  return edit(target, (draft) => {
    const input = draft.input(ref);
    const name = socketName(draft.scope, ref.node, input);
    if (draft.node(ref.node).wires?.[ref.socket]) refuse(`${name} is wired, so it has no value of its own.`);
    if (input.wireOnly || input.type === "any" || isFixedInput(draft.scope, ref))
      refuse(`${name} cannot be a control.`);
    if (target.group !== undefined) return expose(draft, { ...ref, side: "input" });
    const control = addControl(draft, constantAt(draft, ref), ref.node);
    draft.set("values", ref, undefined);
    draft.set("keyframes", ref, undefined);
    draft.set("wires", ref, control);
    draft.created.push(control.node);
    settle(draft, "strict");
  });
}

function requireControl(draft: Draft, id: string): GraphNode {
  return draft.node(id).type === "@control"
    ? draft.node(id)
    : refuse(`${labelOf(draft.scope, id)} is not a control.`);
}

/** Removes a control, and leaves its value on each input that it fed. */
export function demoteControl(target: Target, id: string): EditResult {
  return edit(target, (draft) => {
    requireControl(draft, id);
    const constant = constantAt(draft, { node: id, socket: "value" });
    for (const { to } of wiresFrom(draft.scope, id)) {
      if (!storeConstant(draft, to, constant)) {
        refuse(
          `${socketName(draft.scope, to.node, draft.input(to))} cannot hold this control's value by itself.`,
        );
      }
    }
    draft.remove(id);
    settle(draft, "strict");
  });
}

export function updateControl(target: Target, id: string, patch: Partial<SocketSpec>): EditResult {
  return edit(target, (draft) => {
    const before = socketOf(requireControl(draft, id));
    const spec = patchedSpec(before, patch);
    const fault = spec.type === "any" ? "A control needs a type." : specFault(spec);
    if (fault) refuse(fault);
    draft.update(id, { sockets: [spec] });
    if (spec.type !== before.type || spec.options !== before.options) settle(draft, "cut");
  });
}
