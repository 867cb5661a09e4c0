import type { PointerEvent, ReactNode } from "react";
import { resizeNote } from "#shared/graph/edits/properties";
import { setValue } from "#shared/graph/edits/values";
import { trackPointer } from "../../fields/track-pointer";
import { apply, gestureHandlers } from "../../state/document";
import { useCanvas } from "../canvas-state";
import type { NodeView } from "../scene/scene";
import { flowPosition, focusCanvas } from "../viewport";
import { stopEditing } from "./node-header";

const SMALLEST = { width: 120, height: 60 };
const KEY_STEPS: Record<string, [number, number]> = {
  ArrowLeft: [-16, 0],
  ArrowRight: [16, 0],
  ArrowUp: [0, -16],
  ArrowDown: [0, 16],
};

export function NoteBody({ view: { id, node, box } }: { view: NodeView }): ReactNode {
  const editing = useCanvas((state) => state.editing === id);
  const text = String(node.values?.text ?? "");
  const resize = (width: number, height: number): void => {
    const size = [
      Math.max(SMALLEST.width, Math.round(width)),
      Math.max(SMALLEST.height, Math.round(height)),
    ] as const;
    apply((target) => resizeNote(target, id, ...size), "Resize note");
  };
  const dragCorner = ({ nativeEvent }: PointerEvent): void => {
    const { onGestureStart, onGestureEnd } = gestureHandlers("Resize note");
    trackPointer(nativeEvent, {
      onStart: onGestureStart,
      onMove: ({ clientX, clientY }) => {
        const { x, y } = flowPosition(clientX, clientY);
        resize(x - box.x, y - box.y);
      },
      onEnd: onGestureEnd,
    });
  };
  if (editing) {
    return (
      <textarea
        className="note-text nowheel"
        aria-label="Note"
        defaultValue={text}
        ref={(element) => element?.focus({ preventScroll: true })}
        onKeyDown={(event) => {
          if (event.key !== "Escape") return;
          event.preventDefault();
          focusCanvas();
        }}
        onBlur={({ target: { value } }) => {
          if (value !== text)
            apply((target) => setValue(target, { node: id, socket: "text" }, value), "Edit note");
          stopEditing(false);
        }}
      />
    );
  }
  return (
    <>
      <p className="note-text">{text || <span className="muted">Double-click to write.</span>}</p>
      <button
        type="button"
        className="note-corner"
        aria-label="Resize note"
        onPointerDown={dragCorner}
        onKeyDown={({ key }) =>
          KEY_STEPS[key] && resize(box.width + KEY_STEPS[key][0], box.height + KEY_STEPS[key][1])
        }
      />
    </>
  );
}
