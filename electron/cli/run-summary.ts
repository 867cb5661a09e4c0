import { stringify } from "lossless-json";
import { chromeTrace, joinTimelines } from "#shared/profiling/chrome-trace";
import { distinctName } from "#shared/protocol/device-names";
import type { RunReport, TimelineEvent } from "#shared/protocol/engine";
import type { Contribution } from "../host/devices/team";
import { writeTextFile } from "../host/media/code-files";
import { formatTable, printLines } from "./print";

interface Results {
  values: Record<string, unknown>;
  buffers: Record<string, unknown[]>;
  files: string[];
  devices: Contribution[];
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

interface Share {
  name: string;
  /** Of the frames and sample batches, from 0 to 1. */
  share: number;
  lost: boolean;
}

function sharesOf(devices: readonly Contribution[]): Share[] {
  const total = devices.reduce((sum, { frames }) => sum + frames, 0);
  return devices.map(({ device, frames, isLost }) => ({
    name: distinctName(device),
    share: total && frames / total,
    lost: isLost,
  }));
}

function describeShares(shares: readonly Share[]): string[] {
  if (shares.length < 2 || shares.every(({ share }) => share === 0)) return [];
  const rows = shares.map(({ name, share, lost }) => [
    name,
    `${Math.round(100 * share)}%`,
    lost ? "dropped out" : "",
  ]);
  return formatTable([["Device", "Work", ""], ...rows], [1]);
}

/** Gathers the times of one run, or of many frames, and prints them with the results. */
export class RunSummary {
  private readonly msByPoem = new Map<string, number>();
  private readonly timelines: TimelineEvent[][] = [];

  constructor(private readonly options: { json?: boolean; trace?: string }) {}

  /** What kernels printed goes out at once: to standard error if standard output is for JSON. */
  add({ profile, timeline, printed }: Pick<RunReport, "profile" | "timeline" | "printed">): void {
    if (this.options.trace !== undefined) this.timelines.push(timeline);
    for (const { kernel, ms, cached } of profile) {
      this.msByPoem.set(kernel, (this.msByPoem.get(kernel) ?? 0) + (cached ? 0 : ms));
    }
    if (printed) (this.options.json ? process.stderr : process.stdout).write(printed.replace(/\n?$/, "\n"));
  }

  /** Also writes the trace, if one was asked for. */
  async print({ values, buffers, files, devices }: Results): Promise<void> {
    const { trace } = this.options;
    if (trace !== undefined) await writeTextFile(trace, chromeTrace(joinTimelines(this.timelines)));
    const profile = [...this.msByPoem].map(([poem, ms]) => ({ poem, ms }));
    const shares = sharesOf(devices);
    const drawers = shares.filter(({ share }) => share > 0);
    const device = (drawers.length > 0 ? drawers : shares).map(({ name }) => name).join(" and ");
    if (this.options.json) {
      process.stdout.write(`${stringify({ profile, values, buffers, files, device, devices: shares })}\n`);
      return;
    }
    const results = Object.entries({ ...values, ...buffers }).map(
      ([name, value]) => `${name} = ${preview(value)}`,
    );
    const sections = [
      results,
      this.table(profile, device),
      describeShares(shares),
      describeFiles(files),
    ].filter((lines) => lines.length > 0);
    printLines(
      sections.length > 0
        ? [sections.map((lines) => lines.join("\n")).join("\n\n")]
        : ["Nothing was left to do."],
    );
  }

  private table(profile: { poem: string; ms: number }[], device: string): string[] {
    if (profile.length === 0) return [];
    const total = profile.reduce((sum, { ms }) => sum + ms, 0);
    const rows = [...profile, ...(profile.length > 1 ? [{ poem: "Total", ms: total }] : [])].map(
      ({ poem, ms }) => [poem, `${ms.toFixed(3)} ms`, `${Math.round(total > 0 ? (100 * ms) / total : 0)}%`],
    );
    return [`On ${device}:`, ...formatTable([["Poem", "Time", "Share"], ...rows], [1, 2])];
  }
}
