import { type ReactNode, useEffect } from "react";
import { useCommands } from "../commands/registry";
import { openDialog, openDrawer } from "../state/layout";
import { diagnose, explainCost, exportTrace, tune, useProfileView } from "./actions";
import { followAnalyses } from "./analyses";
import { followProfiles, togglePin } from "./figures";

function pin(): void {
  togglePin();
  useProfileView.setState({ view: "poems" });
  openDrawer("profile");
}

/** Keeps the profiler's stores and commands alive. It shows nothing. */
export function ProfilerCommands(): ReactNode {
  useEffect(followProfiles, []);
  useEffect(followAnalyses, []);
  useCommands({
    "run.diagnose": diagnose,
    "run.explain-cost": () => explainCost(),
    "run.tune": () => tune(),
    "run.pin-profile": pin,
    "run.export-trace": exportTrace,
    "run.devices": () => openDialog({ kind: "devices" }),
  });
  return null;
}
