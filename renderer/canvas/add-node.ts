import { placeOf } from "#shared/graph/checks/structure";
import { type AddOptions, addNode } from "#shared/graph/edits/add";
import type { Place, Point } from "#shared/graph/edits/edit";
import { placeAt } from "#shared/graph/edits/layout";
import { GAP, HEADER_HEIGHT, NODE_WIDTH } from "#shared/graph/edits/node-size";
import { pickFile } from "../files/pick-file";
import { type Search, useCanvas } from "./canvas-state";
import { chainAfter } from "./chain";
import { currentScene } from "./scene/current-scene";
import { applyAndShow, mainOutput, probe, soleSelection, viewsOf } from "./selection";
import { addStarter, STARTER_FOR } from "./starters";
import { hasResult, pictureWire } from "./viewer-link";

/** Where a new node's corner goes so that the pointer holds its header, or the loose wire meets its socket. */
function cornerFor({ at, connect }: Search): Point {
  const across = connect ? (connect.side === "input" ? NODE_WIDTH : 0) : NODE_WIDTH / 2;
  return { x: Math.round(at.x - across), y: Math.round(at.y - HEADER_HEIGHT / 2) };
}

/** These give a setting rather than something to look at. */
const SETTINGS = ["@time", "@pointer", "@control"];

function add(type: string, options: AddOptions): void {
  const { at, place, connect, splice } = options;
  const isAlone = !connect && !splice && place?.parent === undefined && !currentScene().scope.group;
  const starter = STARTER_FOR.get(type);
  // Dropped in a poem, the stanza comes bare.
  if (isAlone && starter) {
    addStarter(starter, at);
    return;
  }
  const [id] = applyAndShow((target) => addNode(target, type, options), "Add node");
  const [view] = viewsOf(id ? [id] : []);
  if (!view) return;
  const { scope } = currentScene();
  if (type === "@note") useCanvas.setState({ editing: id });
  if (type === "@photo" || type === "@table") void pickFile(scope, { node: view.id, socket: "file" });
  if (SETTINGS.includes(type)) return;
  // Until there is a picture, the newest node stands in for it. So does one that branches off.
  if (!hasResult(scope) || type === "@viewer" || connect?.side === "output") probe(mainOutput(view));
  else if (splice) probe(undefined);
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

/**
 * Adds a node after the selected one, and wires it in if it is made for what that gives. With no node to follow,
 * an effect goes on the picture, and anything else to a free spot.
 */
export function addInView(type: string): void {
  const { scope, nodes } = currentScene();
  const definition = scope.library.definitions.get(type);
  const selected = soleSelection();
  const isFollowing = selected !== undefined && selected.node.type !== "@viewer";
  const source = isFollowing ? !selected.open && mainOutput(selected) : pictureWire(scope)?.from;
  const chain = source && definition ? chainAfter(scope, source, definition) : undefined;
  const isChained = source && chain && (isFollowing || chain.splice);
  const before = isChained ? nodes.get(source.node) : selected?.open ? undefined : selected;
  const isSource = SETTINGS.includes(type) || type === "@photo" || type === "@table" || STARTER_FOR.has(type);
  if (isSource && !selected?.open) add(type, {});
  else
    add(type, {
      ...(isChained && chain),
      place: before ? placeOf(scope, before.id) : selectedPlace(),
      at: before && { x: before.box.x + before.box.width + GAP, y: before.box.y },
    });
}
