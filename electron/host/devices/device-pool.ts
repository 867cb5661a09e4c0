import type { DeviceInfo, DeviceList, Job, RunOutcome } from "#shared/protocol/engine";
import { createEngine } from "../engine/supervisor";
import type { Engine, EngineOptions, RunOptions } from "../engine/types";
import type { Servers } from "./servers";
import type { Member } from "./team";

/** This computer's devices and the servers', as one engine. Each server's device has a process of its own. */
export class DevicePool implements Engine {
  private readonly local: Engine;
  /** By the servers' own records, which are new with each connection. */
  private readonly remote = new Map<DeviceInfo, Engine>();
  private readonly enlisted = new Set<Engine>();

  constructor(
    private readonly options: EngineOptions,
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
    const { devices } = this.servers;
    for (const known of this.remote.keys()) if (!devices.includes(known)) this.remote.delete(known);
    const device = devices.find(({ id }) => id === job.deviceId);
    const engine = device && (this.remote.get(device) ?? this.servers.startEngine(device.id));
    if (device && engine) this.remote.set(device, engine);
    return (engine ?? this.local).run(job, options);
  }

  /** Gives a device a process of its own, so that its death costs no other, until `dismiss` or `dispose`. */
  enlist(device: DeviceInfo): Member {
    const engine = this.servers.startEngine(device.id) ?? createEngine({ ...this.options, warm: false });
    this.enlisted.add(engine);
    return { device, engine };
  }

  async dismiss(): Promise<void> {
    const engines = [...this.enlisted];
    this.enlisted.clear();
    await Promise.all(engines.map((engine) => engine.dispose()));
  }

  async stop(): Promise<void> {
    await Promise.all([this.local, ...this.remote.values(), ...this.enlisted].map((engine) => engine.stop()));
  }

  /** The servers stay connected. */
  async dispose(): Promise<void> {
    await Promise.all([
      this.dismiss(),
      ...[this.local, ...this.remote.values()].map((engine) => engine.dispose()),
    ]);
  }
}
