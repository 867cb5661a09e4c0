import type { DeviceList } from "#shared/protocol/engine";
import { driverAdvice } from "./advice";
import { Connection, type Environment } from "./connection";
import { installedDrivers, onlyDrivers } from "./driver-files";
import type { SpawnRequest } from "./spawn";
import type { EngineOptions } from "./types";

const LISTING_TIMEOUT_MS = 20_000;

export interface StartedEngine {
  connection: Connection;
  list: DeviceList;
}

/** `platform` is the one that was being asked, if the process got that far. */
type Attempt = StartedEngine | { connection: Connection; reason: string; platform?: string };

/** Starts engine processes, leaving out the drivers that have crashed or hung one while being listed. */
export class Starter {
  private environment: Environment;
  private readonly skippedPlatforms: string[] = [];
  private readonly broken: DeviceList["broken"] = [];
  private readonly unexited = new Set<Connection>();
  private isClosed = false;

  constructor(private readonly options: EngineOptions) {
    this.environment = options.environment ?? {};
  }

  async start(): Promise<StartedEngine> {
    let attempt = await this.attempt("engine", this.environment);
    while ("reason" in attempt && !this.isClosed) {
      if (attempt.platform !== undefined) {
        this.skippedPlatforms.push(attempt.platform);
        this.broken.push({ driver: attempt.platform, reason: attempt.reason });
      } else if (!(await this.dropBrokenDrivers())) {
        break;
      }
      attempt = await this.attempt("engine", this.environment);
    }

    const { connection } = attempt;
    const found: DeviceList =
      "list" in attempt
        ? attempt.list
        : {
            devices: [],
            broken: [{ driver: "OpenCL", reason: `${attempt.reason} ${connection.lastWords}`.trim() }],
          };
    const list: DeviceList = { devices: found.devices, broken: [...this.broken, ...found.broken] };
    if (list.devices.length === 0) {
      const cause = list.broken.map(({ driver, reason }) => `The driver ${driver} does not work. ${reason}`);
      list.advice = [found.advice ?? [], cause, driverAdvice(process.platform)].flat().join(" ");
    }
    return { connection, list };
  }

  /** Kills every process that it started, and waits for their end. */
  close(): Promise<unknown> {
    this.isClosed = true;
    for (const connection of this.unexited) connection.kill();
    return Promise.all([...this.unexited].map(({ exited }) => exited));
  }

  /** The loader opens every driver in one call, so each is tried in a process of its own. */
  private async dropBrokenDrivers(): Promise<boolean> {
    const { cacheDirectory } = this.options;
    const libraries = await installedDrivers(this.environment);
    const probe = async (only: string[]): Promise<string | undefined> => {
      const environment = { ...this.environment, ...(await onlyDrivers(only, cacheDirectory)) };
      const attempt = await this.attempt("probe", environment);
      attempt.connection.kill();
      return "reason" in attempt ? attempt.reason : undefined;
    };
    // A process that fails with no driver at all has some other fault.
    if (libraries.length === 0 || (await probe([])) !== undefined) return false;
    const reasons = await Promise.all(libraries.map((library) => probe([library])));
    const working = libraries.filter((driver, index) => {
      const reason = reasons[index];
      if (reason !== undefined) this.broken.push({ driver, reason });
      return reason === undefined;
    });
    this.environment = { ...this.environment, ...(await onlyDrivers(working, cacheDirectory)) };
    return working.length < libraries.length && !this.isClosed;
  }

  private attempt(role: SpawnRequest["role"], environment: Environment): Promise<Attempt> {
    const { cacheDirectory, warm = false, listingTimeoutMs = LISTING_TIMEOUT_MS } = this.options;
    const connection = new Connection(this.options, role, environment);
    this.unexited.add(connection);
    void connection.exited.then(() => this.unexited.delete(connection));
    if (this.isClosed) connection.kill();
    return new Promise((resolve) => {
      let platform: string | undefined;
      const settle = (attempt: Attempt): void => {
        clearTimeout(timer);
        stopListening();
        resolve(attempt);
      };
      const timer = setTimeout(() => {
        connection.kill();
        settle({ connection, platform, reason: `It did not answer within ${listingTimeoutMs / 1000} s.` });
      }, listingTimeoutMs);
      const stopListening = connection.listen(
        (message) => {
          if (message.kind === "started") settle({ connection, list: message.list });
          if (message.kind !== "listing") return;
          platform = message.platform;
          timer.refresh();
        },
        (reason) => settle({ connection, platform, reason: `It crashed while being listed (${reason}).` }),
      );
      connection.send({ kind: "start", cacheDirectory, warm, skippedPlatforms: this.skippedPlatforms });
    });
  }
}
