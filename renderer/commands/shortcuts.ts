import { tinykeys } from "tinykeys";
import type { Bridge } from "#shared/protocol/bridge";
import { COMMANDS, type Command, type CommandId } from "#shared/protocol/commands";
import { isCommandEnabled, runCommand } from "./registry";

const IS_MAC = navigator.platform.startsWith("Mac");

const KEY_NAMES: Record<string, string> = {
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
  ...(IS_MAC ? { Mod: "⌘", Shift: "⇧" } : { Mod: "Ctrl" }),
};

/** A command's first shortcut, as this platform prints it. */
export function shortcutOf(id: CommandId): string | undefined {
  const keys = COMMANDS[id].keys?.[0]?.split("+");
  return keys?.map((key) => KEY_NAMES[key] ?? key).join(IS_MAC ? "" : "+");
}

const TEXT_ENTRY =
  "textarea, [contenteditable=true]:not([aria-readonly]), input:not([type=range], [type=checkbox], [type=radio])";

/** What uses plain keys itself, but has no text for Undo and the like to act on. */
const TAKES_LETTERS = "select, [aria-readonly]";
const TAKES_EDITING_KEYS = "[role=spinbutton], input[type=range]";

function isTyping(): boolean {
  return document.activeElement?.matches(TEXT_ENTRY) ?? false;
}

function isForFocusedControl({ ctrlKey, metaKey, key }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey) return false;
  const isEditingKey = ["Home", "Delete", "Backspace"].includes(key);
  const focused = document.activeElement;
  return Boolean(focused?.matches(TAKES_LETTERS) || (isEditingKey && focused?.matches(TAKES_EDITING_KEYS)));
}

/** What the Edit menu does to text. */
export const TEXT_COMMANDS: Partial<Record<CommandId, Parameters<Bridge["editText"]>[0]>> = {
  "edit.undo": "undo",
  "edit.redo": "redo",
  "edit.cut": "cut",
  "edit.copy": "copy",
  "edit.paste": "paste",
  "edit.select-all": "selectAll",
};

function hasSelectedText(): boolean {
  return getSelection()?.type === "Range";
}

function run(command: Command): void {
  if (command.commitsTyping && isTyping()) (document.activeElement as HTMLElement).blur();
  runCommand(command.id);
}

function isBlocked(command: Command): boolean {
  if (command.commitsTyping) return false;
  const focused = document.activeElement;
  if (isTyping() || focused?.closest("[role=menu], [role=listbox]")) return true;
  if (document.querySelector(".scrim")) return true;
  if (command.id === "edit.copy" && hasSelectedText()) return true;
  return Boolean(command.canvasOnly) && focused !== document.body && !focused?.closest("[data-canvas]");
}

/** Runs a command picked from a native menu. */
export function runMenuCommand(id: CommandId): void {
  const textCommand = TEXT_COMMANDS[id];
  const isForText = isTyping() || (id === "edit.copy" && hasSelectedText());
  if (textCommand && isForText) void window.quibble.editText(textCommand);
  else run(COMMANDS[id]);
}

/** A key whose event something else has called `preventDefault` on is left to that. */
export function listenForShortcuts(): void {
  const bindings = Object.values(COMMANDS).flatMap((command) =>
    (command.keys ?? []).map((keys) => [
      keys.replace("Mod", "$mod"),
      (event: KeyboardEvent) => {
        if (event.defaultPrevented || isForFocusedControl(event)) return;
        if (isBlocked(command) || !isCommandEnabled(command.id)) return;
        event.preventDefault();
        run(command);
      },
    ]),
  );
  // By default it would ignore held keys, and all keys in fields, where Save must work.
  tinykeys(window, Object.fromEntries(bindings), { ignore: (event) => event.isComposing });
}
