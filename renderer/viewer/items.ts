import type { OutputData } from "#shared/protocol/engine";
import { formatFloat } from "../ui/format";

/** An output's elements, whatever their format. */
export interface Items {
  format: string;
  /** As many as were read back, which may be fewer than the shape holds. */
  count: number;
  componentCount: number;
  component(index: number, component: number): number;
}

export interface Range {
  min: number;
  max: number;
  /** Components that are NaN or infinite. They are left out of `min` and `max`. */
  invalidCount: number;
}

const LAYOUTS = {
  srgb8: { array: Uint8Array, componentCount: 4 },
  number: { array: Float32Array, componentCount: 1 },
  integer: { array: Int32Array, componentCount: 1 },
  toggle: { array: Int32Array, componentCount: 1 },
  point: { array: Float32Array, componentCount: 2 },
  vector: { array: Float32Array, componentCount: 3 },
  color: { array: Float32Array, componentCount: 4 },
} as const;

export function readItems({ format, bytes }: OutputData): Items {
  const { array, componentCount } = LAYOUTS[format as keyof typeof LAYOUTS];
  const length = Math.floor(bytes.byteLength / array.BYTES_PER_ELEMENT);
  const values = new array(bytes.buffer as ArrayBuffer, bytes.byteOffset, length);
  return {
    format,
    componentCount,
    count: Math.floor(length / componentCount),
    component: (index, component) => values[index * componentCount + component] ?? Number.NaN,
  };
}

export function componentsAt(items: Items, index: number): number[] {
  return Array.from({ length: items.componentCount }, (_, component) => items.component(index, component));
}

export function formatItem(items: Items, index: number): string {
  if (items.format === "toggle") return items.component(index, 0) ? "yes" : "no";
  return componentsAt(items, index).map(formatFloat).join(", ");
}

export function rangeOf(items: Items): Range {
  const range = { min: Number.POSITIVE_INFINITY, max: Number.NEGATIVE_INFINITY, invalidCount: 0 };
  for (let index = 0; index < items.count; index++) {
    for (let component = 0; component < items.componentCount; component++) {
      const value = items.component(index, component);
      if (!Number.isFinite(value)) range.invalidCount++;
      else {
        if (value < range.min) range.min = value;
        if (value > range.max) range.max = value;
      }
    }
  }
  return range;
}

/** Marks NaN and infinity: no grey is this colour, nor any mix of red and green. */
const INVALID = [255, 0, 255, 255];

/**
 * One layer of a field as RGBA. A number is a grey, and a point's components are red, green and
 * blue, each from black at the range's bottom to full at its top.
 */
export function paintField(items: Items, range: Range, first: number, count: number): Uint8ClampedArray {
  const pixels = new Uint8ClampedArray(count * 4);
  const gain = range.max > range.min ? 255 / (range.max - range.min) : 0;
  const shownCount = Math.min(3, items.componentCount);
  for (let pixel = 0; pixel < Math.min(count, items.count - first); pixel++) {
    const offset = pixel * 4;
    pixels[offset + 3] = 255;
    for (let component = 0; component < shownCount; component++) {
      const value = items.component(first + pixel, component);
      if (!Number.isFinite(value)) {
        pixels.set(INVALID, offset);
        break;
      }
      const level = gain === 0 ? 128 : (value - range.min) * gain;
      pixels[offset + component] = level;
      if (shownCount === 1) pixels[offset + 1] = pixels[offset + 2] = level;
    }
  }
  return pixels;
}
