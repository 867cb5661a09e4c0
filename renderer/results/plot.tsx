import { type ReactNode, useLayoutEffect, useRef } from "react";
import uPlot from "uplot";
import { useTheme } from "../theme/theme";
import type { ChartData } from "./chart-data";
import { optionsFor } from "./plot-options";

/** Fills the box that it is given. */
export default function Plot({ data, small = false }: { data: ChartData; small?: boolean }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const theme = useTheme((state) => state.theme);
  const { style, isInOrder, names } = data;
  // The colours that it reads change with the theme.
  useLayoutEffect(() => {
    const element = box.current as HTMLElement;
    const size = (): { width: number; height: number } => ({
      width: element.clientWidth,
      height: element.clientHeight,
    });
    const made = new uPlot(
      { ...optionsFor(element, { style, isInOrder, names }, small ? 9 : 11), ...size() },
      [[], []],
      element,
    );
    plot.current = made;
    const observer = new ResizeObserver(() => made.setSize(size()));
    observer.observe(element);
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [style, isInOrder, names, small, theme]);
  // A plot that was made anew needs its data again.
  useLayoutEffect(() => plot.current?.setData([data.x, data.y]), [data, small, theme]);
  return <div ref={box} className="plot" />;
}
