import { toast } from "sonner";
import { create } from "zustand";
import type { ServerState } from "#shared/protocol/servers";
import { useDevices } from "../state/devices";

export const useServers = create<{ servers: ServerState[] }>(() => ({ servers: [] }));

async function showServers(servers: ServerState[]): Promise<void> {
  const before = useServers.getState().servers;
  useServers.setState({ servers });
  for (const server of servers) {
    const wasConnected = before.some(
      ({ address, status }) => address === server.address && status === "connected",
    );
    if (wasConnected && server.status === "failed") toast.warning(server.problem, { id: server.address });
  }
  // The old list stays meanwhile, so that the picker does not blink.
  if (before.length + servers.length > 0) useDevices.setState({ list: await window.quibble.listDevices() });
}

/** Keeps the servers, and their devices in the list, up to date from here on. */
export function followServers(): void {
  window.quibble.on("servers", showServers);
  void window.quibble.listServers().then(showServers);
}
