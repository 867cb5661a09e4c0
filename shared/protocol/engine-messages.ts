import type { DeviceList, EngineStatistics, Job, RunOutcome, RunProgress, ViewerMessage } from "./engine";
import type { Piece } from "./engine-pieces";

/** The variable that tells the engine which process not to outlive. */
export const HOST_PID_VARIABLE = "QUIBBLE_HOST_PID";

/** The variable that gives the engine a device on a server, as `host:port/index`. */
export const REMOTE_DEVICE_VARIABLE = "QUIBBLE_REMOTE_DEVICE";

/** Follows a job's `printf` text on standard output, which travels apart from the messages. */
export const END_OF_PRINTING = "\u0004end of job\u0004";

export interface EngineSettings {
  cacheDirectory: string;
  /** Platforms, by name, that are not to be asked for their devices. */
  skippedPlatforms: string[];
  warm: boolean;
}

export interface JobMessage extends Omit<Job, "inputs"> {
  inputKeys: Record<string, string>;
  /** Announce each launch and wait for it, so that a crash has one suspect. */
  careful: boolean;
  /** Write `END_OF_PRINTING` afterwards. */
  prints: boolean;
}

export type HostMessage =
  | ({ kind: "start" } & EngineSettings)
  | { kind: "run"; job: JobMessage }
  /** Unless `atOnce`, a job for the viewer may go on briefly to show a picture. */
  | { kind: "abort"; atOnce: boolean }
  | ({ kind: "input"; key: string } & Piece)
  | { kind: "statistics" };

export interface Activity extends RunProgress {
  program?: string;
  /** Nothing else is in the driver until the next activity, so a crash is this one's. */
  alone: boolean;
}

export type EngineMessage =
  /** The engine is about to ask this platform for its devices. */
  | { kind: "listing"; platform: string }
  | { kind: "started"; list: DeviceList }
  | { kind: "activity"; activity: Activity }
  | { kind: "need-input"; key: string }
  /** From a process that has no viewer port. */
  | { kind: "viewer"; message: ViewerMessage }
  /** Large results come ahead of their outcome, which then lists them without their bytes. */
  | ({ kind: "output"; index: number } & Piece)
  | { kind: "outcome"; outcome: RunOutcome }
  /** The device failed in a way that spoils the process, which must be replaced. */
  | { kind: "device-lost"; reason: string }
  /** The job ended on a fault in the plan or in the engine. */
  | { kind: "bug"; stack: string }
  | { kind: "statistics"; statistics: EngineStatistics };
