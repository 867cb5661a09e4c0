import type { Nodes } from "#shared/graph/schema";
import type { PreviewReport } from "#shared/protocol/preview";
import type { Size } from "./state";

/** A zoomed-in preview has the document's own size, up to about this many pixels. */
const MAX_PREVIEW_PIXELS = 4096 * 4096;
/** Frames slower than this get a draft first, sized to take `DRAFT_MS`. */
const SLOW_MS = 60;
const DRAFT_MS = 20;

export function scaleSize({ width, height }: Size, scale: number): Size {
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

export function fitScale(size: Size, room: Size): number {
  return Math.min(room.width / size.width, room.height / size.height);
}

/**
 * In the document's proportions, and never with detail that an export lacks: so no larger than the
 * document, or than it takes to get all of a `picture` that has a size of its own.
 */
export function previewSize(document: Size, room: Size, zoomedIn: boolean, picture = document): Size {
  const full = Math.max(1, fitScale(document, picture));
  const largest = Math.min(full, Math.sqrt(MAX_PREVIEW_PIXELS / (document.width * document.height)));
  return scaleSize(document, zoomedIn ? largest : Math.min(largest, fitScale(document, room)));
}

/**
 * The time that a smaller picture would save, for each pixel left out. It is zero when much of the
 * work is not done for each pixel, as in a chaos game: a draft would then only do that work twice.
 * A photo is previewed in its own proportions, so `shown` may differ from the size that was asked for.
 * Shrinking it takes as long for a draft, and need not be done again at a steady size.
 */
export function msPerPixel(
  { profile }: PreviewReport,
  nodes: Nodes,
  size: Size,
  shown: readonly number[] = [],
): number {
  const pixelCount = size.width * size.height;
  const [width = size.width, height = size.height] = shown.length === 2 ? shown : [];
  let saved = 0;
  let total = 0;
  for (const { node, ms, cached, itemCount } of profile) {
    total += ms;
    const isPerPixel = itemCount === pixelCount || itemCount === width * height;
    if (isPerPixel && !cached && nodes[node]?.type !== "@photo") saved += ms;
  }
  return saved > total * 0.7 ? saved / pixelCount : 0;
}

/** 1 when the picture is quick enough as it is. Whole divisors keep the size steady during a drag. */
export function draftScale(size: Size, costMsPerPixel: number): number {
  const ms = size.width * size.height * costMsPerPixel;
  return ms < SLOW_MS ? 1 : 1 / Math.min(12, Math.ceil(Math.sqrt(ms / DRAFT_MS)));
}
