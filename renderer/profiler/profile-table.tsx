import { Info } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { NodeFigures } from "#shared/profiling/history";
import { useProfile } from "../state/profile";
import { describeNode } from "../state/scope";
import { Button } from "../ui/button";
import { FRAME, useFigures } from "./figures";
import {
  Bar,
  Change,
  formatPercent,
  formatRate,
  formatSpread,
  formatTime,
  NodeLink,
  Sparkline,
} from "./parts";
import { PoemCard } from "./poem-card";
import { useFreshness } from "./time-badge";

function Time({ figures }: { figures: NodeFigures }): ReactNode {
  const freshness = useFreshness(figures);
  return (
    <>
      <td className="number">{formatTime(figures.ms)}</td>
      <td
        className="profile-aside"
        title={freshness === "cached" ? "Unchanged, so it did not run again" : undefined}
      >
        {freshness === "fresh" ? formatSpread(figures) : freshness}
      </td>
    </>
  );
}

function Row({ figures }: { figures: NodeFigures }): ReactNode {
  const [anchor, setAnchor] = useState<HTMLElement>();
  const pinned = useFigures((state) => state.pinned);
  const { node, share, samples } = figures;
  return (
    <tr data-freshness={useFreshness(figures)}>
      <td>
        <NodeLink path={node} />
      </td>
      <Time figures={figures} />
      <td>
        <span className="profile-share">
          <Bar share={share} />
          {formatPercent(share)}
        </span>
      </td>
      <td>
        {pinned ? <Change now={figures} before={pinned.byNode.get(node)} /> : <Sparkline samples={samples} />}
      </td>
      <td className="number">{figures.itemCount > 0 && formatRate(figures)}</td>
      <td>
        <Button
          small
          variant="plain"
          className="square"
          icon={Info}
          aria-label={`What limits ${describeNode(node)}`}
          aria-haspopup="dialog"
          onClick={({ currentTarget }) => setAnchor(anchor ? undefined : currentTarget)}
        />
        {anchor && <PoemCard path={node} anchor={anchor} onClose={() => setAnchor(undefined)} />}
      </td>
    </tr>
  );
}

function BuildCount(): ReactNode {
  return <span data-testid="build-count">{useProfile(({ report }) => report?.totalBuildCount)}</span>;
}

export function ProfileTable(): ReactNode {
  const { poems, byNode, pinned } = useFigures();
  const frame = byNode.get(FRAME);
  if (!frame) return <p className="panel-note">Each poem's time appears here once the graph has run.</p>;
  const gone = pinned?.poems.filter(({ node }) => !byNode.has(node)) ?? [];
  return (
    <table className="table profile-table poems">
      <thead>
        <tr>
          <th>Poem</th>
          <th className="number">Device time</th>
          <th>
            <span className="visually-hidden">Spread</span>
          </th>
          <th>Share</th>
          <th>{pinned ? "Since pinned" : "Recent runs"}</th>
          <th className="number">Items/s</th>
          <th>
            <span className="visually-hidden">Details</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {poems.map((figures) => (
          <Row key={figures.node} figures={figures} />
        ))}
        {gone.map((before) => (
          <tr key={before.node} data-freshness="stale">
            <td>
              <NodeLink path={before.node} />
            </td>
            <td className="number">{formatTime(before.ms)}</td>
            <td colSpan={2} />
            <td colSpan={3}>
              <Change before={before} />
            </td>
          </tr>
        ))}
      </tbody>
      <tfoot>
        <tr>
          <td>Whole frame</td>
          <Time figures={frame} />
          <td className="profile-aside">
            <BuildCount /> built so far
          </td>
          <td colSpan={3}>{pinned && <Change now={frame} before={pinned.byNode.get(FRAME)} />}</td>
        </tr>
      </tfoot>
    </table>
  );
}
