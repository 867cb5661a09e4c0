import { z } from "zod";
import type { DeviceInfo, Tuning } from "./engine";
import { type PoemProfile, previewRequestSchema } from "./preview";

/** The graph as the preview runs it. `id` names the request in progress events and for cancelling. */
const subject = previewRequestSchema
  .pick({ document: true, size: true, deviceId: true, frame: true, pointer: true })
  .extend({ id: z.int() });

/** Nodes are named by paths, as in `Diagnostic.node`. */
export const analysisRequestSchema = z.discriminatedUnion("kind", [
  subject.extend({ kind: z.literal(["measure", "bandwidth", "compare", "diagnose"]) }),
  subject.extend({ kind: z.literal(["explain", "tune", "untune"]), poem: z.string() }),
  subject.extend({ kind: z.literal("probe"), probe: previewRequestSchema.shape.probe.unwrap() }),
]);

export type AnalysisRequest = z.infer<typeof analysisRequestSchema>;
export type AnalysisKind = AnalysisRequest["kind"];

export const traceEventsSchema = z
  .array(
    z.object({
      kind: z.enum(["build", "upload", "kernel", "read-back"]),
      name: z.string(),
      node: z.string().optional(),
      startMs: z.number(),
      endMs: z.number(),
    }),
  )
  .max(100_000);

export interface AnalysisProgress {
  id: number;
  fraction: number;
  /** What it is doing, in words. */
  activity: string;
}

/** A time, and by how much it may be off. */
export interface Timing {
  ms: number;
  noiseMs: number;
}

export interface NodeCost {
  node: string;
  /** Of the poem's time, from 0 to 1, and by how much that may be off. */
  share: number;
  noise: number;
}

export interface CostEstimate {
  poem: string;
  /** Dearest first. */
  nodes: NodeCost[];
  /** The share that no node accounts for: loops, loads and stores. */
  rest: number;
}

export interface TuningTrial extends Timing {
  tuning: Tuning;
  /** `changed`: it was quicker, but its result differed, so it is not used. */
  verdict?: "standard" | "best" | "changed";
}

export interface FuseSuggestion {
  /** Ids on the document's own canvas. */
  poems: [string, string];
  beforeMs: number;
  afterMs: number;
  savedBytes: number;
}

export interface TuneResult {
  poem: string;
  /** Quickest first. */
  trials: TuningTrial[];
  /** Why nothing was tried, if nothing was. */
  obstacle?: string;
  fuse: FuseSuggestion[];
}

/** RGBA in sRGB. */
export interface SmallPicture {
  width: number;
  height: number;
  bytes: Uint8Array;
}

export interface Difference {
  pixelCount: number;
  /** The largest in any channel, in steps of 255. */
  largestStep: number;
  /** Shows where the pixels differ. */
  map?: SmallPicture;
  /** The largest among Output and Chart values, as a fraction of that output's largest value. */
  largestValueError: number;
}

export interface DeviceRun {
  device: DeviceInfo;
  /** Why it has no figures. */
  failure?: string;
  totalMs?: number;
  poems?: { node: string; ms: number }[];
  picture?: SmallPicture;
  /** From the first device that finished, which has none itself. */
  difference?: Difference;
}

export interface Finding {
  code: "unwired" | "not-a-number" | "diverges" | "misses-view" | "never-runs" | "transparent" | "uniform";
  node?: string;
  /** A few words, for the mark on the node. */
  tag: string;
  message: string;
  advice: string;
}

/** One part of a probed value: a number, a point's x, a colour's red. */
export interface PartSummary {
  name: string;
  /** Of the finite values. Absent when there are none. */
  range?: { min: number; max: number };
  /** Equal bins across the range. */
  bins: number[];
}

export interface ProbeSummary {
  /** How many values passed, over all items and steps. */
  count: number;
  nanCount: number;
  infiniteCount: number;
  parts: PartSummary[];
  /** The bins hold an even sample. The ranges and counts are always of every value. */
  sampled: boolean;
}

export interface AnalysisResults {
  /** The profiles of several runs with nothing cached. */
  measure: { runs: PoemProfile[][] };
  bandwidth: { bytesPerSecond: number };
  explain: CostEstimate;
  tune: TuneResult;
  untune: { poem: string };
  compare: { runs: DeviceRun[] };
  diagnose: { findings: Finding[] };
  probe: ProbeSummary;
}

export type AnalysisResult = AnalysisResults[AnalysisKind];
