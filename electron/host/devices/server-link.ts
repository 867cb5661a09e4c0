import { once, setMaxListeners } from "node:events";
import { connect, type Socket } from "node:net";
import type { DeviceInfo, DeviceList } from "#shared/protocol/engine";
import { REMOTE_DEVICE_VARIABLE } from "#shared/protocol/engine-messages";
import { REMOTE_PLATFORM } from "#shared/protocol/servers";
import type { Environment } from "../engine/connection";
import { createEngine } from "../engine/supervisor";
import type { Engine, EngineOptions } from "../engine/types";
import { missingDriverProblem, poclAlone } from "./remote-driver";
import { type Link, RemoteEngine } from "./remote-engine";

const CONNECT_TIMEOUT_MS = 10_000;
/** `pocld` answers nobody for some seconds after any client has left. */
const ANSWER_TIMEOUT_MS = 30_000;
const KEEP_ALIVE_MS = 5000;
const MAX_DEVICES = 32;

function unreachable(address: string, error: NodeJS.ErrnoException): string {
  if (error.code === "ECONNREFUSED")
    return `Nothing is listening at ${address}. Start \`pocld\` there, or check the port.`;
  if (error.syscall === "getaddrinfo") return `No computer is known by the name in ${address}.`;
  return `${address} cannot be reached. Check the address, the network and any firewall.`;
}

/** One connection to a server, from its start until it is lost or closed. */
export class ServerLink implements Link {
  readonly devices: DeviceInfo[] = [];
  readonly stallMs: number;
  private readonly controller = new AbortController();
  readonly lost = this.controller.signal;
  private readonly innerIds: string[] = [];
  /** The engines that found the devices, kept for their first use. */
  private readonly spares = new Map<number, Engine>();
  private readonly probes = new Set<Engine>();
  private environment: Environment = {};
  private socket?: Socket;
  private checking?: Promise<void>;

  constructor(
    private readonly address: string,
    private readonly options: EngineOptions,
  ) {
    this.stallMs = options.listingTimeoutMs ?? ANSWER_TIMEOUT_MS;
    setMaxListeners(0, this.lost);
  }

  /** Finds the devices, or fires `lost`. */
  async open(): Promise<void> {
    const { environment = {}, cacheDirectory } = this.options;
    const pocl = await poclAlone(environment, cacheDirectory);
    if (!pocl) return this.close(missingDriverProblem(environment));
    this.environment = pocl;
    await this.watchPort();
    // PoCL reaches a device by its index, and does not say how many there are.
    for (let index = 0; index < MAX_DEVICES && !this.lost.aborted; index++) {
      const engine = this.startInner(index);
      this.spares.set(index, engine);
      const list = await engine.listDevices();
      const [device] = list.devices;
      if (!device) return index === 0 ? this.close(this.problemOf(list)) : undefined;
      const twin = this.devices.some(({ name }) => name === `${device.name} on ${this.address}`);
      const name = `${device.name}${twin ? ` #${index + 1}` : ""} on ${this.address}`;
      this.devices.push({
        ...device,
        id: `${this.address}/${index}/${device.name}`,
        name,
        platform: REMOTE_PLATFORM,
      });
      this.innerIds.push(device.id);
    }
  }

  /** An engine for one of `devices` alone, which the caller disposes of. */
  startEngine(index: number): Engine {
    const inner = this.spares.get(index) ?? this.startInner(index);
    this.spares.delete(index);
    return new RemoteEngine(inner, this.innerIds[index] as string, this.devices[index] as DeviceInfo, this);
  }

  check(): Promise<void> {
    this.checking ??= this.probe().finally(() => {
      this.checking = undefined;
    });
    return this.checking;
  }

  async close(reason: string): Promise<void> {
    this.controller.abort(reason);
    this.socket?.destroy();
    await Promise.all([...this.spares.values(), ...this.probes].map((engine) => engine.dispose()));
  }

  /** Holds a connection on which nothing is ever sent. Its end tells at once of a server that has died. */
  private async watchPort(): Promise<void> {
    if (this.lost.aborted) return;
    const [host, port] = this.address.split(":");
    const socket = connect({
      host,
      port: Number(port),
      keepAlive: true,
      keepAliveInitialDelay: KEEP_ALIVE_MS,
    });
    this.socket = socket.on("error", () => {}).resume();
    try {
      await once(socket, "connect", {
        signal: AbortSignal.any([this.lost, AbortSignal.timeout(CONNECT_TIMEOUT_MS)]),
      });
      socket.on("close", () => this.close(`The connection to ${this.address} was lost.`));
    } catch (error) {
      await this.close(unreachable(this.address, error as NodeJS.ErrnoException));
    }
  }

  private async probe(): Promise<void> {
    if (this.lost.aborted) return;
    const engine = this.startInner(0);
    this.probes.add(engine);
    const { devices } = await engine.listDevices();
    await (devices.length > 0 ? engine.dispose() : this.close(`${this.address} has stopped answering.`));
    this.probes.delete(engine);
  }

  private startInner(index: number): Engine {
    const environment = { ...this.environment, [REMOTE_DEVICE_VARIABLE]: `${this.address}/${index}` };
    return createEngine({ ...this.options, environment, warm: false, listingTimeoutMs: this.stallMs });
  }

  private problemOf({ broken }: DeviceList): string {
    if (broken.length === 0) return missingDriverProblem(this.options.environment ?? {});
    const advice = "Check that it is a `pocld` with a device, and that both ends are PoCL 6.0.";
    return `${this.address} gave no device. ${broken[0]?.reason.replace(/\.?$/, ".")} ${advice}`;
  }
}
