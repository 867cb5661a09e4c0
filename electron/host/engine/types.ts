import type { DeviceList, Job, RunOutcome, RunProgress } from "#shared/protocol/engine";

/** The supervised engine process, as the host sees it. */
export interface Engine {
  listDevices(): Promise<DeviceList>;
  /**
   * Jobs run one at a time, in order. An aborted one ends at its next slice; if the driver does not
   * come back soon, the process is replaced.
   */
  run(
    job: Job,
    options?: { signal?: AbortSignal; onProgress?(progress: RunProgress): void },
  ): Promise<RunOutcome>;
  /** Cancels every job within a second, whatever the driver is doing. The next run works. */
  stop(): Promise<void>;
  dispose(): Promise<void>;
}
