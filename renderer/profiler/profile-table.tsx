import type { ReactNode } from "react";
import type { PoemProfile } from "#shared/protocol/preview";
import { useProfile } from "../state/profile";
import { describeNode, revealNode } from "../state/scope";
import { heatColor } from "../theme/colors";
import { formatCount, formatDuration } from "../ui/format";
import "./profiler.css";

function Row({ kernel, totalMs }: { kernel: PoemProfile; totalMs: number }): ReactNode {
  const share = totalMs > 0 ? kernel.ms / totalMs : 0;
  return (
    <tr data-cached={kernel.cached}>
      <td>
        <button type="button" className="profile-name" onClick={() => revealNode(kernel.node)}>
          {describeNode(kernel.node)} <code>{kernel.kernel}</code>
        </button>
      </td>
      <td className="number" title={kernel.cached ? "Unchanged, so it did not run again" : undefined}>
        {kernel.cached && <span className="profile-cached">cached </span>}
        {formatDuration(kernel.ms)}
      </td>
      <td>
        <span className="profile-share">
          <span className="profile-bar">
            <span style={{ width: `${share * 100}%`, background: heatColor(share) }} />
          </span>
          {Math.round(share * 100)}%
        </span>
      </td>
      <td className="number">{kernel.itemCount > 0 && formatCount(kernel.itemCount)}</td>
      <td className="number">{kernel.local.join(" × ")}</td>
      <td className="number">{formatDuration(kernel.buildMs)}</td>
    </tr>
  );
}

export function ProfileTable(): ReactNode {
  const { report, totalMs, stale } = useProfile();
  if (!report?.profile.length)
    return <p className="panel-note">Each kernel's time appears here once the graph has run.</p>;
  return (
    <table className="table profile-table">
      <thead>
        <tr>
          <th>Kernel</th>
          <th className="number">Device time</th>
          <th>Share</th>
          <th className="number">Items</th>
          <th className="number">Work group</th>
          <th className="number">Build</th>
        </tr>
      </thead>
      <tbody>
        {report.profile.map((kernel) => (
          <Row key={`${kernel.node} ${kernel.kernel}`} kernel={kernel} totalMs={totalMs} />
        ))}
      </tbody>
      <tfoot>
        <tr>
          <td>{stale ? "Whole frame, when it last ran" : "Whole frame"}</td>
          <td className="number">{formatDuration(totalMs)}</td>
          <td colSpan={4} className="number muted">
            Builds since launch: <span data-testid="build-count">{report.totalBuildCount}</span>
          </td>
        </tr>
      </tfoot>
    </table>
  );
}
