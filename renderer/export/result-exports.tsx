import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { attempt } from "../files/outcome";
import { exportTable, hasOutputNodes } from "../results/export-table";
import { useChartIds } from "../results/outputs";
import { useChart } from "../results/use-chart";
import { Button } from "../ui/button";
import { announceExport } from "./export-job";

function ChartRow({ id }: { id: string }): ReactNode {
  const { title, data } = useChart(id);
  if (!data) return null;
  const save = async (): Promise<void> => {
    const { chartPicture } = await import("../results/chart-picture");
    const png = await chartPicture(title, data);
    const written = await attempt("Could not export the chart", window.quibble.saveChart(png));
    if (written) announceExport(written.path);
  };
  return (
    <li className="row">
      <span className="truncate spacer">{title}</span>
      <Button icon={Download} aria-label={`Save as PNG: ${title}`} onClick={save}>
        Save as PNG…
      </Button>
    </li>
  );
}

/** Each chart, and the Output nodes' values, with a button that writes it. */
export function ResultExports(): ReactNode {
  const charts = useChartIds();
  return (
    <ul className="full export-results">
      {charts.map((id) => (
        <ChartRow key={id} id={id} />
      ))}
      {hasOutputNodes() && (
        <li className="row">
          <span className="spacer">The values of all Output nodes</span>
          <Button icon={Download} onClick={exportTable}>
            Save as CSV…
          </Button>
        </li>
      )}
      {charts.length === 0 && !hasOutputNodes() && <li className="muted">No chart has been drawn yet.</li>}
    </ul>
  );
}
