import type { Diagnostic } from "#shared/scribble/types";
import { create } from "zustand";

export type DrawerTab = "scribble" | "opencl" | "profile" | "problems" | "printed";
export type ExportKind = "picture" | "animation" | "code";

export type OpenDialog =
  | { kind: "gallery" | "commands" | "shortcuts" | "variations" | "own-code" | "driver" }
  | { kind: "export"; tab: ExportKind }
  | { kind: "failure"; title: string; diagnostics: readonly Diagnostic[] };

interface LayoutState {
  playView: boolean;
  paletteOpen: boolean;
  drawerOpen: boolean;
  drawerTab: DrawerTab;
  touring: boolean;
  dialog?: OpenDialog;
}

/** What the window is showing. */
export const useLayout = create<LayoutState>(() => ({
  playView: false,
  paletteOpen: true,
  drawerOpen: false,
  drawerTab: "scribble",
  touring: false,
}));

export function openDrawer(drawerTab: DrawerTab): void {
  useLayout.setState({ drawerTab, drawerOpen: true, playView: false });
}

export function openDialog(dialog: OpenDialog): void {
  useLayout.setState({ dialog });
}

export function closeDialog(): void {
  useLayout.setState({ dialog: undefined });
}
