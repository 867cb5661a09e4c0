import { create } from "zustand";
import type { Settings } from "#shared/protocol/bridge";

export const useSettings = create<Settings>(() => ({ theme: "system", firstRun: false, layout: {} }));

export function updateSettings(change: Partial<Settings>): void {
  useSettings.setState(change);
  void window.quibble.updateSettings(change);
}

/** Keeps a choice about the window, such as a panel's size, for later launches. */
export function rememberLayout(key: string, value: Settings["layout"][string]): void {
  updateSettings({ layout: { ...useSettings.getState().layout, [key]: value } });
}
