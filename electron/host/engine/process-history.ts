import type { RunPlan } from "#shared/plan/types";
import type { Job, RunReport } from "#shared/protocol/engine";
import { flattenSteps } from "#shared/protocol/plan-steps";
import type { Connection } from "./connection";

/** Drivers keep some memory and some files for every program, even a released one, until the process ends. */
const MAX_PROGRAM_COUNT = 256;

export function hasFeedback({ tasks }: RunPlan): boolean {
  return flattenSteps(tasks.flatMap(({ steps }) => steps)).some(({ kind }) => kind === "recall");
}

const needsEarlierFrame = ({ state, plan }: Job): boolean => (state?.frame ?? 0) > 0 && hasFeedback(plan);

/** What the jobs so far mean for the process that the next one gets. */
export class ProcessHistory {
  private last?: { connection: Connection; epoch?: string; sources: Set<string>; programCount: number };

  constructor(private readonly maxProgramCount = MAX_PROGRAM_COUNT) {}

  record(connection: Connection, { state, plan }: Job, { timeline }: RunReport): void {
    const before = this.last?.connection === connection ? this.last.programCount : 0;
    this.last = {
      connection,
      epoch: state?.epoch,
      sources: new Set(Object.values(plan.programs).map(({ source }) => source)),
      programCount: before + timeline.filter(({ kind }) => kind === "build").length,
    };
  }

  /** A preview just starts its simulation again, but a file would hold a wrong frame. */
  hasLostState(connection: Connection, job: Job): boolean {
    const { last } = this;
    return (
      !job.toViewer &&
      last?.connection !== connection &&
      last?.epoch === job.state?.epoch &&
      needsEarlierFrame(job)
    );
  }

  /** The process to replace before this job, if any. It waits for an edit that builds, which hides the pause. */
  wornOut(job: Job): Connection | undefined {
    const { last } = this;
    if (!last || last.programCount < this.maxProgramCount || !job.toViewer || needsEarlierFrame(job))
      return undefined;
    const isEdit = Object.values(job.plan.programs).some(({ source }) => !last.sources.has(source));
    return isEdit ? last.connection : undefined;
  }
}
