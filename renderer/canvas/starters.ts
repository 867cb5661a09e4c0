import { addNode } from "#shared/graph/edits/add";
import { pasteNodes } from "#shared/graph/edits/clipboard";
import type { Point } from "#shared/graph/edits/edit";
import type { GraphDocument } from "#shared/graph/schema";
import type { FileKind } from "#shared/protocol/bridge";
import scene from "../../assets/examples/carved-sphere.qgraph?raw";
import pattern from "../../assets/examples/first-picture.qgraph?raw";
import flame from "../../assets/examples/flame-ember.qgraph?raw";
import game from "../../assets/examples/sierpinski.qgraph?raw";
import { attempt } from "../files/outcome";
import { apply, beginGesture, endGesture } from "../state/document";
import { currentScene } from "./scene/current-scene";
import { applyAndShow, boundsOfNodes, probe, selectNodes } from "./selection";
import { hasResult, pictureWire, sendToViewer } from "./viewer-link";
import { showToRead } from "./viewport";

const STARTERS = { pattern, flame, game, scene };

/** The stanzas that show nothing until several nodes are wired inside them. */
export const STARTER_FOR = new Map<string, keyof typeof STARTERS>([
  ["flame", "flame"],
  ["chaos_game", "game"],
  ["ray_march", "scene"],
]);

/** Adds an example's nodes, wired and ready to run. They become the picture if the graph has none. */
export function addStarter(name: keyof typeof STARTERS, at?: Point): void {
  const example: GraphDocument = JSON.parse(STARTERS[name]);
  const before = currentScene().scope;
  const { from, to } = pictureWire(example) ?? {};
  if (!from || !to) throw new Error(`The ${name} starter shows no picture.`);
  const { [to.node]: _viewer, ...nodes } = example.nodes;
  beginGesture(`Add ${name}`);
  const pasted = apply((target) => {
    const result = pasteNodes(target, JSON.stringify({ ...example, nodes }), { at, place: {} });
    return result.ok ? { ...result, isFromElsewhere: false } : result;
  });
  const added = Object.entries(currentScene().scope.nodes).filter(([id]) => !before.nodes[id]);
  const [last] = added.find(([, { type }]) => type === nodes[from.node]?.type) ?? [];
  if (pasted && last) {
    (hasResult(before) ? probe : sendToViewer)({ node: last, socket: from.socket });
    // With nothing selected, the inspector shows the new controls.
    selectNodes([]);
    showToRead(hasResult(before) ? boundsOfNodes(pasted.created) : currentScene().bounds);
  }
  endGesture();
}

/** Adds a table with its chart, or a photo, which becomes the picture if the graph has none. */
export function addFile(kind: FileKind, file: string, at?: Point): void {
  beginGesture(`Add ${kind}`);
  const [node] = applyAndShow((target) => addNode(target, `@${kind}`, { at, values: { file } }), "Add file");
  const { scope } = currentScene();
  if (node && !scope.group && (kind === "table" || !hasResult(scope))) {
    sendToViewer({ node, socket: kind === "table" ? "values" : "picture" });
    selectNodes([node]);
  }
  endGesture();
}

export async function chooseAndAddFile(kind: FileKind, at?: Point): Promise<void> {
  const chosen = await attempt("Could not use that file", window.quibble.chooseFile(kind));
  if (chosen) addFile(kind, chosen.path, at);
}
