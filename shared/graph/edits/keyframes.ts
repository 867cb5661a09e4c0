import { socketName } from "../checks/problem";
import { valueAt } from "../keyframes";
import type { Keyframe, SocketRef, Value } from "../schema";
import { inputOf, type Scope } from "../shape";
import { type Draft, refuse } from "./draft";
import { type EditResult, edit, type Target } from "./edit";
import { checkedValue, withKeyframe } from "./values";

/** Menus, text and files choose what is built or read, so they stay the same throughout. */
export function canKeyframe(scope: Scope, ref: SocketRef): boolean {
  const input = inputOf(scope, ref);
  return (
    input !== undefined && !input.wireOnly && !input.options && input.type !== "text" && input.type !== "file"
  );
}

const keyframesOf = (draft: Draft, { node, socket }: SocketRef): Keyframe[] =>
  draft.node(node).keyframes?.[socket] ?? [];

function keyframeAt(draft: Draft, ref: SocketRef, frame: number): Keyframe {
  return (
    keyframesOf(draft, ref).find((keyframe) => keyframe.frame === frame) ??
    refuse(`There is no keyframe at frame ${frame}.`)
  );
}

function insert(draft: Draft, ref: SocketRef, frame: number, value: Value): void {
  const name = socketName(draft.scope, ref.node, draft.input(ref));
  if (!canKeyframe(draft.scope, ref)) refuse(`${name} cannot change over time.`);
  draft.set("keyframes", ref, withKeyframe(keyframesOf(draft, ref), frame, checkedValue(draft, ref, value)));
}

/** The last keyframe leaves its value behind, so the picture stays as it was. */
function remove(draft: Draft, ref: SocketRef, frame: number): void {
  const { value } = keyframeAt(draft, ref, frame);
  const rest = keyframesOf(draft, ref).filter((keyframe) => keyframe.frame !== frame);
  draft.set("keyframes", ref, rest.length > 0 ? rest : undefined);
  if (rest.length === 0) draft.set("values", ref, value);
}

function change(draft: Draft, ref: SocketRef, frame: number, fields: Partial<Keyframe>): void {
  const changed = keyframeAt(draft, ref, frame);
  const keyframes = keyframesOf(draft, ref).map((keyframe) =>
    keyframe === changed ? { ...keyframe, ...fields } : keyframe,
  );
  draft.set(
    "keyframes",
    ref,
    keyframes.sort((a, b) => a.frame - b.frame),
  );
}

/** The input goes back to the value that it had before its keyframes. */
export function clearKeyframes(target: Target, ref: SocketRef): EditResult {
  return edit(target, (draft) => draft.set("keyframes", ref, undefined));
}

/** Removes the keyframe at `frame`, or makes one of what the input holds there. */
export function toggleKeyframe(target: Target, ref: SocketRef, frame: number): EditResult {
  return edit(target, (draft) => {
    if (keyframesOf(draft, ref).some((keyframe) => keyframe.frame === frame)) remove(draft, ref, frame);
    else insert(draft, ref, frame, valueAt(draft.node(ref.node), draft.input(ref), frame));
  });
}

function move(draft: Draft, ref: SocketRef, from: number, to: number): void {
  if (!Number.isFinite(to)) refuse("That is not a frame.");
  if (to !== from && keyframesOf(draft, ref).some(({ frame }) => frame === to))
    refuse(`There is already a keyframe at frame ${to}.`);
  change(draft, ref, from, { frame: to });
}

export function moveKeyframe(target: Target, ref: SocketRef, from: number, to: number): EditResult {
  return edit(target, (draft) => move(draft, ref, from, to));
}

/** Moves every keyframe that the canvas has at one frame. */
export function moveKeyframesAt(target: Target, from: number, to: number): EditResult {
  return edit(target, (draft) => {
    for (const [node, { keyframes = {} }] of Object.entries(draft.nodes)) {
      for (const [socket, track] of Object.entries(keyframes))
        if (track.some(({ frame }) => frame === from)) move(draft, { node, socket }, from, to);
    }
  });
}

export function setEasing(
  target: Target,
  ref: SocketRef,
  frame: number,
  easing: Keyframe["easing"],
): EditResult {
  return edit(target, (draft) => change(draft, ref, frame, { easing }));
}
