import { type ReactNode, useEffect, useRef } from "react";
import {
  Group,
  Panel,
  type PanelProps,
  Separator,
  useDefaultLayout,
  usePanelRef,
} from "react-resizable-panels";
import { Canvas } from "../canvas/canvas";
import { DRAWER_TABS_HEIGHT, Drawer } from "../drawer/drawer";
import { HelpPane } from "../help/help-pane";
import { Inspector } from "../inspector/inspector";
import { Palette } from "../palette/palette";
import { useLayout } from "../state/layout";
import { rememberLayout, useSettings } from "../state/settings";
import { Viewer } from "../viewer/viewer";
import { ErrorBoundary } from "./error-boundary";

const storage = {
  getItem: (key: string) => (useSettings.getState().layout[key] as string | undefined) ?? null,
  setItem: rememberLayout,
};

interface SplitProps {
  id: string;
  orientation: "horizontal" | "vertical";
  children: ReactNode;
}

function Split({ id, orientation, children }: SplitProps): ReactNode {
  const layout = useDefaultLayout({ id, storage, onlySaveAfterUserInteractions: true });
  return (
    <Group
      id={id}
      orientation={orientation}
      defaultLayout={layout.defaultLayout}
      onLayoutChanged={layout.onLayoutChanged}
    >
      {children}
    </Group>
  );
}

interface FoldingPanelProps extends PanelProps {
  flag: "paletteOpen" | "drawerOpen";
  openSize: number;
  collapsedSize: number;
  /** What it is showing needs this much, so it grows to it. It can be made smaller again. */
  wantedSize?: number;
}

/** A panel that is open or shut as its flag says, and sets the flag when it is dragged open or shut. */
function FoldingPanel({
  flag,
  openSize,
  collapsedSize,
  wantedSize = 0,
  ...panel
}: FoldingPanelProps): ReactNode {
  const isOpen = useLayout((state) => state[flag]);
  const handle = usePanelRef();
  const lastOpenSize = useRef(openSize);
  const defaultSize = useRef(isOpen ? openSize : collapsedSize).current;
  useEffect(() => {
    if (handle.current?.isCollapsed() === isOpen)
      handle.current.resize(isOpen ? lastOpenSize.current : collapsedSize);
  }, [isOpen, handle, collapsedSize]);
  useEffect(() => {
    if (isOpen && wantedSize > lastOpenSize.current) handle.current?.resize(wantedSize);
  }, [isOpen, handle, wantedSize]);
  return (
    <Panel
      {...panel}
      collapsible
      collapsedSize={collapsedSize}
      defaultSize={defaultSize}
      groupResizeBehavior="preserve-pixel-size"
      panelRef={handle}
      onResize={({ inPixels }, _id, before) => {
        const isWide = inPixels > collapsedSize + 2;
        if (isWide) lastOpenSize.current = inPixels;
        if (before && isWide !== useLayout.getState()[flag]) useLayout.setState({ [flag]: isWide });
      }}
    />
  );
}

function PalettePane(): ReactNode {
  const isOpen = useLayout((state) => state.paletteOpen);
  return (
    <div className="pane" data-tour="palette" inert={!isOpen}>
      <ErrorBoundary name="The palette">
        <Palette />
      </ErrorBoundary>
    </div>
  );
}

/** There is one viewer, and the Play view takes it. */
function ViewerPane(): ReactNode {
  const isElsewhere = useLayout((state) => state.playView);
  return <ErrorBoundary name="The viewer">{!isElsewhere && <Viewer />}</ErrorBoundary>;
}

export function Panels(): ReactNode {
  const isEditingCode = useLayout((state) => state.drawerTab === "editor");
  return (
    <Split id="columns" orientation="horizontal">
      <FoldingPanel
        id="palette"
        flag="paletteOpen"
        openSize={204}
        minSize={170}
        maxSize={360}
        collapsedSize={0}
      >
        <PalettePane />
      </FoldingPanel>
      <Separator className="separator" aria-label="Resize the palette" />
      <Panel id="middle" minSize={380}>
        <Split id="middle-rows" orientation="vertical">
          <Panel id="canvas" minSize={140}>
            <ErrorBoundary name="The canvas">
              <Canvas />
            </ErrorBoundary>
          </Panel>
          <Separator className="separator" aria-label="Resize the drawer" />
          <FoldingPanel
            id="drawer"
            flag="drawerOpen"
            openSize={250}
            minSize={120}
            collapsedSize={DRAWER_TABS_HEIGHT}
            wantedSize={isEditingCode ? innerHeight / 2 : 0}
          >
            <ErrorBoundary name="The drawer">
              <Drawer />
            </ErrorBoundary>
          </FoldingPanel>
        </Split>
      </Panel>
      <Separator className="separator" aria-label="Resize the viewer and inspector" />
      <Panel id="side" defaultSize="36%" minSize={340}>
        <Split id="side-rows" orientation="vertical">
          <Panel id="viewer" defaultSize="47.3%" minSize={180}>
            <ViewerPane />
          </Panel>
          <Separator className="separator" aria-label="Resize the viewer" />
          <Panel id="inspector" minSize={100}>
            <HelpPane>
              <ErrorBoundary name="The inspector">
                <Inspector />
              </ErrorBoundary>
            </HelpPane>
          </Panel>
        </Split>
      </Panel>
    </Split>
  );
}
