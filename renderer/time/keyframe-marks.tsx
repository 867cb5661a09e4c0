import { type PointerEvent, type ReactNode, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { moveKeyframesAt } from "#shared/graph/edits/keyframes";
import type { Nodes } from "#shared/graph/schema";
import { fractionIn, trackPointer } from "../fields/track-pointer";
import { apply } from "../state/document";
import { useScope } from "../state/scope";
import { seek } from "./player";

function keyedFrames(nodes: Nodes): number[] {
  const keyframes = Object.values(nodes).flatMap((node) => Object.values(node.keyframes ?? {}).flat());
  return [...new Set(keyframes.map(({ frame }) => frame))].sort((a, b) => a - b);
}

/** Stands for all of the open canvas's keyframes at one frame. The keyboard reaches them through the inspector. */
function Mark({ frame, lastFrame }: { frame: number; lastFrame: number }): ReactNode {
  const [draggedTo, setDraggedTo] = useState<number>();
  const press = ({ button, currentTarget, nativeEvent }: PointerEvent): void => {
    if (button !== 0) return;
    const bar = currentTarget.parentElement as Element;
    const frameUnder = (event: globalThis.PointerEvent): number =>
      Math.round(fractionIn(bar, event)[0] * lastFrame);
    trackPointer(nativeEvent, {
      onMove: (event) => setDraggedTo(frameUnder(event)),
      onEnd: (cancelled, event) => {
        setDraggedTo(undefined);
        const to = frameUnder(event);
        if (!cancelled && apply((target) => moveKeyframesAt(target, frame, to), "Move keyframes")) seek(to);
      },
      onClick: () => seek(frame),
    });
  };
  return (
    <span
      className="keyframe-mark"
      data-testid="keyframe-mark"
      title={`Keyframes at frame ${frame}. Drag to move them.`}
      style={{ left: `${((draggedTo ?? frame) / (lastFrame || 1)) * 100}%` }}
      onPointerDown={press}
    >
      {draggedTo !== undefined && <output className="floating figures">{draggedTo}</output>}
    </span>
  );
}

export function KeyframeMarks({ lastFrame }: { lastFrame: number }): ReactNode {
  const frames = useScope(useShallow(({ scope }) => keyedFrames(scope.nodes)));
  return (
    <div className="keyframe-marks">
      {frames
        .filter((frame) => frame <= lastFrame)
        .map((frame) => (
          <Mark key={frame} frame={frame} lastFrame={lastFrame} />
        ))}
    </div>
  );
}
