import { ChartColumn, X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { create } from "zustand";
import type { PartSummary, ProbeSummary } from "#shared/protocol/analysis";
import { useRun } from "../preview/state";
import type { Probe } from "../state/probe";
import { IconButton } from "../ui/button";
import { analyse, dismiss, useAnalyses } from "./analyses";
import { Working } from "./parts";

/** A drag or playback must pause this long before the values are watched again. */
const QUIET_MS = 400;

const PARTS: Record<string, { label: string; hue: string }> = {
  value: { label: "", hue: "violet" },
  r: { label: "red", hue: "red" },
  g: { label: "green", hue: "green" },
  b: { label: "blue", hue: "blue" },
  a: { label: "alpha", hue: "grey" },
};

/** It stays open from one probe to the next. */
const useProbeCard = create(() => ({ open: false }));

const short = (value: number): string => String(Number(value.toPrecision(4)));
const counted = (count: number): string => count.toLocaleString("en");

function Histogram({ part: { name, range, bins } }: { part: PartSummary }): ReactNode {
  const { label = name, hue = "blue" } = PARTS[name] ?? {};
  const tallest = Math.max(...bins, 1);
  const isSingle = range?.min === range?.max;
  // A bin that holds anything stays visible beside the tallest.
  const bars = bins.map((count, index) =>
    count ? `M${index} 1v-${Math.max(0.04, count / tallest)}h.85V1z` : "",
  );
  return (
    <figure className="histogram figures" style={{ color: `var(--hue-${hue})` }}>
      <svg viewBox={`0 0 ${bins.length} 1`} preserveAspectRatio="none" aria-hidden="true">
        <path d={isSingle ? range && `M${bins.length / 2 - 0.5} 1V0h.85V1z` : bars.join("")} />
      </svg>
      <figcaption>
        <span>{range && !isSingle && short(range.min)}</span>
        <span className="muted">
          {label} {isSingle && (range ? `always ${short(range.min)}` : "no numbers")}
        </span>
        <span>{range && !isSingle && short(range.max)}</span>
      </figcaption>
    </figure>
  );
}

function Summary({
  summary: { count, nanCount, infiniteCount, sampled },
}: {
  summary: ProbeSummary;
}): ReactNode {
  return (
    <p className="figures">
      {counted(count)} {count === 1 ? "value" : "values"}
      {nanCount > 0 && <strong className="legend-invalid">, {counted(nanCount)} NaN</strong>}
      {infiniteCount > 0 && <strong className="legend-invalid">, {counted(infiniteCount)} infinite</strong>}
      <span className="muted">, over every item and step.{sampled && " The bars are of a sample."}</span>
    </p>
  );
}

function OpenCard({ probe }: { probe: Probe }): ReactNode {
  const result = useAnalyses((state) => state.probe?.result);
  useEffect(() => {
    let timer = window.setTimeout(() => analyse("probe", { probe }));
    const stop = useRun.subscribe(({ settledRevision, outcome }, before) => {
      if (settledRevision === before.settledRevision) return;
      clearTimeout(timer);
      if (outcome === "done") timer = window.setTimeout(() => analyse("probe", { probe }), QUIET_MS);
    });
    return () => {
      stop();
      clearTimeout(timer);
      dismiss("probe");
    };
  }, [probe]);
  return (
    <section className="insight" aria-label="Range and histogram">
      <div className="insight-body">
        <Working kind="probe" />
        {result && <Summary summary={result} />}
        <div className="histograms">
          {result?.parts.map((part) => (
            <Histogram key={part.name} part={part} />
          ))}
        </div>
      </div>
      <IconButton
        small
        icon={X}
        label="Close the histogram"
        onClick={() => useProbeCard.setState({ open: false })}
      />
    </section>
  );
}

/** The range and histogram of the probed socket, on request. */
export function ProbeCard({ probe }: { probe: Probe }): ReactNode {
  return useProbeCard((state) => state.open) && <OpenCard probe={probe} />;
}

export function ProbeCardButton(): ReactNode {
  const open = useProbeCard((state) => state.open);
  return (
    <IconButton
      small
      icon={ChartColumn}
      label="Range and histogram"
      aria-pressed={open}
      onClick={() => useProbeCard.setState({ open: !open })}
    />
  );
}
