import type { Parameters } from "../plan/expression";
import type { RunPlan } from "../plan/types";
import type { Target } from "../scribble/types";

export interface DeviceInfo {
  /** The same from one launch to the next, so that settings can hold it. */
  id: string;
  /** Position in the list, for `--device`. */
  index: number;
  name: string;
  platform: string;
  vendor: string;
  driverVersion: string;
  version: string;
  type: "cpu" | "gpu" | "accelerator" | "other";
  target: Target;
  computeUnits: number;
  maxWorkGroupSize: number;
  globalMemoryBytes: number;
  maxBufferBytes: number;
  localMemoryBytes: number;
  constantMemoryBytes: number;
  outOfOrder: boolean;
}

export interface DeviceList {
  /** GPUs come first: the first device is the default. */
  devices: DeviceInfo[];
  /** Drivers that crashed or hung while being listed. */
  broken: { driver: string; reason: string }[];
  /** With no device: why, and how to get a driver on this system. */
  advice?: string;
}

/** Data that a buffer starts as. The engine keeps it by key, so `load` is called only when needed. */
export interface JobInput {
  key: string;
  load(): Promise<Uint8Array>;
}

export interface Job {
  /** Returned with its outputs. */
  tag: number;
  plan: RunPlan;
  parameters: Parameters;
  inputs: Record<string, JobInput>;
  deviceId: string;
  /** For `Recall` steps. */
  state?: { epoch: string; frame: number };
  /** Sends outputs, partial ones too, straight to the viewer's port in place of the outcome. */
  toViewer?: boolean;
  /** Runs every task, cached or not, for timing. */
  fresh?: boolean;
  /** Runs the tasks that launch for this node, cached or not. */
  freshNode?: string;
  /** No later job will want its results, so a large plan's buffers go as soon as its tasks are done with them. */
  once?: boolean;
  /** Launches as the plan says, whatever has been tuned for the device. */
  untuned?: boolean;
}

export interface OutputData {
  name: string;
  format: string;
  shape: number[];
  bytes: Uint8Array;
}

/** What the engine posts on the viewer's port. */
export interface ViewerMessage {
  tag: number;
  /** Below 1 for a result that is still being refined. */
  fraction: number;
  outputs: OutputData[];
}

/** How a poem's items are dealt out: how many to each work item, and how many work items to a group. */
export interface Tuning {
  lanes: number;
  local: number[];
}

/** One kernel's figures for a run, summed over its slices and passes. */
export interface KernelProfile {
  node?: string;
  kernel: string;
  program: string;
  /** The same for as long as the program's source and options are. */
  programKey: string;
  /** It ran with what Tune found for this device. */
  tuning?: Tuning;
  /** Device time, from OpenCL profiling events. */
  ms: number;
  /** It did not run this time; the figures are from when it last did. */
  cached: boolean;
  launchCount: number;
  /** How often it ran over its items. A pass that is sliced takes several launches. */
  passCount: number;
  local: number[];
  /** The sizes of the buffers among its arguments, times its passes. */
  bufferBytes: number;
  privateMemoryBytes: number;
  localMemoryBytes: number;
  /** How long its program took to build or to load from the cache. */
  buildMs: number;
}

/** Times are in milliseconds from the start of the run. */
export interface TimelineEvent {
  kind: "build" | "upload" | "kernel" | "read-back";
  name: string;
  node?: string;
  startMs: number;
  endMs: number;
}

export interface RunReport {
  outputs: OutputData[];
  profile: KernelProfile[];
  timeline: TimelineEvent[];
  /** Programs that the driver compiled from source for this run. */
  buildCount: number;
  bufferByteLengths: Record<string, number>;
  /** The job's parameters, with those that the engine added or measured. */
  parameters: Parameters;
  /** What kernels printed, capped. */
  printed: string;
}

export type RunFailure =
  | { kind: "build"; program: string; log: string }
  /** `message` is a sentence for users. `node` and `kernel` are what was running, where known. */
  | { kind: "crash" | "memory" | "device" | "launch"; message: string; node?: string; kernel?: string };

export type RunOutcome =
  | { status: "done"; report: RunReport }
  | { status: "failed"; failure: RunFailure }
  /**
   * Its signal fired, or the engine was stopped. `stuck` is what was running, if it did not come back
   * and the process was killed: most likely an endless loop.
   */
  | { status: "cancelled"; stuck?: { node?: string; kernel?: string } };

export interface RunProgress {
  phase: "building" | "running";
  fraction: number;
  node?: string;
  kernel?: string;
}

/** What the engine process holds. All of it levels off in a long session. */
export interface EngineStatistics {
  pid: number;
  /** Live OpenCL objects, by kind. */
  objects: Record<"context" | "queue" | "program" | "kernel" | "memory" | "sampler" | "event", number>;
  bufferBytes: number;
  inputBytes: number;
  residentBytes: number;
}
