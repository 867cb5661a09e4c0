import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { CommandButton } from "../commands/command-button";
import { useResults } from "../preview/state";
import { useDocument } from "../state/document";
import { itemCount } from "../viewer/items";
import { Chart } from "./chart";
import { ListTable } from "./list-table";
import { summaryOf, useChartIds } from "./outputs";
import { useChart } from "./use-chart";
import "./results.css";

function ChartCard({ id }: { id: string }): ReactNode {
  return (
    <figure className="result-card">
      <figcaption className="muted truncate">{useChart(id).title}</figcaption>
      <Chart id={id} />
    </figure>
  );
}

/** What the Output and Chart nodes were given: as numbers, charts, and a table of the lists. */
export function Results(): ReactNode {
  const all = useResults((state) => state.outputs);
  const nodes = useDocument((state) => state.document.nodes);
  const outputs = all.filter(({ name }) => nodes[name]?.type === "@output");
  const charts = useChartIds();
  if (outputs.length + charts.length === 0)
    return (
      <p className="panel-note">
        Wire a number or a list into an Output or a Chart node, and it appears here.
      </p>
    );
  const labels = new Map(outputs.map(({ name }) => [name, nodes[name]?.label ?? "Output"]));
  const lists = outputs.filter((data) => itemCount(data) > 1);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section className="results" aria-label="Results" tabIndex={0}>
      {outputs.length > 0 && (
        <dl className="result-numbers selectable">
          {outputs.map((data) => (
            <div key={data.name} className="result-card">
              <dt className="muted truncate">{labels.get(data.name)}</dt>
              <dd className="figures">{summaryOf(data)}</dd>
            </div>
          ))}
        </dl>
      )}
      {charts.length > 0 && (
        <div className="result-charts">
          {charts.map((id) => (
            <ChartCard key={id} id={id} />
          ))}
        </div>
      )}
      {outputs.length > 0 && (
        <CommandButton small command="file.export-table" icon={Download}>
          Export CSV…
        </CommandButton>
      )}
      {lists.length > 0 && <ListTable lists={lists} labels={labels} />}
    </section>
  );
}
