import type { OutputData } from "#shared/protocol/engine";
import { formatFloat } from "#shared/table/floats";
import type { Items } from "#shared/table/items";

export interface Range {
  min: number;
  max: number;
  /** Components that are NaN or infinite. They are left out of `min` and `max`. */
  invalidCount: number;
}

export function itemCount({ shape }: OutputData): number {
  return shape.reduce((product, length) => product * length, 1);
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
