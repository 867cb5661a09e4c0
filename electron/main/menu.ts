import { dirname } from "node:path";
import { Menu, type MenuItemConstructorOptions } from "electron";
import {
  acceleratorOf,
  COMMANDS,
  type Command,
  MENUS,
  type MenuName,
  menuSections,
} from "#shared/protocol/commands";
import { emptySource } from "../host/documents/sources";
import type { Editors } from "./editors";
import { outcomeOf } from "./outcome";

const IS_MAC = process.platform === "darwin";
const SEPARATOR: MenuItemConstructorOptions = { type: "separator" };

/** On macOS these keys reach a text field only by way of the menu. */
const TEXT_COMMANDS = /^edit\.(undo|redo|cut|copy|paste|select-all)$/;

/** In a menu's label, `&` would underline the next letter. */
function plain(text: string): string {
  return text.replaceAll("&", "&&");
}

/** The native menus: the command table, with recent files and recovery copies added. */
export class AppMenu {
  /** The commands that were last built with a tick box. */
  private checkable = "";

  constructor(private readonly editors: Editors) {
    editors.services.on("recent-files", () => this.build()).on("earlier-copies", () => this.build());
    this.build();
  }

  /** Follows the active window's command states. */
  showStates(): void {
    if (this.checkable !== this.checkableNow()) this.build();
    const menu = Menu.getApplicationMenu();
    const { active } = this.editors;
    for (const id of Object.keys(COMMANDS)) {
      const item = menu?.getMenuItemById(id);
      if (!item) continue;
      const state = active?.commandStates[id];
      item.enabled = state?.enabled ?? (!active && id.startsWith("file.new"));
      if (item.type === "checkbox") item.checked = state?.checked ?? false;
    }
  }

  private checkableNow(): string {
    const states = this.editors.active?.commandStates ?? {};
    return Object.keys(COMMANDS)
      .filter((id) => states[id]?.checked !== undefined)
      .join();
  }

  private build(): void {
    this.checkable = this.checkableNow();
    const menus = MENUS.map((name) => ({ label: `&${name}`, submenu: this.itemsOf(name) }));
    const template: MenuItemConstructorOptions[] = IS_MAC
      ? [{ role: "appMenu" }, ...menus.slice(0, -1), { role: "windowMenu" }, ...menus.slice(-1)]
      : menus;
    Menu.setApplicationMenu(Menu.buildFromTemplate(template));
    this.showStates();
  }

  private itemsOf(name: MenuName): MenuItemConstructorOptions[] {
    const sections = menuSections(name).map((section) => section.map((command) => this.itemOf(command)));
    if (name === "File") {
      sections[0]?.push(this.recentMenu(), this.recoveryMenu());
      if (!IS_MAC) sections.at(-1)?.push({ id: "quit", role: "quit" });
    }
    return sections.flatMap((section, index) => (index === 0 ? section : [SEPARATOR, ...section]));
  }

  /** The page handles the keys, since it alone knows whether the user is typing. */
  private itemOf(command: Command): MenuItemConstructorOptions {
    const { id, label } = command;
    return {
      id,
      label,
      type: this.editors.active?.commandStates[id]?.checked === undefined ? "normal" : "checkbox",
      accelerator: acceleratorOf(command),
      registerAccelerator: false,
      click: (_item, _window, event) => {
        const { active } = this.editors;
        if (!active) this.editors.add(emptySource());
        // macOS ignores `registerAccelerator`, and passes on the keys that the page left alone.
        else if (!event.triggeredByAccelerator || TEXT_COMMANDS.test(id)) active.send("command", id);
        // A click flips the tick, but the page decides.
        this.showStates();
      },
    };
  }

  private recentMenu(): MenuItemConstructorOptions {
    const { services } = this.editors;
    const files = services.recentFiles.map(({ name, path }, index) => ({
      id: `recent.${index}`,
      label: plain(`${name} – ${dirname(path)}`),
      click: () => this.attempt(() => this.editors.openFile(path, this.editors.active)),
    }));
    const clear = { id: "recent.clear", label: "Clear this list", click: () => services.setRecent([]) };
    return { label: "Open recent", enabled: files.length > 0, submenu: [...files, SEPARATOR, clear] };
  }

  private recoveryMenu(): MenuItemConstructorOptions {
    const time = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
    const copies = this.editors.services.recovery.earlier().map(({ id, name, timeMs }, index) => ({
      id: `recovery.${index}`,
      label: plain(`${name} – ${time.format(timeMs)}`),
      click: () => this.attempt(async () => this.editors.openEarlierCopy(id)),
    }));
    return { label: "Recovery copies", enabled: copies.length > 0, submenu: copies };
  }

  private async attempt(work: () => Promise<void>): Promise<void> {
    const outcome = await outcomeOf(work);
    if (outcome.status === "failed") this.editors.active?.report(outcome.message);
  }
}
