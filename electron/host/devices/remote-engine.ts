import type { DeviceInfo, DeviceList, Job, RunOutcome } from "#shared/protocol/engine";
import type { Engine, RunOptions } from "../engine/types";
import { onAdvance } from "./on-advance";

/** PoCL's client rewrites this into an option that its own server refuses. */
const REFUSED_FLAG = "-cl-denorms-are-zero";

/** What an engine needs of its connection to a server. */
export interface Link {
  /** Fires, with a sentence for users, when the server is gone. */
  lost: AbortSignal;
  /** A job that shows no progress for this long has the server checked. */
  stallMs: number;
  /** Fires `lost` unless the server still answers. */
  check(): Promise<void>;
}

/**
 * The engine of one device on a server. PoCL waits without end for a server that has died or hangs, so
 * this ends the process, and fails its jobs, when the link says so.
 */
export class RemoteEngine implements Engine {
  /** `inner` lists that device alone, as `innerId`. */
  constructor(
    private readonly inner: Engine,
    private readonly innerId: string,
    private readonly device: DeviceInfo,
    private readonly link: Link,
  ) {
    link.lost.addEventListener("abort", this.dispose);
  }

  async listDevices(): Promise<DeviceList> {
    return { devices: [this.device], broken: [] };
  }

  async run(job: Job, options: RunOptions = {}): Promise<RunOutcome> {
    const { lost, stallMs } = this.link;
    const programs = Object.entries(job.plan.programs).map(([name, program]) => [
      name,
      { ...program, flags: program.flags.filter((flag) => flag !== REFUSED_FLAG) },
    ]);
    const plan = { ...job.plan, programs: Object.fromEntries(programs) };

    const watch = setInterval(() => void this.link.check(), stallMs);
    const refresh = onAdvance(() => watch.refresh());
    const onProgress: RunOptions["onProgress"] = (progress) => {
      refresh(progress);
      options.onProgress?.(progress);
    };
    try {
      const outcome = await this.inner.run(
        { ...job, plan, deviceId: this.innerId },
        { ...options, onProgress },
      );
      if (outcome.status === "done" || !lost.aborted) return outcome;
      return { status: "failed", failure: { kind: "device", message: lost.reason } };
    } finally {
      clearInterval(watch);
    }
  }

  stop(): Promise<void> {
    return this.inner.stop();
  }

  readonly dispose = (): Promise<void> => {
    this.link.lost.removeEventListener("abort", this.dispose);
    return this.inner.dispose();
  };
}
