import { type ReactNode, useState } from "react";
import { sum } from "#shared/profiling/statistics";
import { coveredMs, endOf, type TimelineRow, timelineRows } from "#shared/profiling/timeline";
import type { TimelineEvent } from "#shared/protocol/engine";
import { VIEW_OUTPUT } from "#shared/protocol/preview";
import { describeNode } from "../state/scope";
import { useFigures } from "./figures";
import { formatTime, NodeLink } from "./parts";

const KINDS: Record<TimelineEvent["kind"], string> = {
  build: "Build",
  upload: "Upload",
  kernel: "Run",
  "read-back": "Read back",
};

/** The steps that the app adds around a poem, by kernel. */
const CHORES: Record<string, string> = { clear_buffer: "Clear", copy_buffer: "Copy" };

const busyMs = (events: readonly TimelineEvent[]): number =>
  sum(events.map(({ startMs, endMs }) => endMs - startMs));

function Row({ row, fromMs, spanMs }: { row: TimelineRow; fromMs: number; spanMs: number }): ReactNode {
  const { kind, name, node = name, events } = row;
  // One path, since a Passes frame can have thousands of launches.
  const path = events.map(({ startMs, endMs }) => {
    const width = Math.max(2, ((endMs - startMs) / spanMs) * 1000);
    return `M${Math.min(1000 - width, ((startMs - fromMs) / spanMs) * 1000).toFixed(1)} 0h${width.toFixed(1)}v1h-${width.toFixed(1)}z`;
  });
  return (
    <tr data-kind={kind}>
      <td className="muted">{(kind === "kernel" && CHORES[name]) || KINDS[kind]}</td>
      <td className="truncate">
        {describeNode(node) ? <NodeLink path={node} /> : name === VIEW_OUTPUT ? "The picture" : name}
      </td>
      <td>
        <svg className="timeline-track" viewBox="0 0 1000 1" preserveAspectRatio="none" role="img">
          <title>{`${events.length > 1 ? `${events.length} parts, from` : "From"} ${formatTime(events[0]?.startMs ?? 0)} to ${formatTime(endOf(events))}`}</title>
          <path d={path.join("")} />
        </svg>
      </td>
      <td className="number">{formatTime(busyMs(events))}</td>
    </tr>
  );
}

/** The last run, event by event. Rows share one clock, so bars above each other ran at once. */
export function TimelineView(): ReactNode {
  const timeline = useFigures((state) => state.timeline);
  const [withBuilds, setWithBuilds] = useState(true);
  const work = timeline.filter(({ kind }) => kind !== "build");
  const shown = withBuilds ? timeline : work;
  if (timeline.length === 0) return <p className="panel-note">The steps of the last run appear here.</p>;
  const fromMs = withBuilds ? 0 : (shown[0]?.startMs ?? 0);
  const spanMs = Math.max(1e-6, endOf(shown) - fromMs);
  const overlapMs = busyMs(work) - coveredMs(work);
  return (
    <table className="table profile-table timeline" aria-label="Timeline">
      <thead>
        <tr>
          <th>Step</th>
          <th>
            {work.length < timeline.length ? (
              <label className="checkbox">
                <input
                  type="checkbox"
                  checked={withBuilds}
                  onChange={({ target }) => setWithBuilds(target.checked)}
                />
                With builds
              </label>
            ) : (
              "Of"
            )}
          </th>
          <th>
            <span className="timeline-axis">
              <span>0</span>
              <span>{overlapMs > 0.01 * spanMs && `${formatTime(overlapMs)} overlapped`}</span>
              <span>{formatTime(spanMs)}</span>
            </span>
          </th>
          <th className="number">Time</th>
        </tr>
      </thead>
      <tbody>
        {timelineRows(shown).map((row, index) => (
          <Row key={index} row={row} fromMs={fromMs} spanMs={spanMs} />
        ))}
      </tbody>
    </table>
  );
}
