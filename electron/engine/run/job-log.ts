import type { KernelProfile, TimelineEvent } from "#shared/protocol/engine";
import type { TaskRecord } from "./buffer-table";

/** Past this many events, a kernel's further launches lengthen its last one. */
const MAX_EVENTS = 2000;

export class Timeline {
  readonly events: TimelineEvent[] = [];
  private readonly originMs = performance.now();
  private readonly latest = new Map<string, TimelineEvent>();

  /** Returns what takes the event's times, on the clock of `performance.now()`. */
  recorder(
    kind: TimelineEvent["kind"],
    name: string,
    node?: string,
  ): (startMs: number, endMs: number) => void {
    return (start, end) => {
      const startMs = Math.max(0, start - this.originMs);
      const endMs = Math.max(startMs, end - this.originMs);
      const key = `${kind}\n${name}\n${node}`;
      const latest = this.latest.get(key);
      if (latest && this.events.length >= MAX_EVENTS) {
        latest.endMs = endMs;
        return;
      }
      const event = { kind, name, node, startMs, endMs };
      this.events.push(event);
      this.latest.set(key, event);
    };
  }
}

/** One entry a kernel, though several tasks may launch it. */
export function mergeProfiles(records: readonly TaskRecord[], job: symbol): KernelProfile[] {
  const merged = new Map<string, KernelProfile>();
  for (const record of records) {
    const cached = record.job !== job;
    for (const [key, entry] of record.profile) {
      const sum = merged.get(key);
      if (!sum) {
        merged.set(key, { ...entry, cached });
        continue;
      }
      sum.ms += entry.ms;
      sum.launchCount += entry.launchCount;
      sum.passCount += entry.passCount;
      sum.bufferBytes += entry.bufferBytes;
      sum.cached &&= cached;
    }
  }
  return [...merged.values()];
}
