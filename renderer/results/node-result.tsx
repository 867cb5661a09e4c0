import type { ReactNode } from "react";
import { RESULT_HEIGHTS } from "#shared/graph/edits/node-size";
import { Chart } from "./chart";
import { summaryOf, useOutput } from "./outputs";
import "./results.css";

function OutputValue({ id }: { id: string }): ReactNode {
  const data = useOutput(id);
  const text = data ? summaryOf(data) : "–";
  return (
    <span className="node-value figures truncate" title={text}>
      {text}
    </span>
  );
}

/** The foot of an Output or a Chart node. It alone follows the results, so its card is not drawn again. */
export function NodeResult({ path, type }: { path: string; type: string }): ReactNode {
  const height = RESULT_HEIGHTS.get(type);
  if (!height) return null;
  return (
    <div className="node-result" style={{ height }}>
      {type === "@chart" ? <Chart id={path} small /> : <OutputValue id={path} />}
    </div>
  );
}
