import { type ReactNode, useLayoutEffect, useRef } from "react";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { useTheme } from "../theme/theme";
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

function optionsFor(
  element: HTMLElement,
  style: ChartStyle,
  small: boolean,
): Omit<uPlot.Options, "width" | "height"> {
  // A canvas cannot read the theme's variables, so the style sheet hands them over as these colours.
  const { color: ink, borderColor: rule, outlineColor: mark, fontFamily } = getComputedStyle(element);
  const fontSize = small ? 9 : 11;
  const axis: uPlot.Axis = {
    stroke: ink,
    font: `${fontSize}px ${fontFamily}`,
    gap: 4,
    ticks: { show: false },
    grid: { stroke: rule, width: 1 },
    values: (_, splits) => splits.map(tickText),
  };
  const widest = (labels: string[] | null): number =>
    Math.max(1, ...(labels ?? []).map(({ length }) => length));
  const series: Record<ChartStyle, uPlot.Series> = {
    line: { stroke: mark, width: 1.5, points: { show: false } },
    scatter: {
      stroke: mark,
      paths: () => null,
      points: { show: true, size: small ? 2 : 4, width: 0, fill: mark },
    },
    bars: { fill: mark, width: 0, paths: uPlot.paths.bars?.({ size: [0.88] }), points: { show: false } },
  };
  return {
    legend: { show: false },
    cursor: { show: false },
    padding: [8, 12, 0, 0],
    scales: {
      x: { time: false, range: { line: undefined, scatter: paddedRange, bars: barsRange }[style] },
      y: style === "bars" ? { range: (_, min, max) => [Math.min(min, 0), Math.max(max, 0) * 1.05 || 1] } : {},
    },
    axes: [
      { ...axis, size: fontSize + 9, space: small ? 36 : 60 },
      { ...axis, size: (_, labels) => 8 + 0.62 * fontSize * widest(labels), space: small ? 20 : 28 },
    ],
    series: [{}, series[style]],
  };
}

/** Fills the box that it is given. */
export default function Plot({ data, small = false }: { data: ChartData; small?: boolean }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const theme = useTheme((state) => state.theme);
  const { style } = data;
  // The colours that it reads change with the theme.
  useLayoutEffect(() => {
    const element = box.current as HTMLElement;
    const size = (): { width: number; height: number } => ({
      width: element.clientWidth,
      height: element.clientHeight,
    });
    const made = new uPlot({ ...optionsFor(element, style, small), ...size() }, [[], []], element);
    plot.current = made;
    const observer = new ResizeObserver(() => made.setSize(size()));
    observer.observe(element);
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [style, small, theme]);
  // A plot that was made anew needs its data again.
  useLayoutEffect(() => plot.current?.setData([data.x, data.y]), [data, small, theme]);
  return <div ref={box} className="plot" />;
}
