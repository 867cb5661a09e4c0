import type { TimelineEvent } from "../protocol/engine";
import { endOf, timelineRows } from "./timeline";

/** The timelines of several runs, each starting where the one before ended. */
export function joinTimelines(timelines: readonly (readonly TimelineEvent[])[]): TimelineEvent[] {
  let offsetMs = 0;
  return timelines.flatMap((events) => {
    const byMs = offsetMs;
    offsetMs += endOf(events);
    return events.map((event) => ({ ...event, startMs: event.startMs + byMs, endMs: event.endMs + byMs }));
  });
}

const nanoseconds = (ms: number): number => Math.round(ms * 1e6);

/** The Trace Event format, which Perfetto and chrome://tracing open. Each row is a thread. */
export function chromeTrace(events: readonly TimelineEvent[]): string {
  const pid = 1;
  const threads = timelineRows(events).flatMap(({ kind, name, node, events: spans }, index) => {
    const tid = index + 2;
    return [
      { ph: "M", pid, tid, name: "thread_name", args: { name: `${kind}: ${name}` } },
      ...spans.map(({ startMs, endMs }) => {
        const [start, end] = [nanoseconds(startMs), nanoseconds(endMs)];
        return {
          ph: "X",
          pid,
          tid,
          cat: kind,
          name,
          ts: start / 1000,
          dur: (end - start) / 1000,
          args: { node },
        };
      }),
    ];
  });
  const process = { ph: "M", pid, name: "process_name", args: { name: "Quibble Canvas" } };
  return `${JSON.stringify({ displayTimeUnit: "ms", traceEvents: [process, ...threads] })}\n`;
}
