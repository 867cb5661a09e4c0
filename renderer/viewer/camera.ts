import { clamp } from "../fields/track-pointer";
import { fitScale } from "../preview/sizes";
import type { Size } from "../preview/state";

/** `zoom` is 1 when the picture just fits. `x` and `y` are the fractions of it at the stage's centre. */
export interface Camera {
  zoom: number;
  x: number;
  y: number;
}

export interface Rect extends Size {
  left: number;
  top: number;
}

export const FIT: Camera = { zoom: 1, x: 0.5, y: 0.5 };

/** The view is always this many units wide, centred on the origin, with y growing downward. */
const VIEW_WIDTH = 4;

/** Where the picture lies on the stage. It is centred where it is smaller, and leaves no gap where larger. */
export function placePicture(picture: Size, stage: Size, camera: Camera): Rect {
  const scale = fitScale(picture, stage) * camera.zoom;
  const width = Math.round(picture.width * scale);
  const height = Math.round(picture.height * scale);
  const edge = (room: number, length: number, fraction: number): number =>
    Math.round(length <= room ? (room - length) / 2 : clamp(room / 2 - fraction * length, room - length, 0));
  return {
    width,
    height,
    left: edge(stage.width, width, camera.x),
    top: edge(stage.height, height, camera.y),
  };
}

/** The camera at `zoom` that keeps the part of the picture under `anchor` where it is. */
export function zoomAbout(
  rect: Rect,
  stage: Size,
  from: number,
  zoom: number,
  anchor: [number, number],
): Camera {
  const centre = (start: number, length: number, room: number, at: number): number =>
    (at - start) / length + (room / 2 - at) / ((length * zoom) / from);
  return {
    zoom,
    x: centre(rect.left, rect.width, stage.width, anchor[0]),
    y: centre(rect.top, rect.height, stage.height, anchor[1]),
  };
}

export function panBy(rect: Rect, stage: Size, zoom: number, right: number, down: number): Camera {
  return {
    zoom,
    x: (stage.width / 2 - rect.left - right) / rect.width,
    y: (stage.height / 2 - rect.top - down) / rect.height,
  };
}

/** From fractions across and down the picture to the graph's units. */
export function toPosition(
  [across, down]: readonly [number, number],
  { width, height }: Size,
): [number, number] {
  return [(across - 0.5) * VIEW_WIDTH, ((down - 0.5) * VIEW_WIDTH * height) / width];
}

export function toFractions([x, y]: readonly [number, number], { width, height }: Size): [number, number] {
  return [x / VIEW_WIDTH + 0.5, (y * width) / (VIEW_WIDTH * height) + 0.5];
}

/** Fractions across and down an element. They lie beyond 0 and 1 outside it. */
export function fractionsAt(element: Element, event: { clientX: number; clientY: number }): [number, number] {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [(event.clientX - left) / width, (event.clientY - top) / height];
}
