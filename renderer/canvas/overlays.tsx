import { ViewportPortal } from "@xyflow/react";
import clsx from "clsx";
import { ChevronRight, Maximize, Minus, Plus, WandSparkles } from "lucide-react";
import { Fragment, memo, type ReactNode } from "react";
import { createPortal } from "react-dom";
import { CommandButton } from "../commands/command-button";
import { describeNode, useScope } from "../state/scope";
import { useCanvas } from "./canvas-state";
import { FirstSteps } from "./first-steps";
import { leaveGroups } from "./groups";
import { HelpCard } from "./help/help-card";
import { ConnectMenu } from "./menus/connect-menu";
import { ContextMenu } from "./menus/context-menu";
import { GroupMenu } from "./menus/group-menu";
import { SearchMenu } from "./menus/search-menu";
import { centreOf } from "./scene/geometry";
import { centreOn, useView, visibleRect } from "./viewport";
import { LooseWire } from "./wires";

function Breadcrumb(): ReactNode {
  const path = useScope((state) => state.path);
  if (path.length === 0) return null;
  const names = ["Graph", ...describeNode(path.join("/")).split(" › ")];
  return (
    <nav className="canvas-bar breadcrumb" aria-label="Open groups">
      {path.map((_, depth) => (
        <Fragment key={path.slice(0, depth).join("/")}>
          <button type="button" className="button plain small" onClick={() => leaveGroups(depth)}>
            {names[depth]}
          </button>
          <ChevronRight aria-hidden />
        </Fragment>
      ))}
      <span className="truncate" aria-current="location">
        {names.at(-1)}
      </span>
    </nav>
  );
}

function ZoomLevel(): ReactNode {
  const percent = useView(({ zoom }) => Math.round(zoom * 100));
  return (
    <button
      type="button"
      className="button plain small figures zoom-level"
      aria-label={`${percent}%: zoom to 100%`}
      onClick={() => centreOn(centreOf(visibleRect()), 1)}
    >
      {percent}%
    </button>
  );
}

function Controls(): ReactNode {
  return (
    <div className="canvas-bar canvas-controls">
      <CommandButton small command="node.search" icon={Plus}>
        Add
      </CommandButton>
      <CommandButton small command="node.tidy" icon={WandSparkles} />
      <hr />
      <CommandButton small command="view.zoom-out" icon={Minus} />
      <ZoomLevel />
      <CommandButton small command="view.zoom-in" icon={Plus} />
      <CommandButton small command="view.fit" icon={Maximize} />
    </div>
  );
}

function Hint(): ReactNode {
  const hint = useCanvas((state) => state.hint);
  const shown = hint && (hint.title ?? hint.text);
  const flipped = hint !== undefined && hint.at.x > innerWidth - 300;
  return createPortal(
    <div role="status">
      {shown && (
        <p
          className={clsx("drag-hint", hint.refused && "refused")}
          style={{
            transform: `translate(${hint.at.x + 14}px, ${hint.at.y + 18}px) translateX(${flipped ? -100 : 0}%)`,
          }}
        >
          {hint.title && <strong>{hint.title}</strong>}
          {hint.text}
        </p>
      )}
    </div>,
    document.body,
  );
}

function Menus(): ReactNode {
  const search = useCanvas((state) => state.search);
  const connecting = useCanvas((state) => state.connecting);
  const grouping = useCanvas((state) => state.grouping);
  const menu = useCanvas((state) => state.menu);
  return (
    <>
      {search && <SearchMenu search={search} />}
      {connecting && <ConnectMenu end={connecting} />}
      {grouping && <GroupMenu ids={grouping} />}
      {menu && <ContextMenu key={`${menu.at.x},${menu.at.y}`} menu={menu} />}
    </>
  );
}

/** What floats over the canvas without moving with it. */
export const Overlays = memo(function Overlays(): ReactNode {
  return (
    <>
      <Breadcrumb />
      <FirstSteps />
      <Controls />
      <Hint />
      <Menus />
      <HelpCard />
    </>
  );
});

function SelectionBox(): ReactNode {
  const box = useCanvas((state) => state.selectionBox);
  const borderWidth = 1 / useView.getState().zoom;
  return (
    box && (
      <div
        className="selection-box"
        style={{ left: box.x, top: box.y, width: box.width, height: box.height, borderWidth }}
      />
    )
  );
}

/** What a drag draws among the nodes. */
export const DragMarks = memo(function DragMarks(): ReactNode {
  return (
    <ViewportPortal>
      <LooseWire />
      <SelectionBox />
    </ViewportPortal>
  );
});
