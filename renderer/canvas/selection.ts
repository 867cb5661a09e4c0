import { ancestorsOf } from "#shared/graph/checks/structure";
import { boundsOf, type Rectangle } from "#shared/graph/edits/layout";
import type { SocketRef } from "#shared/graph/schema";
import { PICTURE_KEY } from "#shared/library/scribble-node";
import { apply, type Edit } from "../state/document";
import { setProbe } from "../state/probe";
import { nodePath } from "../state/scope";
import { select, useSelection } from "../state/selection";
import { useCanvas } from "./canvas-state";
import { currentScene } from "./scene/current-scene";
import { encloses } from "./scene/geometry";
import type { Port } from "./scene/ports";
import type { NodeView, WireView } from "./scene/scene";
import { bringIntoView, clearRect, fit, READABLE_ZOOM, viewportFor, visibleRect } from "./viewport";

export function selectedIds(): string[] {
  return [...useSelection.getState().ids];
}

export function viewsOf(ids: readonly string[]): NodeView[] {
  const { nodes } = currentScene();
  return ids.flatMap((id) => nodes.get(id) ?? []);
}

export function boundsOfNodes(ids: readonly string[]): Rectangle {
  return boundsOf(viewsOf(ids).map(({ box }) => box));
}

/** The selected node, when there is just one. */
export function soleSelection(): NodeView | undefined {
  const views = viewsOf(selectedIds());
  return views.length === 1 ? views[0] : undefined;
}

export function selectedWire(): WireView | undefined {
  return currentScene().wires.get(useCanvas.getState().selectedWire ?? "");
}

export function selectNodes(ids: readonly string[]): void {
  useCanvas.setState({ selectedWire: undefined });
  select(ids);
}

export function selectWire(wire: WireView): void {
  select([]);
  useCanvas.setState({ selectedWire: wire.id });
}

/** Pans to the nodes, and to the frames around them if those fit too. */
export function revealNodes(ids: readonly string[]): void {
  if (viewsOf(ids).length === 0) return;
  const bounds = boundsOfNodes(ids);
  const outermost = boundsOfNodes(ids.map((id) => ancestorsOf(currentScene().scope, id).at(-1) ?? id));
  const { width, height } = clearRect();
  bringIntoView(outermost.width <= width && outermost.height <= height ? outermost : bounds);
}

/** Applies an edit, then shows what it made. Returns those ids. */
export function applyAndShow(edit: Edit, label: string): readonly string[] {
  const wasWhole = encloses(visibleRect(), currentScene().bounds);
  const created = apply(edit, label)?.created ?? [];
  const { bounds } = currentScene();
  // A small graph that was all in view stays so, for as long as it can be read.
  if (wasWhole && !encloses(visibleRect(), bounds) && viewportFor(bounds).zoom >= READABLE_ZOOM) fit(bounds);
  else revealNodes(created);
  return created;
}

export function probe(output: SocketRef | undefined): void {
  setProbe(output && { node: nodePath(output.node), socket: output.socket });
}

/**
 * What a click on the node shows: the output in use, else its picture, else its first. A control shows
 * its own value, and is clicked to watch its effect on the picture.
 */
export function mainOutput({ id, node, definition, ports }: NodeView): SocketRef | undefined {
  if (node.type === "@control") return undefined;
  const isBlank = (key: string): boolean =>
    key === PICTURE_KEY && Boolean(definition?.distorts) && !node.wires?.[PICTURE_KEY];
  const outputs = ports.filter(
    ({ side, socket }) => side === "output" && !socket.inner && !isBlank(socket.key),
  );
  const rank = ({ wired, socket }: Port): number => 2 * Number(wired) + Number(socket.type === "color");
  const [port] = outputs.sort((a, b) => rank(b) - rank(a));
  return port && { node: id, socket: port.socket.key };
}
