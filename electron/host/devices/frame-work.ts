import type { Accumulation } from "#shared/plan/accumulations";
import type { DeviceInfo, Job, RunOutcome, RunReport } from "#shared/protocol/engine";
import type { RunOptions } from "../engine/types";
import type { RenderedFrame, RenderOptions } from "../pipeline/types";
import type { Member } from "./team";

/** One frame as one device runs it. */
export interface DeviceWork {
  job: Job;
  /** Throws the `DiagnosticError` that explains a run which failed or hung. */
  explain(outcome: Exclude<RunOutcome, { status: "done" }>): void;
  /** What users call a node of the plan. */
  labelOf(node: string): string | undefined;
  read(report: RunReport): RenderedFrame;
}

/** One frame, planned for any device. */
export interface FrameWork {
  /** Throws a `DiagnosticError` if it does not compile for that device. */
  on(device: DeviceInfo): DeviceWork;
  /** The same frame with what it takes to run in sample batches, if its plan allows that. */
  inBatches?(): { work: FrameWork; accumulations: Accumulation[] } | undefined;
}

/** What frames are planned from: a graph, or an exported plan. */
export interface Film {
  /** Each frame needs the state that the one before left on the device. */
  hasFeedback: boolean;
  plan(frame: number): Promise<FrameWork>;
}

/** Runs a frame's job, or one derived from it. Throws unless it is done. */
export async function runJob(
  { engine }: Member,
  work: DeviceWork,
  change: Partial<Job>,
  { signal, onProgress, onActivity }: RunOptions & Pick<RenderOptions, "onActivity">,
): Promise<RunReport> {
  const outcome = await engine.run(
    { ...work.job, ...change },
    {
      signal,
      onProgress: (progress) => {
        onProgress?.(progress);
        const label = work.labelOf(progress.node ?? "");
        if (label !== undefined) onActivity?.(progress.phase, label);
      },
    },
  );
  signal?.throwIfAborted();
  if (outcome.status === "done") return outcome.report;
  work.explain(outcome);
  throw new DOMException("The run was stopped.", "AbortError");
}
