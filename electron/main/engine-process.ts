import { constants } from "node:os";
import { join } from "node:path";
import { MessageChannelMain, type UtilityProcess, utilityProcess, type WebContents } from "electron";
import { VIEWER_PORT_MESSAGE } from "#shared/protocol/bridge";
import type { SpawnEngine } from "../host/engine/spawn";
import { createEngine } from "../host/engine/supervisor";
import type { Engine } from "../host/engine/types";
import { cacheDirectory, packageDirectory } from "../host/paths";

const ENTRY = join(packageDirectory, "out", "main", "engine.js");
const FATAL_SIGNALS = ["SIGILL", "SIGTRAP", "SIGABRT", "SIGBUS", "SIGFPE", "SIGKILL", "SIGSEGV"] as const;

export interface WindowEngine {
  engine: Engine;
  /** The page is listening for the viewer's port. It gets one now, and one from each later process. */
  connectViewer(): void;
}

/** For a process that a signal ended, Electron gives the wait status as its exit code. */
function reasonOf(code: number): string {
  return FATAL_SIGNALS.find((name) => constants.signals[name] === (code & 0x7f)) ?? `exit code ${code}`;
}

function kill(child: UtilityProcess): void {
  try {
    // Its own `kill` sends SIGTERM, which a driver may catch.
    if (child.pid !== undefined) process.kill(child.pid, "SIGKILL");
  } catch {
    // It has just ended by itself.
  }
}

/** Starts a window's engine at once, so that the driver loads while the page does. */
export function startWindowEngine(page: WebContents): WindowEngine {
  let current: UtilityProcess | undefined;
  let isPageListening = false;

  // Pictures go straight from the engine to the page, which takes a third of the time.
  const connect = (): void => {
    if (!current || !isPageListening || page.isDestroyed() || page.isCrashed()) return;
    const { port1, port2 } = new MessageChannelMain();
    current.postMessage({ kind: "viewer" }, [port1]);
    page.postMessage(VIEWER_PORT_MESSAGE, null, [port2]);
  };

  const spawn: SpawnEngine = ({ role, env, onMessage, onStdout, onStderr, onExit }) => {
    const child = utilityProcess.fork(ENTRY, [], {
      env,
      stdio: ["ignore", "pipe", "pipe"],
      serviceName: "Quibble engine",
      // On macOS, drivers are libraries that others have signed.
      allowLoadingUnsignedLibraries: true,
    });
    child.stdout?.on("data", onStdout);
    child.stderr?.on("data", onStderr);
    child.on("message", onMessage);
    // An exit follows, which is what the supervisor acts on.
    child.on("error", () => {});
    child.on("exit", (code) => {
      if (current === child) current = undefined;
      onExit(reasonOf(code));
    });
    if (role === "engine") {
      current = child;
      connect();
    }
    return {
      send: (message) => child.postMessage(message),
      kill: () => (child.pid === undefined ? child.once("spawn", () => kill(child)) : kill(child)),
    };
  };

  const engine = createEngine({ spawn, cacheDirectory: cacheDirectory(), warm: true });
  void engine.listDevices();
  return {
    engine,
    connectViewer(): void {
      isPageListening = true;
      connect();
    },
  };
}
