import type { Expression } from "./expression";

/**
 * All that the engine needs to run a graph. It changes only with the graph's structure: sliders,
 * sizes and time arrive as parameters, which its expressions read. The engine adds the parameter
 * `gpu`, which is 0 on a CPU device and 1 on any other.
 */
export interface RunPlan {
  programs: Record<string, PlanProgram>;
  buffers: Record<string, PlanBuffer>;
  /** In an order that works. A task waits only for those that write what it reads. */
  tasks: Task[];
  outputs: PlanOutput[];
}

export interface PlanProgram {
  source: string;
  /** Passed as `-D NAME=value`. */
  defines: Record<string, Expression>;
  /** Other build options, such as `-cl-denorms-are-zero`. */
  flags: string[];
}

export interface PlanBuffer {
  /** Evaluated when the buffer is written, so it may use measured lengths and pass numbers. May be 0. */
  byteLength: Expression;
  /** The job's input that it starts as. Without one it starts undefined. */
  input?: string;
  /**
   * It starts as the job before left it, so that several jobs can add to it. The job fails if that is
   * lost, as after a crash.
   */
  continued?: boolean;
  /** Makes it an OpenCL image with RGBA channels. */
  image?: { width: number; height: number; channelType: "unorm8" | "float" };
}

/**
 * The unit of caching. Buffers are versions: each is written by one task alone, so a task whose
 * steps, parameters and read buffers are as they were last time need not run again.
 */
export interface Task {
  reads: string[];
  writes: string[];
  steps: Step[];
}

export type Step = Launch | Measure | Repeat | Recall | Remember;

export interface Launch {
  kind: "launch";
  /** The graph node that its time and its faults belong to, as in `Diagnostic.node`. */
  node?: string;
  program: string;
  kernel: string;
  arguments: KernelArgument[];
  /** Work items in each dimension. A launch of none is skipped. */
  global: Expression[];
  /** Makes it one part of a larger launch: it runs just `global` work items from here, with no padding. */
  offset?: number[];
  /** Without it the engine picks a size that divides `global`. */
  local?: Expression[];
  /**
   * The kernel checks its own bounds and works from its global id alone. The engine rounds `global`
   * up to whole work groups, and may run it as several short launches by offset.
   */
  padded?: boolean;
  /**
   * The most steps that the loops of one item take, which keeps slices short where time cannot be
   * foreseen. `counts` are the parts of that which arguments hold; a trial launch may lower them.
   */
  loops?: { steps: Expression; counts: Expression[] };
  /** The items that it counts in an `int`, if only the run can tell whether they fit. */
  itemCount?: Expression;
  /** The kernel depends on `local`: a device that cannot give it is an error. Else it may shrink. */
  exactLocal?: boolean;
  /**
   * Its results are worth showing before all slices have run. The engine then runs the later tasks
   * on what there is, with this parameter set to the fraction done; it is 1 at the end.
   */
  progress?: string;
}

export type ScalarType = "float" | "int";

export type KernelArgument =
  | { kind: "buffer"; buffer: string }
  /** One component is a scalar; several are a struct of them, padded with zeros to `byteLength`. */
  | { kind: "value"; type: ScalarType; components: Expression[]; byteLength?: number }
  /** A `__constant` buffer of 32-bit words. */
  | { kind: "values"; words: { type: ScalarType; value: Expression }[] }
  /** Passed by value, already laid out. */
  | { kind: "bytes"; bytes: number[] }
  | { kind: "local"; byteLength: Expression }
  | {
      kind: "sampler";
      normalized: boolean;
      addressing: "none" | "clamp-to-edge" | "clamp" | "repeat" | "mirrored-repeat";
      filter: "nearest" | "linear";
    };

/** Reads an `int` that the device computed, such as a length, into a parameter. */
export interface Measure {
  kind: "measure";
  buffer: string;
  /** Its index in the buffer; by default the first. */
  word?: number;
  parameter: string;
}

export interface Repeat {
  kind: "repeat";
  count: Expression;
  /** The parameter that counts the passes, from 0. */
  index: string;
  steps: Step[];
  /** Pairs of buffers that trade their contents after each pass. */
  swaps: [string, string][];
}

/**
 * Fills `buffer` with state that outlives a run. It is a copy of `initial` when the job's epoch or
 * the size is new, what was last remembered when the job's frame is new, and otherwise unchanged.
 */
export interface Recall {
  kind: "recall";
  buffer: string;
  initial: string;
}

/** Keeps the contents of `next` for the `Recall` of `buffer` in the next frame. */
export interface Remember {
  kind: "remember";
  buffer: string;
  next: string;
}

/** A buffer to read back. */
export interface PlanOutput {
  name: string;
  buffer: string;
  /** How to read its elements: a value type such as `number`, or `srgb8`, `srgb16`. Passed through. */
  format: string;
  /** Elements along each dimension; empty for a single one. */
  shape: Expression[];
  /** Read back no more than this. */
  maxByteLength?: number;
}
