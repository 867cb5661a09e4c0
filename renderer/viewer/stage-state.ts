import { create } from "zustand";
import { clamp } from "../fields/track-pointer";
import { fitScale } from "../preview/sizes";
import { type Size, useViewport } from "../preview/state";
import { type Camera, FIT, panBy, placePicture, type Rect, zoomAbout } from "./camera";

/** Device pixels for each of the picture's own, at the closest zoom. */
const MAX_MAGNIFICATION = 64;

interface StageState {
  camera: Camera;
  /** What is on the stage, at its full size. A preview may have fewer pixels. */
  picture?: Size;
  /** Fractions across and down the picture, while the pointer is over it. */
  hover?: [number, number];
  /** The layer of a volume that is shown, as a fraction of its depth. */
  slice: number;
}

export const useStage = create<StageState>(() => ({ camera: FIT, slice: 0.5 }));

export function setCamera(camera: Camera): void {
  useStage.setState({ camera });
  useViewport.setState({ zoomedIn: camera.zoom > 1 });
}

/** All in device pixels. */
function moveCamera(move: (rect: Rect, room: Size, zoom: number, fit: number) => Camera): void {
  const { camera, picture } = useStage.getState();
  const { room } = useViewport.getState();
  if (!picture || !room) return;
  setCamera(move(placePicture(picture, room, camera), room, camera.zoom, fitScale(picture, room)));
}

export function zoomBy(factor: number, anchor?: [number, number]): void {
  moveCamera((rect, room, zoom, fit) => {
    const limited = clamp(zoom * factor, Math.min(1, 1 / fit), Math.max(1, MAX_MAGNIFICATION / fit));
    return zoomAbout(rect, room, zoom, limited, anchor ?? [room.width / 2, room.height / 2]);
  });
}

export function zoomToActualSize(): void {
  moveCamera((rect, room, zoom, fit) =>
    zoomAbout(rect, room, zoom, 1 / fit, [room.width / 2, room.height / 2]),
  );
}

export function pan(right: number, down: number): void {
  moveCamera((rect, room, zoom) => panBy(rect, room, zoom, right, down));
}
