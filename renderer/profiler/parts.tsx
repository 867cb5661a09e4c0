import type { ReactNode } from "react";
import type { NodeFigures } from "#shared/profiling/history";
import { perSecond } from "#shared/profiling/limits";
import type { AnalysisKind } from "#shared/protocol/analysis";
import { describeNode, revealNode } from "../state/scope";
import { heatColor } from "../theme/colors";
import { Button } from "../ui/button";
import { formatCount, formatDuration } from "../ui/format";
import { dismiss, useAnalyses } from "./analyses";
import "./profiler.css";

export const formatPercent = (share: number): string =>
  share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`;

/** A fast card runs a poem in microseconds, which hundredths of a millisecond would not tell apart. */
export const formatTime = (ms: number): string =>
  ms < 0.1 ? `${Number((ms * 1000).toPrecision(2))} µs` : formatDuration(ms);

export const formatRate = ({ itemCount, ms }: NodeFigures): string =>
  formatCount(Math.round(perSecond(itemCount, ms)));

/** Fewer runs than three have no spread worth showing. */
export const formatSpread = ({ samples, spreadMs, ms }: NodeFigures): string =>
  samples.length > 2 && ms > 0 ? `± ${Math.ceil((100 * spreadMs) / ms)}%` : "";

export function NodeLink({ path }: { path: string }): ReactNode {
  return (
    <button type="button" className="node-link truncate" onClick={() => revealNode(path)}>
      {describeNode(path) || "A deleted node"}
    </button>
  );
}

export function Bar({ share, color = heatColor(share) }: { share: number; color?: string }): ReactNode {
  return (
    <span className="profile-bar">
      <span style={{ width: `${Math.min(1, share) * 100}%`, background: color }} />
    </span>
  );
}

/** From zero up, so that a steady time looks steady. */
export function Sparkline({ samples }: { samples: readonly number[] }): ReactNode {
  const top = Math.max(...samples, Number.MIN_VALUE);
  const points = samples.map(
    (ms, index) => `${(index / (samples.length - 1)) * 100},${(11 - (ms / top) * 10).toFixed(1)}`,
  );
  return (
    <svg className="sparkline" viewBox="0 0 100 12" preserveAspectRatio="none" aria-hidden="true">
      {samples.length > 1 && <polygon points={`0,12 ${points.join(" ")} 100,12`} />}
      {samples.length > 1 && <polyline points={points.join(" ")} />}
    </svg>
  );
}

/** How a time compares with the pinned one. A change within the noise is called none. */
export function Change({ now, before }: { now?: NodeFigures; before?: NodeFigures }): ReactNode {
  if (!now || !before) return <span className="change">{now ? "new" : "gone"}</span>;
  const ratio = now.ms / before.ms;
  const isSame = Math.abs(now.ms - before.ms) <= Math.max(0.05 * before.ms, now.spreadMs + before.spreadMs);
  const factor = Math.max(ratio, 1 / ratio);
  const amount = factor >= 2 ? `${Number(factor.toPrecision(2))}×` : formatPercent(Math.abs(ratio - 1));
  const way = ratio < 1 ? "faster" : "slower";
  return (
    <span
      className="change"
      data-way={isSame ? undefined : way}
      title={`It took ${formatTime(before.ms)} when pinned.`}
    >
      {isSame ? "same" : `${amount} ${way}`}
      {now.itemCount !== before.itemCount && ", other size"}
    </span>
  );
}

/** An analysis's progress with a way to cancel it, or why it failed. */
export function Working({ kind }: { kind: AnalysisKind }): ReactNode {
  const progress = useAnalyses((state) => state[kind]?.progress);
  const failure = useAnalyses((state) => state[kind]?.failure);
  if (failure)
    return (
      <p className="analysis-failure selectable" role="alert">
        {failure}
      </p>
    );
  if (!progress) return null;
  return (
    <div className="analysis-progress">
      <span className="truncate muted">{progress.activity}…</span>
      <progress className="progress" aria-label={progress.activity} value={progress.fraction} />
      <Button small onClick={() => dismiss(kind)}>
        Cancel
      </Button>
    </div>
  );
}
