import type { Socket } from "../library/types";
import type { GraphNode, Keyframe, Value } from "./schema";
import { socketValue } from "./socket-types";

const EASE: Record<Keyframe["easing"], (t: number) => number> = {
  linear: (t) => t,
  smooth: (t) => t * t * (3 - 2 * t),
  "ease-in": (t) => t * t,
  "ease-out": (t) => t * (2 - t),
  hold: () => 0,
};

function blend(from: Value, to: Value, amount: number): Value {
  if (typeof from === "number" && typeof to === "number") return from + (to - from) * amount;
  if (Array.isArray(from) && Array.isArray(to) && from.length === to.length) {
    return from.map((component, index) => component + ((to[index] as number) - component) * amount);
  }
  return from;
}

function sample(keyframes: readonly Keyframe[], frame: number): Value | undefined {
  const nextIndex = keyframes.findIndex((keyframe) => keyframe.frame > frame);
  const next = keyframes[nextIndex];
  const previous = next ? keyframes[nextIndex - 1] : keyframes.at(-1);
  if (!previous || !next) return (previous ?? next)?.value;
  const amount = EASE[previous.easing]((frame - previous.frame) / (next.frame - previous.frame));
  return blend(previous.value, next.value, amount);
}

/** What an unwired input holds at a frame: from its keyframes, else its value, else its default. */
export function valueAt(node: GraphNode, socket: Socket, frame: number): Value {
  return socketValue(socket, sample(node.keyframes?.[socket.key] ?? [], frame) ?? node.values?.[socket.key]);
}
