import type { ViewerMessage } from "#shared/protocol/engine";
import type { Activity, EngineMessage, JobMessage } from "#shared/protocol/engine-messages";
import { JobCancelled } from "../failure";

/** How long an aborted job may go on for the sake of a picture: longer, the longer the viewer has waited. */
const MIN_ALLOWANCE_MS = 100;
const MAX_ALLOWANCE_MS = 1000;

export interface Viewer {
  post(message: ViewerMessage): void;
  /** When the first job since the last picture began. */
  waitingSinceMs?: number;
}

/** A running job's line to the host and the viewer. */
export class JobControl {
  private readonly aborter = new AbortController();
  private abortedMs?: number;
  private owesPicture: boolean;
  private announced?: Activity;

  constructor(
    private readonly job: JobMessage,
    private readonly viewer: Viewer,
    private readonly send: (message: EngineMessage) => void,
  ) {
    this.owesPicture = job.toViewer === true;
    if (job.toViewer) viewer.waitingSinceMs ??= performance.now();
  }

  get signal(): AbortSignal {
    return this.aborter.signal;
  }

  /** What the host was last told. */
  get activity(): Activity | undefined {
    return this.announced;
  }

  abort(atOnce: boolean): void {
    this.abortedMs ??= performance.now();
    if (atOnce) this.owesPicture = false;
    this.aborter.abort(new JobCancelled());
  }

  /**
   * Ends an aborted job, unless it is close to its first picture. Each move of a slider aborts the job
   * before it, and without that exception the viewer would show nothing until the slider rested.
   */
  checkpoint(msUntilPicture = 0): void {
    if (this.abortedMs === undefined) return;
    const now = performance.now();
    const waitedMs = this.abortedMs - (this.viewer.waitingSinceMs ?? now);
    const allowanceMs = Math.min(MAX_ALLOWANCE_MS, Math.max(MIN_ALLOWANCE_MS, 2 * waitedMs));
    if (!this.owesPicture || now - this.abortedMs + msUntilPicture > allowanceMs) throw new JobCancelled();
  }

  announce(activity: Activity): void {
    this.announced = activity;
    this.send({ kind: "activity", activity });
  }

  show(fraction: number, outputs: ViewerMessage["outputs"]): void {
    this.viewer.post({ tag: this.job.tag, fraction, outputs });
    this.viewer.waitingSinceMs = undefined;
    this.owesPicture = false;
  }
}
