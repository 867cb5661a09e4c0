import type { KernelParameter } from "#shared/scribble/types";
import { type Picture, type Size, sizeOf } from "../media/picture";

/** One of the standard library's pixel types. Each starts with red, green and blue bytes. */
export interface PixelFormat {
  colorType: number;
  byteLength: number;
  hasAlpha: boolean;
}

const PIXEL_FORMATS: Record<string, PixelFormat> = {
  quibble_pcolor_rgb888: { colorType: 1, byteLength: 4, hasAlpha: false },
  quibble_pcolor_rgba8888: { colorType: 2, byteLength: 5, hasAlpha: true },
  quibble_color_rgb888: { colorType: 3, byteLength: 3, hasAlpha: false },
  quibble_color_rgba8888: { colorType: 4, byteLength: 4, hasAlpha: true },
};

const VIEW_WIDTH = 4;

/** Known by the element's type, so that compiled OpenCL C runs just as its scribble does. */
export function pixelFormatOf({ type, typeText }: KernelParameter): PixelFormat | undefined {
  const name = /\bquibble_p?color_rgba?888+\b/.exec(typeText)?.[0];
  return name && type.kind === "pointer" && type.space !== "local" ? PIXEL_FORMATS[name] : undefined;
}

export function isCamera({ type, typeText }: KernelParameter): boolean {
  return type.kind === "struct" && /\bquibble_simple_camera\b/.test(typeText);
}

/** The fields of a camera that is centred on the origin and has exactly these pixels. */
export function cameraFor({ width, height }: Size): number[] {
  const ppu = width / VIEW_WIDTH;
  let sizeY = Math.fround(height / ppu);
  // Kernels round size times ppu up, so a size that is a hair too large would add a row.
  while (Math.fround(sizeY * ppu) > height) sizeY = Math.fround(sizeY * (1 - 2 ** -23));
  return [ppu, VIEW_WIDTH, sizeY, -VIEW_WIDTH / 2, -sizeY / 2];
}

export function channelsOf({ format, bytes }: Picture): Uint8Array | Uint16Array {
  return format === "srgb16" ? new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2) : bytes;
}

export function toEightBits(picture: Picture): Uint8Array {
  if (picture.format === "srgb8") return picture.bytes;
  return new Uint8Array(channelsOf(picture).map((channel) => Math.round(channel / 257)));
}

function copyChannels(
  from: Uint8Array,
  fromStride: number,
  to: Uint8Array,
  toStride: number,
  hasAlpha: boolean,
): void {
  for (let source = 0, target = 0; target < to.length; source += fromStride, target += toStride) {
    to[target] = from[source] as number;
    to[target + 1] = from[source + 1] as number;
    to[target + 2] = from[source + 2] as number;
    if (hasAlpha) to[target + 3] = from[source + 3] as number;
  }
}

/** Every pixel gets priority 0. */
export function pixelsFromPicture(picture: Picture, { byteLength, hasAlpha }: PixelFormat): Uint8Array {
  const { width, height } = sizeOf(picture);
  const pixels = new Uint8Array(width * height * byteLength);
  copyChannels(toEightBits(picture), 4, pixels, byteLength, hasAlpha);
  return pixels;
}

export function pictureFromPixels(
  pixels: Uint8Array,
  { byteLength, hasAlpha }: PixelFormat,
  { width, height }: Size,
): Picture {
  const bytes = new Uint8Array(width * height * 4).fill(255);
  copyChannels(pixels, byteLength, bytes, 4, hasAlpha);
  return { format: "srgb8", shape: [width, height], bytes };
}
