import { type ReactNode, useEffect } from "react";
import { useCommands } from "../commands/registry";
import { openDialog, openDrawer } from "../state/layout";
import { diagnose, explainCost, exportTrace, tune, useProfileView } from "./actions";
import { followAnalyses } from "./analyses";
import { followProfiles, togglePin, useFigures } from "./figures";

const hasFigures = (): boolean => useFigures.getState().poems.length > 0;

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
    "run.explain-cost": { run: () => explainCost(), enabled: hasFigures },
    "run.tune": { run: () => tune(), enabled: hasFigures },
    "run.pin-profile": { run: pin, enabled: hasFigures },
    "run.export-trace": { run: exportTrace, enabled: hasFigures },
    "run.devices": () => openDialog({ kind: "devices" }),
  });
  return null;
}
