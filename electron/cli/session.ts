import { fileURLToPath } from "node:url";
import { DiagnosticError } from "#shared/protocol/diagnostic-error";
import type { DeviceList } from "#shared/protocol/engine";
import { nodeProcess } from "../host/engine/node-process";
import { createEngine } from "../host/engine/supervisor";
import type { Engine } from "../host/engine/types";
import { cacheDirectory } from "../host/paths";
import { Interruption } from "./exit";

export interface Session {
  engine: Engine;
  /** Asked for at once, so that the driver loads while this process reads its files. */
  devices: Promise<DeviceList>;
  signal: AbortSignal;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs `work` with an engine, which is gone afterwards, whether it ends, fails, is interrupted or times out. */
export async function withEngine(
  timeoutSeconds: number | undefined,
  work: (session: Session) => Promise<void>,
): Promise<void> {
  const entry = fileURLToPath(new URL("engine.js", import.meta.url));
  // Node reads these certificates as it starts, which is slow, and the engine has no use for them.
  const environment = { NODE_EXTRA_CA_CERTS: undefined };
  const engine = createEngine({ spawn: nodeProcess(entry), cacheDirectory: cacheDirectory(), environment });
  const controller = new AbortController();
  const { signal } = controller;
  // Ending the process is the one way to stop a kernel, a build or a driver that hangs while listing.
  signal.addEventListener("abort", () => engine.dispose());

  const interrupt = (name: NodeJS.Signals): void => controller.abort(new Interruption(name));
  for (const name of SIGNALS) process.once(name, interrupt);
  const timeOut = (): void => {
    const message = `The run timed out: it did not finish within ${timeoutSeconds} s (--timeout).`;
    controller.abort(new DiagnosticError([{ severity: "error", code: "timeout", message }]));
  };
  const timer = timeoutSeconds === undefined ? undefined : setTimeout(timeOut, timeoutSeconds * 1000);

  const devices = engine.listDevices();
  // Bad input may end the work before anything has waited for the list.
  devices.catch(() => {});
  try {
    await work({ engine, devices, signal });
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    clearTimeout(timer);
    await engine.dispose();
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}
