import { placeOf } from "#shared/graph/checks/structure";
import { addNode } from "#shared/graph/edits/add";
import type { Place, Point } from "#shared/graph/edits/edit";
import { placeAt } from "#shared/graph/edits/layout";
import { GAP, HEADER_HEIGHT, NODE_WIDTH } from "#shared/graph/edits/node-size";
import { type Search, useCanvas } from "./canvas-state";
import { currentScene } from "./scene/current-scene";
import { applyAndShow, mainOutput, probe, soleSelection, viewsOf } from "./selection";
import { hasResult } from "./viewer-link";

/** Where a new node's corner goes so that the pointer holds its header, or the loose wire meets its socket. */
function cornerFor({ at, connect }: Search): Point {
  const across = connect ? (connect.side === "input" ? NODE_WIDTH : 0) : NODE_WIDTH / 2;
  return { x: Math.round(at.x - across), y: Math.round(at.y - HEADER_HEIGHT / 2) };
}

function add(type: string, options: Parameters<typeof addNode>[2]): void {
  const [id] = applyAndShow((target) => addNode(target, type, options), "Add node");
  if (type === "@note") useCanvas.setState({ editing: id });
  // Until there is a picture, the newest node stands in for it.
  const [view] = viewsOf(id ? [id] : []);
  const isOpenEnded = !hasResult(currentScene().scope);
  if (view && (isOpenEnded || type === "@viewer")) probe(mainOutput(view));
}

/** Adds a node at a point, in the frame that lies there. */
export function addAt(type: string, search: Search): void {
  const { at, connect, splice } = search;
  add(type, { at: cornerFor(search), place: placeAt(currentScene().scope, at, []), connect, splice });
}

/** Where things go that are added without a pointer: in the selected frame, or in the frame of the selected node. */
export function selectedPlace(): Place | undefined {
  const selected = soleSelection();
  return selected?.open
    ? { parent: selected.id, slot: selected.slots[0]?.id }
    : selected && placeOf(currentScene().scope, selected.id);
}

/** Adds a node to the right of the selected one, or else at a free spot. */
export function addInView(type: string): void {
  const selected = soleSelection();
  const box = selected?.open ? undefined : selected?.box;
  add(type, { place: selectedPlace(), at: box && { x: box.x + box.width + GAP, y: box.y } });
}
