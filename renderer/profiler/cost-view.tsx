import type { ReactNode } from "react";
import type { CostEstimate } from "#shared/protocol/analysis";
import { describeNode } from "../state/scope";
import { explainCost } from "./actions";
import { useAnalyses } from "./analyses";
import { AnalysisView } from "./analysis-view";
import { Bar, formatPercent, NodeLink } from "./parts";

function summarise({ poem, nodes: [dearest], rest }: CostEstimate): string {
  const name = describeNode(poem);
  if (!dearest || dearest.share <= dearest.noise) return `No node stands out from the noise in ${name}.`;
  const estimate = `An estimate: ${describeNode(dearest.node)} takes about ${formatPercent(dearest.share)} of the time in ${name}.`;
  return rest > dearest.share ? `${estimate} More goes on what lies between the nodes.` : estimate;
}

export function CostView(): ReactNode {
  const result = useAnalyses((state) => state.explain?.result);
  return (
    <AnalysisView
      kind="explain"
      verb="Explain"
      start={explainCost}
      promise="A poem runs as one piece, so its nodes have no times of their own. Explain cost estimates them, by timing copies of the poem in the background, and tints the nodes."
      summary={result && summarise(result)}
    >
      <table className="table profile-table ranked" aria-label="Estimated cost of each node">
        <tbody>
          {result?.nodes.map(({ node, share, noise }) => (
            <tr key={node}>
              <td>
                <NodeLink path={node} />
              </td>
              <td>
                <Bar share={share} />
              </td>
              <td className="number">{formatPercent(share)}</td>
              <td className="profile-aside">± {Math.ceil(noise * 100)}% noise</td>
            </tr>
          ))}
          <tr className="muted">
            <td className="truncate">Stanzas, loading and storing</td>
            <td>
              <Bar share={result?.rest ?? 0} color="var(--border-strong)" />
            </td>
            <td className="number">{formatPercent(result?.rest ?? 0)}</td>
            <td />
          </tr>
        </tbody>
      </table>
    </AnalysisView>
  );
}
