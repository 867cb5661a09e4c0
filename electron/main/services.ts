import { EventEmitter } from "node:events";
import { basename, join } from "node:path";
import { app, nativeTheme } from "electron";
import { z } from "zod";
import type { BridgeEvents, RecentFile, Settings } from "#shared/protocol/bridge";
import { settingsSchema } from "#shared/protocol/bridge-messages";
import { rememberedServers } from "../host/devices/server-file";
import { Servers } from "../host/devices/servers";
import { ChosenFiles } from "../host/documents/chosen-files";
import { Recovery } from "../host/documents/recovery";
import { StateFile } from "../host/documents/state-file";
import { TrustedCode } from "../host/documents/trusted-code";
import { WatchedLibrary } from "../host/documents/watched-library";
import { configDirectory, stateDirectory } from "../host/paths";
import { engineOptions } from "./engine-process";
import { windowStateSchema } from "./window-state";

const DEFAULT_SETTINGS: Settings = { theme: "system", firstRun: true, layout: {} };
const MAX_RECENT_FILES = 12;

const statePath = (name: string): string => join(stateDirectory(), name);

interface ServiceEvents {
  "library-changed": [BridgeEvents["library-changed"]];
  "recent-files": [RecentFile[]];
  "earlier-copies": [];
}

/** What all windows share. */
export class Services extends EventEmitter<ServiceEvents> {
  readonly crashMarkDirectory = statePath("running");
  readonly recovery = new Recovery(statePath("recovery"), () => this.emit("earlier-copies"));
  readonly windowState = new StateFile(statePath("window.json"), windowStateSchema);
  readonly chosenFiles = new ChosenFiles();
  readonly scribbles = new WatchedLibrary((files) => this.emit("library-changed", files));
  readonly trustedCode = new TrustedCode(statePath("trusted-code.json"), this.scribbles);
  readonly servers = new Servers(engineOptions());
  private readonly settingsFile = new StateFile(
    join(configDirectory(), "settings.json"),
    settingsSchema.partial(),
    { retries: true },
  );
  private readonly recentFile = new StateFile(statePath("recent.json"), z.array(z.string()));

  constructor() {
    super();
    nativeTheme.themeSource = this.settings.theme;
    void this.loadServers();
    // `quibble --remote` adds to the file, then wakes the running app.
    app.on("second-instance", () => this.loadServers());
  }

  loadServers(): Promise<void> {
    return this.servers.setAddresses(rememberedServers());
  }

  get settings(): Settings {
    return { ...DEFAULT_SETTINGS, ...this.settingsFile.value };
  }

  /** The change holds at once, even if it cannot be written. */
  updateSettings(change: Partial<Settings>): Promise<void> {
    const written = this.settingsFile.set({ ...this.settings, ...change });
    nativeTheme.themeSource = this.settings.theme;
    return written;
  }

  get recentFiles(): RecentFile[] {
    return (this.recentFile.value ?? []).map((path) => ({ path, name: basename(path) }));
  }

  addRecent(path: string): void {
    app.addRecentDocument(path);
    this.setRecent([...new Set([path, ...(this.recentFile.value ?? [])])].slice(0, MAX_RECENT_FILES));
  }

  setRecent(paths: string[]): void {
    // A list that cannot be written is not worth interrupting anyone for.
    this.recentFile.set(paths).catch(() => {});
    this.emit("recent-files", this.recentFiles);
  }

  async close(): Promise<void> {
    const files = [this.windowState, this.settingsFile, this.recentFile];
    await Promise.all([
      this.scribbles.close(),
      this.servers.setAddresses([]),
      ...files.map((file) => file.settled()),
    ]);
  }
}
