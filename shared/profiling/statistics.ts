import type { Timing } from "../protocol/analysis";

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** The value that `fraction` of them lie below, between neighbours where need be. */
export function quantile(values: readonly number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * fraction;
  const [below = 0, above = below] = sorted.slice(Math.floor(place));
  return below + (above - below) * (place % 1);
}

export const median = (values: readonly number[]): number => quantile(values, 0.5);

/** Half the width of the middle half. */
export const spread = (values: readonly number[]): number =>
  (quantile(values, 0.75) - quantile(values, 0.25)) / 2;

/** For comparing variants. Other programs only ever add time, so the quick runs are the ones to believe. */
export function undisturbed(samples: readonly number[]): Timing {
  return { ms: quantile(samples, 0.2), noiseMs: (quantile(samples, 0.4) - quantile(samples, 0)) / 2 };
}
