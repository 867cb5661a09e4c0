import type {
  DeviceList,
  EngineStatistics,
  Job,
  RunOutcome,
  RunProgress,
  ViewerMessage,
} from "#shared/protocol/engine";
import type { SpawnEngine } from "./spawn";

export interface EngineOptions {
  spawn: SpawnEngine;
  /** Built programs are kept in a folder inside it. Processes may share it. */
  cacheDirectory: string;
  /** Start the driver's compiler in idle time, so that the first edit builds quickly. */
  warm?: boolean;
  /** Variables to set or, as `undefined`, remove for the engine process. */
  environment?: Record<string, string | undefined>;
  /** How long a driver may take to list its devices, and to build one program, before it counts as hung. */
  listingTimeoutMs?: number;
  buildTimeoutMs?: number;
  /** How many programs a process builds or loads before previews move to a new one. */
  maxProgramCount?: number;
}

export interface RunOptions {
  signal?: AbortSignal;
  onProgress?(progress: RunProgress): void;
  /** Takes a `toViewer` job's pictures when the process has no viewer port, as on plain Node. */
  onViewer?(message: ViewerMessage): void;
}

/** The supervised engine process, as the host sees it. */
export interface Engine {
  listDevices(): Promise<DeviceList>;
  /**
   * Jobs run one at a time, in order. An aborted one ends at its next slice; if the driver does not
   * come back soon, the process is replaced. One for the viewer that is close to its first picture
   * goes on, and may end as done. Rejects with the error of an input that does not load.
   */
  run(job: Job, options?: RunOptions): Promise<RunOutcome>;
  /** Cancels every job within a second, whatever the driver is doing. The next run works. */
  stop(): Promise<void>;
  dispose(): Promise<void>;
}

export interface SupervisedEngine extends Engine {
  statistics(): Promise<EngineStatistics>;
}
