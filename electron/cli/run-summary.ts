import { stringify } from "lossless-json";
import { chromeTrace, joinTimelines } from "#shared/profiling/chrome-trace";
import type { DeviceInfo, RunReport, TimelineEvent } from "#shared/protocol/engine";
import { writeTextFile } from "../host/media/code-files";
import { formatTable, printLines } from "./print";

interface Results {
  values: Record<string, unknown>;
  buffers: Record<string, unknown[]>;
  files: string[];
}

const SHOWN_LENGTH = 64;

function preview(value: unknown): string | undefined {
  if (!Array.isArray(value)) return stringify(value);
  const shown = value.slice(0, SHOWN_LENGTH).map((item) => stringify(item));
  const rest =
    value.length > SHOWN_LENGTH ? `, ... ${value.length - SHOWN_LENGTH} more; --json gives all` : "";
  return `[${shown.join(", ")}${rest}]`;
}

function describeFiles(files: string[]): string[] {
  if (files.length === 0) return [];
  return [
    files.length === 1 ? `Wrote ${files[0]}` : `Wrote ${files.length} frames: ${files[0]} to ${files.at(-1)}`,
  ];
}

/** Gathers the times of one run, or of many frames, and prints them with the results. */
export class RunSummary {
  private readonly msByPoem = new Map<string, number>();
  private readonly timelines: TimelineEvent[][] = [];

  constructor(
    private readonly device: DeviceInfo,
    private readonly options: { json?: boolean; trace?: string },
  ) {}

  /** What kernels printed goes out at once: to standard error if standard output is for JSON. */
  add({ profile, timeline, printed }: Pick<RunReport, "profile" | "timeline" | "printed">): void {
    if (this.options.trace !== undefined) this.timelines.push(timeline);
    for (const { kernel, ms, cached } of profile) {
      this.msByPoem.set(kernel, (this.msByPoem.get(kernel) ?? 0) + (cached ? 0 : ms));
    }
    if (printed) (this.options.json ? process.stderr : process.stdout).write(printed.replace(/\n?$/, "\n"));
  }

  /** Also writes the trace, if one was asked for. */
  async print({ values, buffers, files }: Results): Promise<void> {
    const { trace } = this.options;
    if (trace !== undefined) await writeTextFile(trace, chromeTrace(joinTimelines(this.timelines)));
    const profile = [...this.msByPoem].map(([poem, ms]) => ({ poem, ms }));
    if (this.options.json) {
      process.stdout.write(`${stringify({ profile, values, buffers, files, device: this.device.name })}\n`);
      return;
    }
    const results = Object.entries({ ...values, ...buffers }).map(
      ([name, value]) => `${name} = ${preview(value)}`,
    );
    const sections = [results, this.table(profile), describeFiles(files)].filter((lines) => lines.length > 0);
    printLines(
      sections.length > 0
        ? [sections.map((lines) => lines.join("\n")).join("\n\n")]
        : ["Nothing was left to do."],
    );
  }

  private table(profile: { poem: string; ms: number }[]): string[] {
    if (profile.length === 0) return [];
    const total = profile.reduce((sum, { ms }) => sum + ms, 0);
    const rows = [...profile, ...(profile.length > 1 ? [{ poem: "Total", ms: total }] : [])].map(
      ({ poem, ms }) => [poem, `${ms.toFixed(3)} ms`, `${Math.round(total > 0 ? (100 * ms) / total : 0)}%`],
    );
    return [`On ${this.device.name}:`, ...formatTable([["Poem", "Time", "Share"], ...rows], [1, 2])];
  }
}
