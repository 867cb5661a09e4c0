import {
  CircleHelp,
  Download,
  LayoutGrid,
  PanelLeft,
  Presentation,
  Redo2,
  Search,
  Square,
  Undo2,
  Workflow,
} from "lucide-react";
import type { ReactNode } from "react";
import { redoLabel, undoLabel } from "#shared/graph/history/history";
import { CommandButton } from "../commands/command-button";
import { runCommand } from "../commands/registry";
import { shortcutOf } from "../commands/shortcuts";
import { useRun } from "../preview/state";
import { useDevices } from "../state/devices";
import { useDocument } from "../state/document";
import { useLayout } from "../state/layout";
import { useSession } from "../state/session";
import { TimeBar } from "../time/time-bar";
import { Button } from "../ui/button";
import { Tooltip } from "../ui/tooltip";
import { DevicePicker } from "./device-picker";
import "./toolbar.css";

function DocumentName(): ReactNode {
  const { name, path, edited } = useSession((state) => state.status);
  return (
    <h1 className="document-name" title={path}>
      <span className="truncate">{name}</span>
      {edited && (
        <span className="edited-mark" role="img" aria-label="Unsaved changes" title="Unsaved changes" />
      )}
    </h1>
  );
}

function HistoryButtons(): ReactNode {
  const undone = useDocument(({ history }) => undoLabel(history));
  const redone = useDocument(({ history }) => redoLabel(history));
  return (
    <>
      <CommandButton
        command="edit.undo"
        icon={Undo2}
        label={`Undo ${undone ?? ""}`.trim()}
        disabled={!undone}
      />
      <CommandButton
        command="edit.redo"
        icon={Redo2}
        label={`Redo ${redone ?? ""}`.trim()}
        disabled={!redone}
      />
    </>
  );
}

function RunButtons(): ReactNode {
  const live = useRun((state) => state.live);
  const isWorking = useRun((state) => state.progress !== undefined);
  const hasNoDevice = useDevices(({ list }) => list?.devices.length === 0);
  if (hasNoDevice) return null;
  const help = live
    ? "Every edit runs at once. Click to pause."
    : "Edits are only checked. Click to run them again.";
  return (
    <>
      <Tooltip content={help} shortcut={shortcutOf("run.live")}>
        <Button
          variant="plain"
          className="live-switch"
          data-live={live}
          onClick={() => runCommand("run.live")}
        >
          {live ? "Live" : "Paused"}
        </Button>
      </Tooltip>
      <CommandButton command="run.stop" icon={Square} variant={isWorking ? "danger" : "plain"} />
    </>
  );
}

export function Toolbar(): ReactNode {
  const playView = useLayout((state) => state.playView);
  return (
    <header className="toolbar">
      <CommandButton
        command="view.palette"
        label="Show or hide the palette"
        icon={PanelLeft}
        disabled={playView}
      />
      <DocumentName />
      <CommandButton command="file.gallery" icon={LayoutGrid} label="Open an example" data-tour="gallery">
        Gallery
      </CommandButton>
      <HistoryButtons />
      <CommandButton command="view.commands" icon={Search} />
      <CommandButton command="help.manual" icon={CircleHelp} />
      <TimeBar />
      <RunButtons />
      <DevicePicker />
      <CommandButton
        command="view.play"
        variant="outline"
        className="view-switch"
        icon={playView ? Workflow : Presentation}
        label={playView ? "Back to the graph" : "Show only the picture and its controls"}
      >
        {playView ? "Edit" : "Play"}
      </CommandButton>
      <CommandButton
        command="file.export-picture"
        variant="primary"
        icon={Download}
        label="Save a picture, an animation or the code"
      >
        Export
      </CommandButton>
    </header>
  );
}
