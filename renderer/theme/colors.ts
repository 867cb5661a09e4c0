import type { SocketType } from "#shared/graph/schema";

export function socketColor(type: SocketType): string {
  return `var(--socket-${type})`;
}

/** The first pattern that a category's name matches gives its hue. */
const CATEGORY_HUES: readonly [RegExp, string][] = [
  [/in and out/i, "green"],
  [/stanza|flow/i, "teal"],
  [/colou?r/i, "yellow"],
  [/distort/i, "blue"],
  [/pattern|shape|3d/i, "pink"],
  [/flame|fractal|chaos|plot/i, "orange"],
  [/neighbour|filter|simul/i, "red"],
  [/stream|reduc|data|list|structure/i, "violet"],
];

export function categoryColor(category: string | undefined): string {
  return `var(--hue-${CATEGORY_HUES.find(([pattern]) => pattern.test(category ?? ""))?.[1] ?? "grey"})`;
}

/** From cool to hot as a poem's share of the frame goes from 0 to 1. */
export function heatColor(share: number): string {
  const [from, to, amount] = share < 0.5 ? ["cool", "warm", share * 2] : ["warm", "hot", share * 2 - 1];
  return `color-mix(in oklab, var(--heat-${to}) ${Math.round(amount * 100)}%, var(--heat-${from}))`;
}
