import { constants } from "node:os";
import { join } from "node:path";
import {
  MessageChannelMain,
  type MessagePortMain,
  type UtilityProcess,
  utilityProcess,
  type WebContents,
} from "electron";
import { VIEWER_PORT_MESSAGE } from "#shared/protocol/bridge";
import type { ViewerMessage } from "#shared/protocol/engine";
import { DevicePool } from "../host/devices/device-pool";
import type { Servers } from "../host/devices/servers";
import type { EngineProcess, SpawnEngine, SpawnRequest } from "../host/engine/spawn";
import type { Engine, EngineOptions } from "../host/engine/types";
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

function fork({
  env,
  onMessage,
  onStdout,
  onStderr,
  onExit,
}: SpawnRequest): EngineProcess & { child: UtilityProcess } {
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
  child.on("exit", (code) => onExit(reasonOf(code)));
  return {
    child,
    send: (message) => child.postMessage(message),
    kill: () => (child.pid === undefined ? child.once("spawn", () => kill(child)) : kill(child)),
  };
}

/** Starts engines that have no viewer port. */
export const utilitySpawn: SpawnEngine = fork;

export const engineOptions = (): EngineOptions => ({ spawn: utilitySpawn, cacheDirectory: cacheDirectory() });

/** Starts a window's engine at once, so that the driver loads while the page does. */
export function startWindowEngine(page: WebContents, servers: Servers): WindowEngine {
  let current: UtilityProcess | undefined;
  let relay: MessagePortMain | undefined;
  let isPageListening = false;

  const openPort = (): MessagePortMain | undefined => {
    if (!isPageListening || page.isDestroyed() || page.isCrashed()) return undefined;
    const { port1, port2 } = new MessageChannelMain();
    page.postMessage(VIEWER_PORT_MESSAGE, null, [port2]);
    return port1;
  };

  // Pictures go straight from the engine to the page, which takes a third of the time.
  const connect = (): void => {
    const port = current && openPort();
    if (port) current?.postMessage({ kind: "viewer" }, [port]);
  };

  const spawn: SpawnEngine = (request) => {
    const started = fork({
      ...request,
      onExit: (reason) => {
        if (current === started.child) current = undefined;
        request.onExit(reason);
      },
    });
    if (request.role === "engine") {
      current = started.child;
      connect();
    }
    return started;
  };

  const onViewer = (message: ViewerMessage): void => {
    relay ??= openPort();
    relay?.postMessage(message);
  };
  const engine = new DevicePool({ ...engineOptions(), spawn, warm: true, onViewer }, servers);
  void engine.listDevices();
  return {
    engine,
    connectViewer(): void {
      isPageListening = true;
      relay?.close();
      relay = undefined;
      connect();
    },
  };
}
