import { type ComponentProps, type ReactNode, useLayoutEffect, useRef } from "react";

interface Pixels {
  /** RGBA in sRGB, not premultiplied. */
  pixels: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
}

export function toImageData({ pixels, width, height }: Pixels): ImageData {
  const clamped = new Uint8ClampedArray(pixels.buffer as ArrayBuffer, pixels.byteOffset, width * height * 4);
  return new ImageData(clamped, width, height);
}

export function PixelCanvas({
  pixels,
  width,
  height,
  ...rest
}: Pixels & ComponentProps<"canvas">): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    canvas.current?.getContext("2d")?.putImageData(toImageData({ pixels, width, height }), 0, 0);
  }, [pixels, width, height]);
  return <canvas ref={canvas} width={width} height={height} {...rest} />;
}
