import { join } from "node:path";
import { z } from "zod";
import { parseServerAddress } from "#shared/protocol/servers";
import { StateFile } from "../documents/state-file";
import { configDirectory } from "../paths";

/** Read afresh each time, since the command line adds to it while the app runs. */
const serverFile = (): StateFile<string[]> =>
  new StateFile(join(configDirectory(), "servers.json"), z.array(z.string()));

/** The addresses of the servers that the app connects to. */
export function rememberedServers(): string[] {
  return [...new Set((serverFile().value ?? []).flatMap((text) => parseServerAddress(text) ?? []))];
}

export function rememberServers(addresses: readonly string[]): Promise<void> {
  return serverFile().set([...new Set([...rememberedServers(), ...addresses])]);
}

export function forgetServer(address: string): Promise<void> {
  return serverFile().set(rememberedServers().filter((other) => other !== address));
}
