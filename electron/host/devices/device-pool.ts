import type { DeviceInfo, DeviceList, Job, RunOutcome } from "#shared/protocol/engine";
import { createEngine } from "../engine/supervisor";
import type { Engine, EngineOptions, RunOptions } from "../engine/types";
import type { Servers } from "./servers";
import type { Member } from "./team";

/** This computer's devices and the servers', as one engine. Each server's device has a process of its own. */
export class DevicePool implements Engine {
  private readonly local: Engine;
  /** By device. One whose server is gone stays, to say so. */
  private readonly remote = new Map<string, { device: DeviceInfo; engine: Engine }>();
  private readonly enlisted: Engine[] = [];
  private isDisposed = false;

  /** `onViewer` takes the pictures of processes that have no viewer port, as those of servers have not. */
  constructor(
    private readonly options: EngineOptions & Pick<RunOptions, "onViewer">,
    readonly servers: Servers,
  ) {
    this.local = createEngine(options);
  }

  listLocalDevices(): Promise<DeviceList> {
    return this.local.listDevices();
  }

  /** With the servers that have connected so far, after this computer's devices. It never waits for one. */
  async listDevices(): Promise<DeviceList> {
    const list = await this.listLocalDevices();
    const remote = this.servers.devices;
    if (remote.length === 0) return list;
    const devices = [...list.devices, ...remote].map((device, index) => ({ ...device, index }));
    return { devices, broken: list.broken };
  }

  run(job: Job, options?: RunOptions): Promise<RunOutcome> {
    const { deviceId } = job;
    const device = this.servers.devices.find(({ id }) => id === deviceId);
    // Each new connection has new records of its devices.
    if (device && device !== this.remote.get(deviceId)?.device && !this.isDisposed)
      this.remote.set(deviceId, { device, engine: this.servers.startEngine(deviceId) as Engine });
    const engine = this.remote.get(deviceId)?.engine ?? this.local;
    return engine.run(job, { onViewer: this.options.onViewer, ...options });
  }

  /** Gives a device a process of its own, so that its death costs no other. */
  enlist(device: DeviceInfo): Member {
    if (this.isDisposed) return { device, engine: this };
    const engine = this.servers.startEngine(device.id) ?? createEngine(this.options);
    this.enlisted.push(engine);
    return { device, engine };
  }

  async stop(): Promise<void> {
    await Promise.all(this.engines.map((engine) => engine.stop()));
  }

  /** The servers stay connected. */
  async dispose(): Promise<void> {
    this.isDisposed = true;
    await Promise.all(this.engines.map((engine) => engine.dispose()));
  }

  private get engines(): Engine[] {
    return [this.local, ...[...this.remote.values()].map(({ engine }) => engine), ...this.enlisted];
  }
}
