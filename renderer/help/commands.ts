import { soleSelection } from "../canvas/selection";
import { registerCommands } from "../commands/registry";
import { useLayout } from "../state/layout";
import { closeHelp, openHelp, type Place, showPlace, useHelp } from "./state";

/** The manual lists the palette's built-in nodes. */
function placeOfSelectedNode(): Place | undefined {
  const definition = soleSelection()?.definition;
  const isListed = definition?.origin === "built-in" && definition.category !== undefined;
  return isListed ? { page: "nodes.md", heading: definition.label } : undefined;
}

const isShown = (): boolean => useHelp.getState().isOpen && !useLayout.getState().playView;

/** A dialog would hide the manual. */
const hasNoDialog = (): boolean => useLayout.getState().dialog === undefined;

export function registerHelpCommands(): void {
  registerCommands({
    "help.manual": () => hasNoDialog() && (isShown() ? closeHelp() : openHelp()),
    "help.tutorial": () => showPlace({ page: "first-picture.md" }),
    "help.node": {
      run: () => showPlace(placeOfSelectedNode()),
      enabled: () => placeOfSelectedNode() !== undefined,
    },
  });
}
