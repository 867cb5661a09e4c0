import { type CSSProperties, type ReactNode, useState } from "react";
import type { NodeFigures } from "#shared/profiling/history";
import { helpOn } from "../canvas/help/help-card";
import { useProfile } from "../state/profile";
import { heatColor } from "../theme/colors";
import { useFigures } from "./figures";
import { formatPercent, formatTime } from "./parts";
import { PoemCard } from "./poem-card";
import "./on-canvas.css";

const FRESHNESS = {
  fresh: "",
  cached: " Nothing here changed, so it did not run again: this is its last time.",
  stale: " The graph has changed since: this figure is out of date.",
};

export function useFreshness({ cached }: NodeFigures): keyof typeof FRESHNESS {
  return useProfile((state) => state.stale) ? "stale" : cached ? "cached" : "fresh";
}

function Badge({ figures }: { figures: NodeFigures }): ReactNode {
  const [anchor, setAnchor] = useState<HTMLElement>();
  const freshness = useFreshness(figures);
  // The only kernel takes all of the frame, which is no cause for alarm.
  const isAlone = useFigures((state) => state.poems.length === 1);
  const { node, ms, share } = figures;
  const sentence = `${formatTime(ms)} on the device, ${formatPercent(share)} of the frame.${FRESHNESS[freshness]}`;
  return (
    <>
      <button
        type="button"
        className="time-badge figures"
        aria-label={sentence}
        aria-haspopup="dialog"
        aria-expanded={anchor !== undefined}
        data-freshness={freshness}
        style={
          {
            "--heat": heatColor(isAlone ? 0 : share),
            "--share": `${Math.round(share * 100)}%`,
          } as CSSProperties
        }
        onClick={({ currentTarget }) => setAnchor(anchor ? undefined : currentTarget)}
        {...helpOn("top", () => `${sentence} Click to see what limits it.`)}
      >
        {formatTime(ms)}
      </button>
      {anchor && <PoemCard path={node} anchor={anchor} onClose={() => setAnchor(undefined)} />}
    </>
  );
}

/** A node's kernel time. It follows the figures by itself, so new ones draw nothing else again. */
export function TimeBadge({ path }: { path: string }): ReactNode {
  const figures = useFigures((state) => state.byNode.get(path));
  return figures && <Badge figures={figures} />;
}
