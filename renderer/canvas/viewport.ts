import { getViewportForBounds, type ReactFlowInstance, type Viewport } from "@xyflow/react";
import { create } from "zustand";
import type { Point } from "#shared/graph/edits/edit";
import type { Rectangle } from "#shared/graph/edits/layout";
import { clamp } from "../fields/track-pointer";
import { centreOf, contains, grown } from "./scene/geometry";

export const MIN_ZOOM = 0.02;
export const MAX_ZOOM = 2.5;

/** The least at which the words on a node can be read. */
export const READABLE_ZOOM = 0.55;
/** For a graph that cannot be read whole: notes are clear, and a small window holds three side by side. */
const READING_ZOOM = 0.66;

export interface View extends Viewport {
  width: number;
  height: number;
}

/** React Flow's viewport, mirrored for the gestures, commands and layers that live outside it. */
export const useView = create<View>(() => ({ x: 0, y: 0, zoom: 1, width: 0, height: 0 }));

let mounted: { flow: Pick<ReactFlowInstance, "setViewport">; element: HTMLElement } | undefined;

export function attachCanvas(canvas: typeof mounted): void {
  mounted = canvas;
}

export function canvasElement(): HTMLElement | undefined {
  return mounted?.element;
}

export function focusCanvas(): void {
  mounted?.element.focus({ preventScroll: true });
}

let place: Rectangle | undefined;

/** The canvas's place in the window. It is kept, since asking in mid-drag would force a layout for each move. */
export function canvasRect(): Rectangle {
  place ??= mounted?.element.getBoundingClientRect();
  return place ?? { x: 0, y: 0, width: 0, height: 0 };
}

export function forgetCanvasRect(): void {
  place = undefined;
}

/** A point of the window in canvas units. */
export function flowPosition(clientX: number, clientY: number): Point {
  const { x, y, zoom } = useView.getState();
  const corner = canvasRect();
  return { x: (clientX - corner.x - x) / zoom, y: (clientY - corner.y - y) / zoom };
}

export function clientPosition(point: Point): Point {
  const { x, y, zoom } = useView.getState();
  const corner = canvasRect();
  return { x: point.x * zoom + x + corner.x, y: point.y * zoom + y + corner.y };
}

export function isOverCanvas({ clientX, clientY }: MouseEvent): boolean {
  return contains(canvasRect(), { x: clientX, y: clientY });
}

export function visibleRect({ x, y, zoom, width, height }: View = useView.getState()): Rectangle {
  return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
}

let pointer: Pick<MouseEvent, "clientX" | "clientY"> | undefined;

export function notePointer(event: typeof pointer): void {
  pointer = event;
}

/** Where the pointer is, if it is on the canvas. */
export function pointerPosition(): Point | undefined {
  return pointer && flowPosition(pointer.clientX, pointer.clientY);
}

export function setViewport({ x, y, zoom }: Viewport): void {
  void mounted?.flow.setViewport({ x, y, zoom });
}

export function panBy(pixels: Point): void {
  const { x, y, zoom } = useView.getState();
  setViewport({ x: x + pixels.x, y: y + pixels.y, zoom });
}

export function centreOn(point: Point, zoom = useView.getState().zoom): void {
  const { width, height } = useView.getState();
  setViewport({ x: width / 2 - point.x * zoom, y: height / 2 - point.y * zoom, zoom });
}

export function zoomBy(factor: number): void {
  centreOn(centreOf(visibleRect()), clamp(useView.getState().zoom * factor, MIN_ZOOM, MAX_ZOOM));
}

export function viewportFor(bounds: Rectangle): Viewport {
  const { width, height } = useView.getState();
  const padding = { x: "14px", top: "44px", bottom: "48px" } as const;
  return getViewportForBounds(grown(bounds, 1), width, height, MIN_ZOOM, 1, padding);
}

export function fit(bounds: Rectangle): void {
  setViewport(viewportFor(bounds));
}

/** Shows all of `bounds` if it can be read so, and else what lies right of and below `start`. */
export function showToRead(bounds: Rectangle, start: Point = bounds): void {
  const whole = viewportFor(bounds);
  const zoom = READING_ZOOM;
  setViewport(whole.zoom >= READABLE_ZOOM ? whole : { x: 14 - start.x * zoom, y: 26 - start.y * zoom, zoom });
}

/** What is in view, less its edges and the strip behind the controls. */
export function clearRect(): Rectangle {
  const { zoom } = useView.getState();
  const rect = grown(visibleRect(), -12 / zoom);
  return { ...rect, height: rect.height - 36 / zoom };
}

/** Pans no further than it takes to show `rect`, or its top left corner if it is too large. */
export function bringIntoView(rect: Rectangle): void {
  const { zoom } = useView.getState();
  const view = clearRect();
  const shift = (axis: "x" | "y", size: "width" | "height"): number =>
    Math.max(view[axis] - rect[axis], Math.min(0, view[axis] + view[size] - rect[axis] - rect[size])) * zoom;
  panBy({ x: shift("x", "width"), y: shift("y", "height") });
}
