import { fail } from "#shared/protocol/diagnostic-error";
import { ADDRESS_FORM, parseServerAddress } from "#shared/protocol/servers";
import { forgetServer, rememberedServers, rememberServers } from "../host/devices/server-file";
import type { Editor } from "./editor";

/** Asks in a native dialog, so that the page alone can never send anything to another machine. */
export async function addServer({ dialogs, services }: Editor, text: string): Promise<void> {
  const address = parseServerAddress(text) ?? fail("bad-address", `Give ${ADDRESS_FORM}.`);
  if (rememberedServers().includes(address)) fail("known-server", `${address} is already in the list.`);
  await dialogs.ask(
    `Use the devices of ${address}?`,
    "Graphs that you run there are sent unencrypted, with their photos and tables. " +
      "Add only a computer that you trust, on a network that you trust.",
    ["Add server"],
  );
  await rememberServers([address]);
  await services.loadServers();
}

export async function removeServer({ services }: Editor, address: string): Promise<void> {
  await forgetServer(address);
  await services.loadServers();
}
