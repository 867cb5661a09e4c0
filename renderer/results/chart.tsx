import { lazy, type ReactNode, Suspense, useMemo } from "react";
import { formatCount } from "#shared/graph/file/limits";
import { CHART_STYLES } from "#shared/library/host-nodes";
import { readItems } from "#shared/table/items";
import { useDocument } from "../state/document";
import { rangeOf } from "../viewer/items";
import { binnedData, type ChartData, placedData } from "./chart-data";
import { useOutput } from "./outputs";

const Plot = lazy(() => import("./plot"));

function useChartData(id: string): ChartData | undefined {
  const values = useOutput(`${id}/y`);
  const across = useOutput(`${id}/x`);
  const style = useDocument(({ document: { nodes } }) => {
    const control = nodes[id]?.wires?.style?.node;
    return CHART_STYLES[Number((control ? nodes[control]?.values?.value : nodes[id]?.values?.style) ?? 0)];
  });
  const isCounted = useDocument(
    ({ document: { nodes } }) => nodes[nodes[id]?.wires?.y?.node ?? ""]?.type === "histogram",
  );
  return useMemo(() => {
    if (!values) return undefined;
    const items = readItems(values);
    if (style === "Histogram" && !across && !isCounted) return binnedData(items, rangeOf(items));
    const drawn = style === "Histogram" ? "bars" : style === "Scatter" ? "scatter" : "line";
    return placedData(drawn, items, across && readItems(across));
  }, [values, across, style, isCounted]);
}

const NOUNS = { line: "Line of % points", scatter: "Scatter of % points", bars: "Histogram of % bars" };

/** What a Chart node was given, drawn in its style. */
export function Chart({ id, small }: { id: string; small?: boolean }): ReactNode {
  const data = useChartData(id);
  if (!data) return <p className="chart-note">Wire a list into Values</p>;
  if (!data.y.some((value) => value !== null)) return <p className="chart-note">No numbers to draw</p>;
  return (
    <div className="chart" role="img" aria-label={NOUNS[data.style].replace("%", formatCount(data.x.length))}>
      <Suspense>
        <Plot data={data} small={small} />
      </Suspense>
      {data.stride > 1 && <span className="chart-stride">1 in {formatCount(data.stride)} shown</span>}
    </div>
  );
}
