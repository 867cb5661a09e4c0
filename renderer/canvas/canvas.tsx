import { ReactFlow, ReactFlowProvider, useViewportStore } from "@xyflow/react";
import clsx from "clsx";
import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useMemo, useRef } from "react";

import { runCommand, useCommands } from "../commands/registry";
import { useCanvas } from "./canvas-state";
import { CANVAS_COMMANDS } from "./commands";
import { useDetailedArea } from "./detail";
import { flowElements } from "./flow-elements";
import { pressKey } from "./gestures/keyboard";
import { doubleClick, hover, isOnSurface, openMenu, press } from "./gestures/press";
import { NodeCard } from "./nodes/node-card";
import { DragMarks, Overlays } from "./overlays";
import { Minimap } from "./overview/minimap";
import { Overview } from "./overview/overview";
import { useScene } from "./scene/current-scene";
import { useCamera } from "./use-camera";
import { forgetCanvasRect, MAX_ZOOM, MIN_ZOOM, notePointer, useView } from "./viewport";
import { Wire } from "./wires";
import "@xyflow/react/dist/base.css";
import "./canvas.css";

const NO_ELEMENTS = { nodes: [], edges: [] };

/** React Flow draws, pans and zooms. Other gestures work on the scene, so they serve the overview too. */
const FLOW_OPTIONS = {
  nodeTypes: { card: NodeCard },
  edgeTypes: { wire: Wire },
  minZoom: MIN_ZOOM,
  maxZoom: MAX_ZOOM,
  zIndexMode: "manual",
  nodesDraggable: false,
  nodesConnectable: false,
  nodesFocusable: false,
  edgesFocusable: false,
  elementsSelectable: false,
  disableKeyboardA11y: true,
  zoomOnDoubleClick: false,
  deleteKeyCode: null,
  selectionKeyCode: null,
  multiSelectionKeyCode: null,
  panActivationKeyCode: null,
  zoomActivationKeyCode: null,
  attributionPosition: "bottom-right",
} as const;

const DOT_SPACING = 24;

/** A layer that a pan only shifts; React Flow's own background is painted again for each frame. */
function Dots(): ReactNode {
  const { x, y, zoom } = useView();
  const gap = Math.round(DOT_SPACING * zoom * (zoom < 0.6 ? 3 : 1));
  const transform = `translate(${Math.round(x) % gap}px, ${Math.round(y) % gap}px)`;
  return (
    <div className="canvas-dots" style={{ inset: -gap, backgroundSize: `${gap}px ${gap}px`, transform }} />
  );
}

function Flow(): ReactNode {
  const scene = useScene();
  const panning = useViewportStore((state) => state.paneDragging);
  const area = useDetailedArea(scene, panning);
  const drag = useCanvas((state) => area && state.drag);
  const elements = useMemo(() => (area ? flowElements(scene, area, drag) : NO_ELEMENTS), [scene, area, drag]);
  const distance = useView(({ zoom }) => (zoom < 0.32 ? "far farther" : zoom < 0.44 ? "far" : undefined));

  return (
    <>
      {area && <Dots />}
      <ReactFlow
        {...FLOW_OPTIONS}
        {...elements}
        className={clsx(panning && "panning", distance)}
        aria-label="Graph"
      >
        {!area && <Overview scene={scene} />}
        <DragMarks />
      </ReactFlow>
      <Minimap scene={scene} />
    </>
  );
}

function Surface(): ReactNode {
  const root = useRef<HTMLElement>(null);
  const overWire = useCanvas((state) => state.litWire !== undefined);
  // Tab searches only after the pointer has moved here, so it never traps someone who goes by keyboard.
  const tabSearches = useRef(false);
  useCamera(root);
  useCommands(CANVAS_COMMANDS);

  // Events from menus and pickers bubble here through their portals.
  const isOwn = ({ target, currentTarget }: SyntheticEvent): boolean =>
    currentTarget.contains(target as Node);

  const onKeyDown = (event: KeyboardEvent): void => {
    const isOnCanvas = event.target === root.current;
    if (event.key === "Tab" && !event.shiftKey && isOnCanvas && tabSearches.current) {
      event.preventDefault();
      runCommand("node.search");
    } else if (isOnCanvas || (event.target as Element).matches("[data-node]")) pressKey(event.nativeEvent);
    if (event.key === "Tab" || event.key.startsWith("Arrow")) tabSearches.current = false;
  };

  return (
    <section
      ref={root}
      className={clsx("canvas", overWire && "over-wire")}
      aria-label="Canvas"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys walk its nodes
      tabIndex={0}
      data-canvas
      onKeyDown={onKeyDown}
      onPointerDown={({ nativeEvent }) => {
        tabSearches.current = true;
        if (nativeEvent.button === 0 && isOnSurface(nativeEvent)) press(nativeEvent);
      }}
      onPointerMove={({ nativeEvent }) => {
        if (nativeEvent.movementX !== 0 || nativeEvent.movementY !== 0) tabSearches.current = true;
        notePointer((nativeEvent.target as Element).closest(".react-flow") ? nativeEvent : undefined);
        hover(nativeEvent);
      }}
      onPointerEnter={forgetCanvasRect}
      onPointerLeave={() => {
        tabSearches.current = false;
        notePointer(undefined);
      }}
      onDoubleClick={({ nativeEvent }) => isOnSurface(nativeEvent) && doubleClick(nativeEvent)}
      onContextMenu={(event) => {
        event.preventDefault();
        if (isOwn(event)) openMenu(event.nativeEvent);
      }}
    >
      <Flow />
      <Overlays />
    </section>
  );
}

export function Canvas(): ReactNode {
  return (
    <ReactFlowProvider>
      <Surface />
    </ReactFlowProvider>
  );
}
