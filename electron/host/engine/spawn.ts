import type { HostMessage } from "#shared/protocol/engine-messages";

export interface SpawnRequest {
  /** A `probe` only lists one driver's devices, and is given no viewer port. */
  role: "engine" | "probe";
  /** The whole environment of the process. */
  env: Record<string, string>;
  onMessage(message: unknown): void;
  onStdout(chunk: Uint8Array): void;
  onStderr(chunk: Uint8Array): void;
  /** The process ended or could not start. `reason` is a signal's name or words such as `exit code 1`. */
  onExit(reason: string): void;
}

export interface EngineProcess {
  /** Works from the moment of spawning, and does nothing once the process has ended. */
  send(message: HostMessage): void;
  /** Ends it whatever it is doing (SIGKILL, which a driver cannot catch), even if it is still starting. */
  kill(): void;
}

/**
 * Starts electron/engine/main.ts. Under Electron, the adapter gives each process whose role is `engine`
 * its viewer with `child.postMessage({ kind: "viewer" }, [port])`, and again when the page reloads.
 */
export type SpawnEngine = (request: SpawnRequest) => EngineProcess;
