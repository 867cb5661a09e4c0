import type { OutputData } from "#shared/protocol/engine";

/** RGBA rows from the top, not premultiplied. `format` is `srgb8`, or `srgb16` in this machine's byte order. */
export type Picture = Pick<OutputData, "format" | "shape" | "bytes">;

export interface Size {
  width: number;
  height: number;
}

export function sizeOf({ shape: [width = 1, height = 1] }: Pick<Picture, "shape">): Size {
  return { width, height };
}

export function formatSize({ width, height }: Size): string {
  return `${width} × ${height}`;
}
