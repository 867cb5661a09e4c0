import equal from "fast-deep-equal";
import { valueFault } from "../checks/check-scope";
import { socketName } from "../checks/problem";
import { isFixedInput } from "../checks/wire-rules";
import { DEFAULT_TIMELINE, type Keyframe, type SocketRef, type Value } from "../schema";
import { socketValue, TYPE_PHRASES } from "../socket-types";
import { type Draft, refuse } from "./draft";
import { type EditResult, edit, type Target } from "./edit";
import { loopKind } from "./looping-keyframes";
import { settle } from "./settle";

/** `value` as the input would store it. */
export function checkedValue(draft: Draft, ref: SocketRef, value: Value): Value {
  const input = draft.input(ref);
  const name = socketName(draft.scope, ref.node, input);
  const fault = valueFault(input, value);
  if (fault) refuse(`${name} ${fault}.`);
  const stored = socketValue(input, value);
  const takesNumbers = ["integer", "point", "vector", "color"].includes(input.type);
  if (!equal(stored, value) && !(typeof value === "number" && takesNumbers))
    refuse(`${name} takes ${TYPE_PHRASES[input.type]}.`);
  // A file cannot tell −0 from 0.
  return Array.isArray(stored)
    ? stored.map((part) => part + 0)
    : typeof stored === "number"
      ? stored + 0
      : stored;
}

/** The keyframes with one at `frame`, which keeps its easing if it was there already. */
export function withKeyframe(keyframes: readonly Keyframe[], frame: number, value: Value): Keyframe[] {
  if (!Number.isFinite(frame)) refuse("That is not a frame.");
  const easing = keyframes.find((keyframe) => keyframe.frame === frame)?.easing ?? "smooth";
  return [...keyframes.filter((keyframe) => keyframe.frame !== frame), { frame, value, easing }].sort(
    (a, b) => a.frame - b.frame,
  );
}

/** A new formula or domain may take sockets away. Their wires go, with a notice; their values stay for their return. */
function followSockets(draft: Draft, ref: SocketRef): void {
  if (!isFixedInput(draft.scope, ref) || ["@note", "@control"].includes(draft.node(ref.node).type)) return;
  draft.grown.add(ref.node);
  settle(draft, "cut");
}

/** An input that has keyframes gets one at `frame`. The two ends of a closed loop change together. */
export function setValue(target: Target, ref: SocketRef, value: Value, frame = 0): EditResult {
  return edit(target, (draft) => {
    const stored = checkedValue(draft, ref, value);
    const keyframes = draft.node(ref.node).keyframes?.[ref.socket];
    if (keyframes?.length) {
      const { frameCount } = draft.document.timeline ?? DEFAULT_TIMELINE;
      const ends = loopKind(keyframes, frameCount) === "closed" ? [0, frameCount] : [];
      const frames = ends.includes(frame) ? ends : [frame];
      draft.set(
        "keyframes",
        ref,
        frames.reduce((all, each) => withKeyframe(all, each, stored), keyframes),
      );
    } else draft.set("values", ref, stored);
    followSockets(draft, ref);
  });
}

/** Back to its default, without keyframes. */
export function resetValue(target: Target, ref: SocketRef): EditResult {
  return edit(target, (draft) => {
    draft.set("values", ref, undefined);
    draft.set("keyframes", ref, undefined);
    followSockets(draft, ref);
  });
}
