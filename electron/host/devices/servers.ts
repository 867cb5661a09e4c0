import { EventEmitter } from "node:events";
import type { DeviceInfo } from "#shared/protocol/engine";
import type { ServerState } from "#shared/protocol/servers";
import type { Engine, EngineOptions } from "../engine/types";
import { ServerLink } from "./server-link";

interface Server {
  link: ServerLink;
  state: ServerState;
  settled: Promise<void>;
}

/** The servers that the user has named. Each connects in the background, and holds up nothing else. */
export class Servers extends EventEmitter<{ change: [] }> {
  private readonly servers = new Map<string, Server>();

  constructor(private readonly options: EngineOptions) {
    super();
  }

  get states(): ServerState[] {
    return [...this.servers.values()].map(({ state }) => state);
  }

  get devices(): DeviceInfo[] {
    return this.states.flatMap((state) => (state.status === "connected" ? state.devices : []));
  }

  /** Connects to those that are new, and lets go of those that are left out. */
  async setAddresses(addresses: readonly string[]): Promise<void> {
    const dropped = [...this.servers].filter(([address]) => !addresses.includes(address));
    for (const [address] of dropped) this.servers.delete(address);
    for (const address of addresses) if (!this.servers.has(address)) this.connect(address);
    this.emit("change");
    await Promise.all(dropped.map(([address, { link }]) => link.close(`${address} was removed.`)));
  }

  /** Does nothing unless it has failed. */
  retry(address: string): void {
    if (this.servers.get(address)?.state.status !== "failed") return;
    this.connect(address);
    this.emit("change");
  }

  /** Its state, once it has connected or failed. Nothing if it has been let go. */
  async settled(address: string): Promise<ServerState | undefined> {
    const server = this.servers.get(address);
    await server?.settled;
    return this.servers.get(address)?.state;
  }

  /** An engine for that device alone, if a server has it. The caller disposes of it. */
  startEngine(deviceId: string): Engine | undefined {
    for (const { link, state } of this.servers.values()) {
      const index = state.status === "connected" ? state.devices.findIndex(({ id }) => id === deviceId) : -1;
      if (index >= 0) return link.startEngine(index);
    }
    return undefined;
  }

  private connect(address: string): void {
    const link = new ServerLink(address, this.options);
    const become = (state: ServerState): void => {
      server.state = state;
      this.emit("change");
    };
    link.lost.addEventListener("abort", () =>
      become({ address, status: "failed", problem: link.lost.reason }),
    );
    const settled = link.open().then(
      () => (link.lost.aborted ? undefined : become({ address, status: "connected", devices: link.devices })),
      ({ message }: Error) => link.close(`${address} could not be tried: ${message}.`),
    );
    const server: Server = { link, state: { address, status: "connecting" }, settled };
    this.servers.set(address, server);
  }
}
