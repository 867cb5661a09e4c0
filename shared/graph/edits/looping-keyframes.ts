import equal from "fast-deep-equal";
import { produce } from "immer";
import type { GraphNode, Keyframe } from "../schema";
import type { Draft } from "./draft";

/** Keyframes that fill the time bar are a loop if they end as they began, or run evenly through a range. */
export function loopKind(keyframes: readonly Keyframe[], frameCount: number): "closed" | "run" | undefined {
  const [first, last] = [keyframes[0], keyframes.at(-1)];
  if (first?.frame !== 0 || last?.frame !== frameCount) return undefined;
  if (equal(first.value, last.value)) return "closed";
  return keyframes.length === 2 && first.easing === "linear" ? "run" : undefined;
}

/** On whole frames, unless two would then meet. */
function stretched(keyframes: readonly Keyframe[], from: number, to: number): Keyframe[] {
  const exact = keyframes.map((keyframe) => ({ ...keyframe, frame: (keyframe.frame * to) / from }));
  const whole = exact.map((keyframe) => ({ ...keyframe, frame: Math.round(keyframe.frame) }));
  return new Set(whole.map(({ frame }) => frame)).size === whole.length ? whole : exact;
}

/** Keeps keyframed loops as long as the time bar. `draft` is of the document's own canvas. */
export function stretchLoops(draft: Draft, from: number, to: number): void {
  if (from === to) return;
  const stretch = ({ keyframes = {} }: GraphNode): void => {
    for (const [key, track] of Object.entries(keyframes)) {
      if (!loopKind(track, from)) continue;
      keyframes[key] = stretched(track, from, to);
      draft.notices.push("Looping keyframes were moved to fit the new number of frames.");
    }
  };
  for (const [id, { keyframes }] of Object.entries(draft.nodes)) if (keyframes) draft.update(id, stretch);
  const groups = produce(draft.document.groups, (changing = {}) => {
    for (const { nodes } of Object.values(changing)) Object.values(nodes).forEach(stretch);
  });
  draft.updateDocument({ groups });
}
