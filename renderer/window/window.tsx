import { Tooltip } from "radix-ui";
import type { ReactNode } from "react";
import { Toaster } from "sonner";
import { CommandsActive } from "../commands/registry";
import { Banners } from "../files/banners";
import { DropZone } from "../files/drop-zone";
import { PlayView } from "../play/play-view";
import { ProfilerCommands } from "../profiler/profiler-commands";
import { useLayout } from "../state/layout";
import { useTheme } from "../theme/theme";
import { Toolbar } from "../toolbar/toolbar";
import { Tour } from "../tour/tour";
import { Dialogs } from "./dialogs";
import { ErrorBoundary } from "./error-boundary";
import { Panels } from "./panels";
import "./window.css";

/** The editor stays mounted under the Play view, so that the canvas keeps its place. */
function Workspace(): ReactNode {
  const playView = useLayout((state) => state.playView);
  return (
    <main className="workspace">
      <div className="pane editor" inert={playView}>
        <CommandsActive value={!playView}>
          <Panels />
        </CommandsActive>
      </div>
      {playView && <PlayView />}
    </main>
  );
}

function Overlays(): ReactNode {
  const isTouring = useLayout(({ touring, dialog, playView }) => touring && !dialog && !playView);
  const theme = useTheme((state) => state.theme);
  return (
    <>
      <Dialogs />
      <ProfilerCommands />
      {isTouring && <Tour />}
      <DropZone />
      <Toaster theme={theme} position="bottom-center" offset={46} closeButton />
    </>
  );
}

export function Window(): ReactNode {
  return (
    <Tooltip.Provider delayDuration={450} disableHoverableContent>
      <ErrorBoundary name="The window">
        <div className="window">
          <Toolbar />
          <Banners />
          <Workspace />
        </div>
        <Overlays />
      </ErrorBoundary>
    </Tooltip.Provider>
  );
}
