import { useReactFlow, useReactFlowStoreApi, type Viewport } from "@xyflow/react";
import { type RefObject, useEffect } from "react";
import { GAP, NODE_WIDTH } from "#shared/graph/edits/node-size";
import { useDocument } from "../state/document";
import { useScope } from "../state/scope";
import { useSelection } from "../state/selection";
import { useCanvas } from "./canvas-state";
import { currentScene } from "./scene/current-scene";
import { centreOf, encloses } from "./scene/geometry";
import {
  attachCanvas,
  centreOn,
  fit,
  forgetCanvasRect,
  setViewport,
  showToRead,
  useView,
  visibleRect,
} from "./viewport";

/** The view of each canvas that has been left, by the path to it, for as long as the document is open. */
const remembered = new Map<string, Viewport>();
let shown: { opening: number; path: string } | undefined;

/** Shows the canvas being edited as it was left, or all of it. One with notes is read from the first. */
function showCanvas(): void {
  const now = { opening: useDocument.getState().opening, path: useScope.getState().path.join("/") };
  if (useView.getState().width === 0 || (shown?.opening === now.opening && shown.path === now.path)) return;
  if (shown?.opening === now.opening) remembered.set(shown.path, useView.getState());
  else remembered.clear();
  shown = now;
  useCanvas.setState({}, true);
  const view = remembered.get(now.path);
  const { bounds, nodes } = currentScene();
  const note = [...nodes.values()].find(({ node }) => node.type === "@note");
  if (view) setViewport(view);
  else if (note) showToRead(bounds, note.box);
  else if (nodes.size === 0) centreOn({ x: NODE_WIDTH + GAP / 2, y: 2 * GAP }, 1);
  else fit(bounds);
}

function reveal(id: string): void {
  const box = currentScene().nodes.get(id)?.box;
  const { zoom } = useView.getState();
  if (box && (zoom < 0.5 || !encloses(visibleRect(), box))) centreOn(centreOf(box), Math.max(zoom, 0.8));
}

/** Joins React Flow's viewport to the rest of the canvas, and moves it when the document, group or a request calls for it. */
export function useCamera(root: RefObject<HTMLElement | null>): void {
  const flow = useReactFlow();
  const { viewportStore } = useReactFlowStoreApi();
  useEffect(() => {
    if (!flow.viewportInitialized || !root.current) return undefined;
    attachCanvas({ flow, element: root.current });
    // The Play view unmounts the canvas, which comes back as it was.
    setViewport(useView.getState());
    const mirror = (): void => {
      const { transform, width, height } = viewportStore.getState();
      const before = useView.getState();
      const { bounds } = currentScene();
      const wasWhole = encloses(visibleRect(before), bounds);
      useView.setState({ x: transform[0], y: transform[1], zoom: transform[2], width, height });
      const resized = width !== before.width || height !== before.height;
      if (resized) forgetCanvasRect();
      if (resized && wasWhole && !encloses(visibleRect(), bounds)) fit(bounds);
      showCanvas();
    };
    const stops = [
      viewportStore.subscribe(mirror),
      useDocument.subscribe(showCanvas),
      useScope.subscribe(showCanvas),
      useSelection.subscribe((now, before) => {
        if (now.ids.length > 0) useCanvas.setState({ selectedWire: undefined });
        if (now.reveal && now.reveal !== before.reveal) reveal(now.reveal.id);
      }),
    ];
    mirror();
    return () => {
      for (const stop of stops) stop();
      attachCanvas(undefined);
    };
  }, [flow, viewportStore, root]);
}
