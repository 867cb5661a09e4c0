import equal from "fast-deep-equal";
import { z } from "zod";
import { create } from "zustand";
import type { Diagnostic } from "#shared/scribble/types";
import { rememberLayout, useSettings } from "./settings";

const keptSchema = z.object({
  paletteOpen: z.boolean(),
  drawerOpen: z.boolean(),
  drawerTab: z.enum(["scribble", "opencl", "profile", "results", "problems", "printed", "editor"]),
});

export type DrawerTab = z.infer<typeof keptSchema>["drawerTab"];
export type ExportKind = "picture" | "animation" | "results" | "code";

export type OpenDialog =
  | {
      kind:
        | "gallery"
        | "commands"
        | "shortcuts"
        | "variations"
        | "own-code"
        | "faulty-scribble"
        | "driver"
        | "devices";
    }
  | { kind: "export"; tab: ExportKind }
  | { kind: "problems"; title: string; diagnostics: readonly Diagnostic[] };

interface LayoutState extends z.infer<typeof keptSchema> {
  playView: boolean;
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

/** Opens the panels that were open last time, and keeps later changes for the next. */
export function restoreLayout(): void {
  useLayout.setState(keptSchema.safeParse(useSettings.getState().layout.panels).data ?? {});
  useLayout.subscribe((now, before) => {
    const kept = keptSchema.parse(now);
    if (!equal(kept, keptSchema.parse(before))) rememberLayout("panels", kept);
  });
}

export function openDrawer(drawerTab: DrawerTab): void {
  useLayout.setState({ drawerTab, drawerOpen: true, playView: false });
}

export function openDialog(dialog: OpenDialog): void {
  useLayout.setState({ dialog });
}

export function closeDialog(): void {
  useLayout.setState({ dialog: undefined });
}
