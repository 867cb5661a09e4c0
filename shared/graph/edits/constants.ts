import type { Socket } from "../../library/types";
import { ancestorsOf, labelOf } from "../checks/structure";
import type { Keyframe, SocketRef, SocketSpec, Value } from "../schema";
import { socketValue } from "../socket-types";
import { type Draft, withoutUndefined } from "./draft";
import { boxOf } from "./layout";
import { ownName } from "./names";
import { GAP, NODE_WIDTH } from "./node-size";

/** What an unwired input holds, on its way to another socket. */
export interface Constant {
  spec: SocketSpec;
  value: Value;
  keyframes: Keyframe[] | undefined;
}

/** The part of a socket that says how its value is edited. */
export function fieldOf(socket: Socket): SocketSpec {
  const { key, label, type, help, min, max, logarithmic, options, seed } = socket;
  return withoutUndefined({
    key,
    label,
    type,
    help,
    default: socket.default,
    min,
    max,
    logarithmic,
    options,
    seed,
  });
}

export function constantAt(draft: Draft, ref: SocketRef): Constant {
  const input = draft.input(ref);
  const { values, keyframes } = draft.node(ref.node);
  return {
    spec: fieldOf(input),
    value: socketValue(input, values?.[ref.socket]),
    keyframes: keyframes?.[ref.socket],
  };
}

/** Unwires an input and stores the constant on it. False if it would not mean the same there. */
export function storeConstant(draft: Draft, to: SocketRef, { spec, value, keyframes }: Constant): boolean {
  draft.set("wires", to, undefined);
  const input = draft.input(to);
  const isWidening = spec.type === "integer" && input.type === "number";
  if (input.wireOnly || (input.type !== spec.type && !isWidening)) return false;
  draft.set("values", to, value);
  draft.set("keyframes", to, keyframes);
  return true;
}

/** A control on the bare canvas that holds the constant, to the left of the node `reader`. Gives its output. */
export function addControl(draft: Draft, { spec, value, keyframes }: Constant, reader: string): SocketRef {
  const { scope } = draft;
  const outermost = ancestorsOf(scope, reader).at(-1) ?? reader;
  const isTaken = ownName(scope, "@control", spec.label) !== spec.label;
  const node = draft.add({
    type: "@control",
    label: ownName(
      scope,
      "@control",
      isTaken ? `${labelOf(scope, reader)} ${spec.label.toLowerCase()}` : spec.label,
    ),
    x: boxOf(scope, outermost).x - GAP - NODE_WIDTH,
    y: boxOf(scope, reader).y,
    sockets: [{ ...spec, key: "value" }],
    values: { value },
    keyframes: keyframes && { value: keyframes },
  });
  draft.grown.add(outermost);
  for (const [id, { type }] of Object.entries(draft.nodes)) if (type === "@control") draft.grown.add(id);
  return { node, socket: "value" };
}

/** Why a socket of the user's own making cannot be so, if it cannot. */
export function specFault({
  label,
  min,
  max,
  logarithmic,
  options,
  default: initial,
}: SocketSpec): string | undefined {
  if (label.trim() === "") return "A socket needs a name.";
  if (![min, max, initial].flat().every((part) => typeof part !== "number" || Number.isFinite(part)))
    return "That is not a number.";
  if (min !== undefined && max !== undefined && min >= max)
    return "The slider's low end must be below its high end.";
  if (logarithmic && (min ?? 0) <= 0) return "A slider that moves by ratios must start above 0.";
  return options?.length === 0 ? "A menu needs at least one choice." : undefined;
}

/** A socket with some fields changed. Its key stays, and what only suited its old type goes. */
export function patchedSpec(spec: SocketSpec, patch: Partial<SocketSpec>): SocketSpec {
  const isRetyped = patch.type !== undefined && patch.type !== spec.type;
  const stale = isRetyped ? { options: undefined, seed: undefined } : {};
  const merged = { ...spec, ...stale, ...patch };
  return withoutUndefined({
    ...merged,
    key: spec.key,
    label: merged.label ?? spec.label,
    type: merged.type ?? spec.type,
  });
}
