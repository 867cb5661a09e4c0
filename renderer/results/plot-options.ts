import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import type { ChartData, ChartStyle } from "./chart-data";

const tick = new Intl.NumberFormat("en", { maximumSignificantDigits: 8 });
const largeTick = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 8 });
const tickText = (value: number): string => (Math.abs(value) >= 1e4 ? largeTick : tick).format(value);

/** Half a bar of room at each end. */
const barsRange: uPlot.Range.Function = ({ data: [x] }, min, max) => {
  const half = (x.length > 1 ? (max - min) / (x.length - 1) : 1) / 2;
  return [min - half, max + half];
};

const paddedRange: uPlot.Range.Function = (_, min, max) => {
  const room = (max - min) * 0.03 || 1;
  return [min - room, max + room];
};

const WHOLE_STEPS = [0, 1, 2, 3, 4, 5, 6, 7, 8].flatMap((power) =>
  [1, 2, 5].map((step) => step * 10 ** power),
);

/** Everything is in proportion to `fontSize`. */
export function optionsFor(
  element: HTMLElement,
  { style, isInOrder, names }: Pick<ChartData, "style" | "isInOrder" | "names">,
  fontSize: number,
): Omit<uPlot.Options, "width" | "height"> {
  // A canvas cannot read the theme's variables, so the style sheet hands them over as these colours.
  const { color: ink, borderColor: rule, outlineColor: mark, fontFamily } = getComputedStyle(element);
  const unit = fontSize / 11;
  const axis: uPlot.Axis = {
    stroke: ink,
    font: `${fontSize}px ${fontFamily}`,
    gap: 4 * unit,
    ticks: { show: false },
    grid: { stroke: rule, width: 1 },
    values: (_, splits) => splits.map(tickText),
  };
  const widest = (labels: readonly string[] | null): number =>
    0.62 * fontSize * Math.max(1, ...(labels ?? []).map(({ length }) => length));
  const nameWidth = names ? widest(names) : 0;
  const series: Record<ChartStyle, uPlot.Series> = {
    line: { stroke: mark, width: 1.5 * unit, points: { show: false } },
    scatter: {
      stroke: mark,
      paths: () => null,
      points: { show: true, size: 4 * unit, width: 0, fill: mark },
    },
    bars: { fill: mark, width: 0, paths: uPlot.paths.bars?.({ size: [0.88] }), points: { show: false } },
  };
  return {
    legend: { show: false },
    cursor: { show: false },
    padding: [8 * unit, Math.max(12 * unit, nameWidth / 2), 0, nameWidth > 5 * fontSize ? nameWidth / 4 : 0],
    scales: {
      x: { time: false, range: { line: undefined, scatter: paddedRange, bars: barsRange }[style] },
      y: style === "bars" ? { range: (_, min, max) => [Math.min(min, 0), Math.max(max, 0) * 1.05 || 1] } : {},
    },
    axes: [
      {
        ...axis,
        size: 20 * unit,
        space: names ? nameWidth + fontSize : 5 * fontSize,
        ...(isInOrder && { incrs: WHOLE_STEPS }),
        ...(names && { values: (_, splits) => splits.map((item) => names[item] ?? "") }),
        grid: { ...axis.grid, show: style !== "bars" },
      },
      { ...axis, size: (_, labels) => 8 * unit + widest(labels), space: 2.5 * fontSize },
    ],
    series: [{}, series[style]],
  };
}
