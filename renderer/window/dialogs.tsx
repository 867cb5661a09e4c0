import type { ReactNode } from "react";
import { CommandPalette } from "../commands/command-palette";
import { ShortcutsDialog } from "../commands/shortcuts-dialog";
import { ProblemList } from "../drawer/problems";
import { ExportDialog } from "../export/export-dialog";
import { OwnCodeDialog } from "../files/own-code-dialog";
import { GalleryDialog } from "../gallery/gallery-dialog";
import { FaultyScribbleDialog } from "../imported/faulty-scribble-dialog";
import { DevicesDialog } from "../profiler/devices-dialog";
import { closeDialog, useLayout } from "../state/layout";
import { DriverDialog } from "../toolbar/device-picker";
import { Dialog } from "../ui/dialog";
import { VariationsDialog } from "../variations/variations-dialog";

const PLAIN_DIALOGS = {
  commands: CommandPalette,
  devices: DevicesDialog,
  driver: DriverDialog,
  "faulty-scribble": FaultyScribbleDialog,
  gallery: GalleryDialog,
  "own-code": OwnCodeDialog,
  shortcuts: ShortcutsDialog,
  variations: VariationsDialog,
};

export function Dialogs(): ReactNode {
  const dialog = useLayout((state) => state.dialog);
  if (!dialog) return null;
  if (dialog.kind === "export") return <ExportDialog kind={dialog.tab} />;
  if (dialog.kind === "problems") {
    return (
      <Dialog title={dialog.title} className="problems-dialog" onClose={closeDialog}>
        <ProblemList diagnostics={dialog.diagnostics} />
      </Dialog>
    );
  }
  const Plain = PLAIN_DIALOGS[dialog.kind];
  return <Plain />;
}
