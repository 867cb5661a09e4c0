import { DiagnosticError } from "#shared/protocol/diagnostic-error";
import type { DeviceList, RunProgress } from "#shared/protocol/engine";
import { DevicePool } from "../host/devices/device-pool";
import { Servers } from "../host/devices/servers";
import { cacheDirectory } from "../host/paths";
import { Interruption } from "./exit";
import type { RunOptions } from "./options";
import { runtime } from "./runtime";

export interface Session {
  engine: DevicePool;
  /** This computer's, asked for at once so that the driver loads while this process reads its files. */
  devices: Promise<DeviceList>;
  signal: AbortSignal;
  /** Says what a timeout would interrupt. */
  onActivity(phase: RunProgress["phase"], label: string): void;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs `work` with an engine, which is gone afterwards, whether it ends, fails, is interrupted or times out. */
export async function withEngine(
  { timeout: timeoutSeconds, remote = [] }: Pick<RunOptions, "timeout" | "remote">,
  work: (session: Session) => Promise<void>,
): Promise<void> {
  // Node reads these certificates as it starts, which is slow, and the engine has no use for them.
  const environment = { NODE_EXTRA_CA_CERTS: undefined };
  const options = { spawn: runtime.spawnEngine, cacheDirectory: cacheDirectory(), environment };
  const engine = new DevicePool(options, new Servers(options));
  const dispose = (): Promise<unknown> => Promise.all([engine.dispose(), engine.servers.setAddresses([])]);
  const controller = new AbortController();
  const { signal } = controller;
  // Ending the process is the one way to stop a kernel, a build or a driver that hangs while listing.
  signal.addEventListener("abort", dispose);

  const interrupt = (name: NodeJS.Signals): void => controller.abort(new Interruption(name));
  // A second signal, such as the one that npx passes on, must not cut the cleaning up short.
  for (const name of SIGNALS) process.on(name, interrupt);
  let activity = "";
  const onActivity: Session["onActivity"] = (phase, label) => {
    activity = ` It was ${phase} "${label}".`;
  };
  const timeOut = (): void => {
    const message = `The run timed out: it did not finish within ${timeoutSeconds} s (--timeout).${activity}`;
    controller.abort(new DiagnosticError([{ severity: "error", code: "timeout", message }]));
  };
  const timer = timeoutSeconds === undefined ? undefined : setTimeout(timeOut, timeoutSeconds * 1000);

  const devices = engine.listLocalDevices();
  void engine.servers.setAddresses(remote);
  // Bad input may end the work before anything has waited for the list.
  devices.catch(() => {});
  try {
    await work({ engine, devices, signal, onActivity });
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    clearTimeout(timer);
    await dispose();
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}
