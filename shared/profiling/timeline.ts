import type { TimelineEvent } from "../protocol/engine";

export interface TimelineRow extends Pick<TimelineEvent, "kind" | "name" | "node"> {
  /** In order, and none overlaps another. */
  events: TimelineEvent[];
}

/** A row for each build, upload, kernel and read-back, in the order they began. One that overlaps itself has more. */
export function timelineRows(events: readonly TimelineEvent[]): TimelineRow[] {
  const rows: TimelineRow[] = [];
  const byKey = new Map<string, TimelineRow[]>();
  for (const event of events.toSorted((a, b) => a.startMs - b.startMs)) {
    const { kind, name, node } = event;
    const key = `${kind}\n${name}\n${node}`;
    const own = byKey.get(key) ?? [];
    const free = own.find((row) => (row.events.at(-1)?.endMs ?? 0) <= event.startMs);
    if (free) free.events.push(event);
    else {
      const row = { kind, name, node, events: [event] };
      rows.push(row);
      byKey.set(key, [...own, row]);
    }
  }
  return rows;
}

export function endOf(events: readonly TimelineEvent[]): number {
  return events.reduce((end, { endMs }) => Math.max(end, endMs), 0);
}

/** How long at least one of the events was under way. */
export function coveredMs(events: readonly TimelineEvent[]): number {
  let covered = 0;
  let reached = 0;
  for (const { startMs, endMs } of events.toSorted((a, b) => a.startMs - b.startMs)) {
    covered += Math.max(0, endMs - Math.max(startMs, reached));
    reached = Math.max(reached, endMs);
  }
  return covered;
}
