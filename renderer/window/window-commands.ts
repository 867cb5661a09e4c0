import { redoLabel, undoLabel } from "#shared/graph/history/history";
import type { Settings } from "#shared/protocol/bridge";
import { type CommandHandler, registerCommands } from "../commands/registry";
import { openWith, save } from "../files/documents";
import { runNow, stopPreview } from "../preview/driver";
import { useRun } from "../preview/state";
import { currentTraits, isAnimated } from "../preview/traits";
import { exportTable, hasOutputNodes } from "../results/export-table";
import { redo, undo, useDocument } from "../state/document";
import { type OpenDialog, openDialog, openDrawer, useLayout } from "../state/layout";
import { setProbe, useProbe } from "../state/probe";
import { useSession } from "../state/session";
import { updateSettings, useSettings } from "../state/settings";
import { rewind, step, togglePlaying } from "../time/player";

/** One dialog at a time: another could hide an export under way. */
function dialog(which: OpenDialog): CommandHandler {
  return { run: () => openDialog(which), enabled: () => useLayout.getState().dialog?.kind !== "export" };
}

function toggle(flag: "playView" | "paletteOpen" | "drawerOpen"): CommandHandler {
  const checked = (): boolean => useLayout.getState()[flag];
  return { run: () => useLayout.setState({ [flag]: !checked() }), checked };
}

function pickTheme(theme: Settings["theme"]): CommandHandler {
  return { run: () => updateSettings({ theme }), checked: () => useSettings.getState().theme === theme };
}

/** For whatever would run a document that opened paused: its own code needs the user's consent first. */
function running(run: () => void): () => void {
  return () => {
    if (useSession.getState().paused === "own-code") return openDialog({ kind: "own-code" });
    useSession.setState({ paused: undefined });
    run();
  };
}

function inTime(run: () => void): CommandHandler {
  return { run, enabled: () => isAnimated(currentTraits()) };
}

/** The commands that need no particular panel. The canvas registers its own. */
export function registerWindowCommands(): void {
  const { quibble } = window;
  registerCommands({
    "file.new": () => openWith(quibble.newDocument()),
    "file.new-window": () => quibble.newWindow(),
    "file.open": () => openWith(quibble.open()),
    "file.gallery": dialog({ kind: "gallery" }),
    "file.save": () => save("save"),
    "file.save-as": () => save("saveAs"),
    "file.revert": {
      run: () => openWith(quibble.revert()),
      enabled: () => useSession.getState().status.path !== undefined,
    },
    "file.export-picture": dialog({ kind: "export", tab: "picture" }),
    "file.export-animation": dialog({ kind: "export", tab: "animation" }),
    "file.export-table": { run: exportTable, enabled: hasOutputNodes },
    "file.export-code": dialog({ kind: "export", tab: "code" }),
    "file.library-folder": () => quibble.showLibraryFolder(),
    "file.close": () => quibble.closeWindow(),

    "edit.undo": { run: undo, enabled: () => undoLabel(useDocument.getState().history) !== undefined },
    "edit.redo": { run: redo, enabled: () => redoLabel(useDocument.getState().history) !== undefined },

    "view.commands": dialog({ kind: "commands" }),
    "view.play": toggle("playView"),
    "view.variations": dialog({ kind: "variations" }),
    "view.picture": {
      run: () => setProbe(undefined),
      enabled: () => useProbe.getState().probe !== undefined,
    },
    "view.palette": toggle("paletteOpen"),
    "view.drawer": toggle("drawerOpen"),
    "view.scribble": () => openDrawer("scribble"),
    "view.opencl": () => openDrawer("opencl"),
    "view.profile": () => openDrawer("profile"),
    "view.problems": () => openDrawer("problems"),
    "view.printed": () => openDrawer("printed"),
    "view.editor": () => openDrawer("editor"),
    "view.theme-system": pickTheme("system"),
    "view.theme-dark": pickTheme("dark"),
    "view.theme-light": pickTheme("light"),

    "run.live": {
      run: running(() => useRun.setState(({ live }) => ({ live: !live }))),
      checked: () => useRun.getState().live,
    },
    "run.again": running(runNow),
    "run.stop": stopPreview,
    "time.play": inTime(running(togglePlaying)),
    "time.step": inTime(() => step(1)),
    "time.step-back": {
      run: () => step(-1),
      enabled: () => isAnimated(currentTraits()) && !currentTraits().simulation,
    },
    "time.reset": inTime(rewind),

    "help.tour": () => useLayout.setState({ touring: true, playView: false, paletteOpen: true }),
    "help.shortcuts": dialog({ kind: "shortcuts" }),
  });
  // The Play view is for the picture itself, and at a size that such a simulation can take only by starting again.
  useLayout.subscribe((now, before) => {
    if (!now.playView || before.playView) return;
    setProbe(undefined);
    if (currentTraits().stateOnCanvas) rewind();
  });
}
