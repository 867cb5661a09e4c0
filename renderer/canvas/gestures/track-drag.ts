import type { Point } from "#shared/graph/edits/edit";
import { clamp, trackPointer } from "../../fields/track-pointer";
import { clearGesture } from "../canvas-state";
import { canvasRect, flowPosition, isOverCanvas, panBy } from "../viewport";

interface CanvasDrag {
  onStart?: () => void;
  /** `point` is in canvas units, `client` in window pixels. */
  onMove: (point: Point, client: Point, event: PointerEvent) => void;
  /** Not called when the drag is cancelled. */
  onDrop?: (point: Point, event: PointerEvent) => void;
  onClick?: () => void;
}

const EDGE_PIXELS = 20;
const EDGE_DWELL_MS = 300;

/** How far to pan in one frame for a pointer near or beyond an edge. */
function edgePush(offset: number, length: number): number {
  return (clamp(EDGE_PIXELS - offset, 0, 40) - clamp(offset - length + EDGE_PIXELS, 0, 40)) / 3;
}

/** A drag on the canvas, which pans while the pointer rests at an edge. */
export function trackDrag(press: PointerEvent, { onStart, onMove, onDrop, onClick }: CanvasDrag): void {
  const mayPanOutside = isOverCanvas(press);
  const { x, y, width, height } = canvasRect();
  let latest = press;
  let frame = 0;
  let awayFromEdgeAt = performance.now();
  const point = (): Point => flowPosition(latest.clientX, latest.clientY);
  const report = (): void => onMove(point(), { x: latest.clientX, y: latest.clientY }, latest);
  const panAtEdge = (now: number): void => {
    frame = requestAnimationFrame(panAtEdge);
    const push = { x: edgePush(latest.clientX - x, width), y: edgePush(latest.clientY - y, height) };
    if ((push.x === 0 && push.y === 0) || !(mayPanOutside || isOverCanvas(latest))) awayFromEdgeAt = now;
    if (now - awayFromEdgeAt < EDGE_DWELL_MS) return;
    panBy(push);
    report();
  };
  trackPointer(press, {
    onStart: () => {
      onStart?.();
      frame = requestAnimationFrame(panAtEdge);
    },
    onMove: (event) => {
      latest = event;
      report();
    },
    onEnd: (cancelled) => {
      cancelAnimationFrame(frame);
      clearGesture();
      if (!cancelled) onDrop?.(point(), latest);
    },
    onClick,
  });
}
