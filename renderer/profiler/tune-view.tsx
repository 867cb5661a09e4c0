import type { ReactNode } from "react";
import type { TuneResult, TuningTrial } from "#shared/protocol/analysis";
import { describeNode } from "../state/scope";
import { Button } from "../ui/button";
import { formatBytes } from "../ui/format";
import { fuse, tune } from "./actions";
import { useAnalyses } from "./analyses";
import { AnalysisView } from "./analysis-view";
import { Bar, formatPercent, formatTime } from "./parts";

const VERDICTS: Record<NonNullable<TuningTrial["verdict"]>, string> = {
  standard: "standard",
  best: "kept",
  changed: "result differs",
};

function summarise({ poem, trials, obstacle }: TuneResult): string {
  const name = describeNode(poem);
  if (obstacle) return `${name} was left as it is. ${obstacle}`;
  const [best, standard] = ["best", "standard"].map((wanted) =>
    trials.find(({ verdict }) => verdict === wanted),
  );
  if (!best || !standard)
    return `${name} is best as it is: none of ${trials.length - 1} other ways was clearly quicker.`;
  return `${name} now takes ${formatPercent(1 - best.ms / standard.ms)} less time, with exactly the same result. This is remembered for this device.`;
}

export function TuneView(): ReactNode {
  const result = useAnalyses((state) => state.tune?.result);
  const isStale = useAnalyses((state) => state.tune?.stale);
  const slowestMs = result?.trials.at(-1)?.ms ?? 1;
  return (
    <AnalysisView
      kind="tune"
      verb="Tune"
      start={tune}
      promise="Tune tries other ways of sharing a poem's work out over this device. It keeps the quickest that gives exactly the same result, and looks for poems worth fusing."
      summary={result && summarise(result)}
    >
      {result?.fuse.map((suggestion) => (
        <div key={suggestion.poems.join()} className="analysis-summary suggestion">
          <p>
            Fusing {suggestion.poems.map((poem) => describeNode(poem)).join(" and ")} saves a pass and{" "}
            {formatBytes(suggestion.savedBytes)} of memory traffic. The frame took{" "}
            {formatTime(suggestion.afterMs)} instead of {formatTime(suggestion.beforeMs)}, with the same
            result.
          </p>
          <Button small variant="primary" disabled={isStale} onClick={() => fuse(suggestion)}>
            Fuse
          </Button>
        </div>
      ))}
      <table className="table profile-table ranked" aria-label="Ways that were tried">
        <tbody>
          {result?.trials.map(({ tuning: { lanes, local }, ms, verdict }) => (
            <tr key={`${lanes} ${local}`} data-verdict={verdict}>
              <td className="truncate">
                {lanes} {lanes > 1 ? "lanes" : "lane"}, groups of {local.join(" × ")}
              </td>
              <td>
                <Bar
                  share={ms / slowestMs}
                  color={verdict === "best" ? "var(--success)" : "var(--border-strong)"}
                />
              </td>
              <td className="number">{formatTime(ms)}</td>
              <td className="profile-aside">{verdict && VERDICTS[verdict]}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </AnalysisView>
  );
}
