import { median } from "../../bench/support/report";
import type { Stage } from "./soak";

export interface Trend {
  name: string;
  /** The first reading, then the median of each quarter of them. */
  levels: number[];
  hasLevelledOff: boolean;
}

/** How much memory may grow in the last quarter of a stage, as allocators and compilers settle. */
export interface Slack {
  processMib: number;
  heapMib: number;
}

/** The engine keeps this many programs, each here with one kernel, and may grow until it has. */
const KEPT_PROGRAMS = 128;

function allowance(name: string, level: number, slack: Slack): number {
  if (name.endsWith("process, MiB")) return slack.processMib;
  if (name.endsWith("heap, MiB")) return slack.heapMib;
  if (name === "OpenCL program" || name === "OpenCL kernel") return Math.max(0, KEPT_PROGRAMS - level);
  // The engine is replaced after every 256 programs.
  if (name === "Engine starts") return 1;
  // A tooltip or a progress bar may be up at one reading and not at another.
  return name.startsWith("Page") ? 0.02 * level : 0;
}

/** A gauge has levelled off if its last quarter is no higher than those before it, give or take the slack. */
export function trendsOf({ readings }: Stage, slack: Slack): Trend[] {
  return Object.keys(readings.at(-1) ?? {}).map((name) => {
    const values = readings.map((reading) => reading[name] ?? 0);
    const quarter = (index: number): number =>
      median(values.slice((index * values.length) / 4, ((index + 1) * values.length) / 4));
    // V8 and a replaced engine give back tens of MiB and take them again, which is no growth.
    const before = Math.max(quarter(0), quarter(1), quarter(2));
    return {
      name,
      levels: [values[0] as number, ...[0, 1, 2, 3].map(quarter)],
      hasLevelledOff: quarter(3) - before <= allowance(name, before, slack),
    };
  });
}
