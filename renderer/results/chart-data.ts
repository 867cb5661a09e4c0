import type { Items } from "#shared/table/items";

export type ChartStyle = "line" | "scatter" | "bars";

export interface ChartData {
  style: ChartStyle;
  /** Finite, and in rising order. */
  x: number[];
  /** Null where a value is missing. */
  y: (number | null)[];
  /** Only every so-manyth item is drawn. */
  stride: number;
  /** `x` counts items. */
  isInOrder?: boolean;
  /** By item, what to write for `x`. */
  names?: readonly string[];
}

/** More than a chart has room to show apart. */
export const MAX_POINT_COUNT = 20_000;
const MAX_BIN_COUNT = 60;

const finiteOrNull = (value: number): number | null => (Number.isFinite(value) ? value : null);

/** The lowest and highest of each run of items, so that no spike is lost. */
function extremes(values: Items): ChartData {
  const chart: ChartData = { style: "line", x: [], y: [], stride: 1 };
  const at = (index: number): number => values.component(index, 0);
  const run = Math.ceil((2 * values.count) / MAX_POINT_COUNT);
  for (let first = 0; first < values.count; first += run) {
    let [low, high] = [first, first];
    for (let index = first; index < Math.min(first + run, values.count); index++) {
      if (at(index) < at(low) || Number.isNaN(at(low))) low = index;
      if (at(index) > at(high) || Number.isNaN(at(high))) high = index;
    }
    for (const index of new Set([Math.min(low, high), Math.max(low, high)])) {
      chart.x.push(index);
      chart.y.push(finiteOrNull(at(index)));
    }
  }
  return chart;
}

/** Each value at its place in `across`, or else at its number. */
export function placedData(style: ChartStyle, values: Items, across?: Items): ChartData {
  if (style === "line" && !across && values.count > MAX_POINT_COUNT) return extremes(values);
  const count = Math.min(values.count, across?.count ?? values.count);
  const stride = Math.max(1, Math.ceil(count / MAX_POINT_COUNT));
  const points = Array.from({ length: Math.ceil(count / stride) }, (_, at) => ({
    x: across ? across.component(at * stride, 0) : at * stride,
    y: finiteOrNull(values.component(at * stride, 0)),
  }))
    .filter(({ x }) => Number.isFinite(x))
    .sort((a, b) => a.x - b.x);
  return { style, x: points.map(({ x }) => x), y: points.map(({ y }) => y), stride };
}

/** How many values fall in each of some equal bins, whose edges are round numbers. */
export function binnedData(values: Items, { min, max }: { min: number; max: number }): ChartData {
  if (min > max) return { style: "bars", x: [], y: [], stride: 1 };
  const least = (max - min) / Math.min(MAX_BIN_COUNT, 1.5 * Math.sqrt(values.count)) || 1;
  const decade = 10 ** Math.floor(Math.log10(least));
  const width = decade * ([1, 2, 5].find((step) => step * decade >= least) ?? 10);
  // An edge such as 0.7 is compared as the float that the same decimal in a table became.
  const binOf = (value: number): number => {
    const nearest = Math.round(value / width);
    return value >= Math.fround(nearest * width) ? nearest : nearest - 1;
  };
  const first = binOf(min);
  const counts = new Array<number>(binOf(max) - first + 1).fill(0);
  for (let index = 0; index < values.count; index++) {
    const bin = binOf(values.component(index, 0)) - first;
    if (Number.isFinite(bin)) counts[bin] = (counts[bin] ?? 0) + 1;
  }
  return { style: "bars", x: counts.map((_, bin) => (first + bin + 0.5) * width), y: counts, stride: 1 };
}
