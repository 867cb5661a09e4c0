import type { KeyboardEvent, PointerEvent, ReactNode, WheelEvent } from "react";
import { useLayoutEffect, useRef } from "react";
import { trackPointer } from "../fields/track-pointer";
import { type Size, useViewport } from "../preview/state";
import { useTraits } from "../preview/traits";
import { PixelCanvas } from "../ui/pixel-canvas";
import { FIT, fractionsAt, placePicture, toPosition } from "./camera";
import { PointHandles } from "./point-handles";
import { pan, setCamera, useStage, zoomBy } from "./stage-state";

const PAN_STEP = 48;

const KEYS: Record<string, () => void> = {
  "+": () => zoomBy(1.5),
  "=": () => zoomBy(1.5),
  "-": () => zoomBy(1 / 1.5),
  "0": () => setCamera(FIT),
  ArrowLeft: () => pan(PAN_STEP, 0),
  ArrowRight: () => pan(-PAN_STEP, 0),
  ArrowUp: () => pan(0, PAN_STEP),
  ArrowDown: () => pan(0, -PAN_STEP),
};

function onKeyDown(event: KeyboardEvent): void {
  const action = event.target === event.currentTarget && !event.ctrlKey && !event.metaKey && KEYS[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function onWheel({ currentTarget, clientX, clientY, deltaY, ctrlKey }: WheelEvent): void {
  const { left, top } = currentTarget.getBoundingClientRect();
  // A pinch arrives as a wheel with Control held, in much smaller steps.
  const factor = Math.exp(-deltaY * (ctrlKey ? 0.01 : 0.003));
  zoomBy(factor, [(clientX - left) * devicePixelRatio, (clientY - top) * devicePixelRatio]);
}

function dragToPan(press: PointerEvent): void {
  let last = press.nativeEvent;
  trackPointer(last, {
    onMove(event) {
      pan(
        (event.clientX - last.clientX) * devicePixelRatio,
        (event.clientY - last.clientY) * devicePixelRatio,
      );
      last = event;
    },
    onEnd() {},
  });
}

interface PictureStageProps extends Size {
  pixels: Uint8Array | Uint8ClampedArray;
  /** Its size in the document, of which the pixels may be a smaller preview. */
  full: Size;
  /** Pixels that stand for cells, or that are being studied, are shown as squares. */
  crisp: boolean;
}

/** A picture to zoom, pan and point at. */
export function PictureStage({ pixels, width, height, full, crisp }: PictureStageProps): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const camera = useStage((state) => state.camera);
  const room = useViewport((state) => state.room) ?? full;
  const takesPointer = useTraits().pointer;
  const rect = placePicture(full, room, camera);

  useLayoutEffect(() => {
    useStage.setState({ picture: { width: full.width, height: full.height } });
    return () => useStage.setState({ picture: undefined, hover: undefined });
  }, [full.width, full.height]);

  const follow = (event: PointerEvent): void => {
    if (!frame.current) return;
    const fractions = fractionsAt(frame.current, event);
    const isInside = fractions.every((fraction) => fraction >= 0 && fraction < 1);
    useStage.setState({ hover: isInside ? fractions : undefined });
    if (!takesPointer) return;
    const [x, y] = toPosition(fractions, full);
    const pressed = event.buttons === 1 && event.currentTarget.hasPointerCapture(event.pointerId);
    useViewport.setState({ pointer: { x, y, pressed } });
  };

  const onPointerDown = (event: PointerEvent): void => {
    if (!takesPointer || event.button !== 0 || event.altKey) dragToPan(event);
    else event.currentTarget.setPointerCapture(event.pointerId);
    follow(event);
  };

  const css = (devicePixels: number): number => devicePixels / devicePixelRatio;
  return (
    <div
      className="picture-stage"
      role="application"
      aria-label="Picture. Plus and minus zoom, arrows pan, and 0 fits."
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys that its label names
      tabIndex={0}
      data-cursor={takesPointer ? "draw" : camera.zoom > 1 ? "pan" : undefined}
      onKeyDown={onKeyDown}
      onWheel={onWheel}
      onPointerDown={onPointerDown}
      onPointerMove={follow}
      onPointerUp={follow}
      onPointerLeave={() => useStage.setState({ hover: undefined })}
      onDoubleClick={takesPointer ? undefined : () => setCamera(FIT)}
    >
      <div
        ref={frame}
        className="picture-frame checkerboard"
        style={{ left: css(rect.left), top: css(rect.top), width: css(rect.width), height: css(rect.height) }}
      >
        <PixelCanvas
          pixels={pixels}
          width={width}
          height={height}
          data-testid="picture"
          style={{ imageRendering: crisp && rect.width >= width * 2 ? "pixelated" : undefined }}
        />
        <PointHandles picture={full} />
      </div>
    </div>
  );
}
