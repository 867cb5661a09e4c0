import { lazy, type ReactNode, Suspense } from "react";
import { formatCount } from "#shared/graph/file/limits";
import { useDocument } from "../state/document";
import { useChart } from "./use-chart";

const Plot = lazy(() => import("./plot"));

const NOUNS = { line: "Line of % points", scatter: "Scatter of % points", bars: "% bars" };

/** What a Chart node was given, drawn in its style. */
export function Chart({ id, small }: { id: string; small?: boolean }): ReactNode {
  const { data } = useChart(id);
  const isWired = useDocument(({ document }) => document.nodes[id]?.wires?.y !== undefined);
  if (!data) return <p className="chart-note">{isWired ? "Not run yet" : "Wire a list into Values"}</p>;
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
