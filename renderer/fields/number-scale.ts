import type { Socket } from "#shared/library/types";
import { clamp } from "./track-pointer";

export type NumberRange = Pick<Socket, "type" | "min" | "max" | "logarithmic">;

/** A slider is never more sensitive than one this wide. */
const SWEEP_PIXELS = 200;

function isRatio({ logarithmic, min = 0, max }: NumberRange): boolean {
  return logarithmic === true && min > 0 && max !== undefined;
}

/** How full the slider is, or nothing when it has no ends. */
export function fillOf(range: NumberRange, value: number): number | undefined {
  const { min, max } = range;
  if (min === undefined || max === undefined || max <= min) return undefined;
  const inside = clamp(value, min, max);
  return isRatio(range) ? Math.log(inside / min) / Math.log(max / min) : (inside - min) / (max - min);
}

/**
 * The value after a drag of `pixels` from `start`, rounded to what that drag can tell apart. A value
 * that was typed beyond an end moves that end.
 */
export function dragged(range: NumberRange, start: number, pixels: number, fine: boolean): number {
  const { min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY } = range;
  const integer = range.type === "integer";
  let value: number;
  if (isRatio(range)) {
    const exact = Math.max(start, min) * (max / min) ** (pixels / SWEEP_PIXELS);
    value = Number(exact.toPrecision(fine ? 4 : 3));
  } else {
    const span = Number.isFinite(max - min) ? max - min : Math.max(Math.abs(start) * 2, integer ? 25 : 2);
    const perPixel = (span || 1) / SWEEP_PIXELS;
    const decimals = clamp(Math.ceil(-Math.log10(perPixel * 2)) + (fine ? 1 : 0), 0, 12);
    value = Number((start + pixels * perPixel).toFixed(decimals));
  }
  return clamp(integer ? Math.round(value) : value, Math.min(min, start), Math.max(max, start));
}

/** The value after one press of an arrow key. Whole numbers always move. */
export function stepped(range: NumberRange, start: number, direction: number, fine: boolean): number {
  const value = dragged(range, start, direction * (fine ? 0.2 : 2), fine);
  if (range.type !== "integer" || (!fine && value !== start)) return value;
  const { min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY } = range;
  return clamp(start + direction, Math.min(min, start), Math.max(max, start));
}

/** Short enough for a node; typing shows every digit. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e12 || (size > 0 && size < 1e-4)) return value.toExponential(1);
  if (size >= 1e4) return Math.round(value).toLocaleString("en").replaceAll(",", "\u202f");
  return String(Number(value.toPrecision(4)));
}
