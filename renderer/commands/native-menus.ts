import equal from "fast-deep-equal";
import type { CommandStates } from "#shared/protocol/bridge";
import { COMMANDS, type CommandId } from "#shared/protocol/commands";
import { useRun } from "../preview/state";
import { useDocument } from "../state/document";
import { useLayout } from "../state/layout";
import { useProbe } from "../state/probe";
import { useScope } from "../state/scope";
import { useSelection } from "../state/selection";
import { useSession } from "../state/session";
import { useSettings } from "../state/settings";
import { isCommandChecked, isCommandEnabled } from "./registry";
import { runMenuCommand, TEXT_COMMANDS } from "./shortcuts";

const SETTLE_MS = 150;

/** Runs what is picked in the native menus, and greys out there what cannot be run. */
export function serveNativeMenus(): void {
  window.quibble.on("command", (id) => runMenuCommand(id as CommandId));

  let sent: CommandStates = {};
  let timer: ReturnType<typeof setTimeout> | undefined;
  const send = (): void => {
    const states = Object.fromEntries(
      // Text fields use some commands too, whatever the canvas can do with them.
      Object.values(COMMANDS).map(({ id }) => [
        id,
        { enabled: id in TEXT_COMMANDS || isCommandEnabled(id), checked: isCommandChecked(id) },
      ]),
    );
    if (!equal(states, sent)) void window.quibble.setCommandStates(states);
    sent = states;
  };
  const sendSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(send, SETTLE_MS);
  };
  for (const store of [useDocument, useLayout, useProbe, useScope, useSelection, useSession, useSettings]) {
    store.subscribe(sendSoon);
  }
  useRun.subscribe((now, before) => now.live !== before.live && sendSoon());
}
