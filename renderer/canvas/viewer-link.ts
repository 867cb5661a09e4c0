import { ancestorsOf } from "#shared/graph/checks/structure";
import { addNode } from "#shared/graph/edits/add";
import { connect } from "#shared/graph/edits/connect";
import type { Wire } from "#shared/graph/edits/edit";
import { GAP } from "#shared/graph/edits/node-size";
import type { SocketRef } from "#shared/graph/schema";
import { outputOf, type Scope } from "#shared/graph/shape";
import { useResults } from "../preview/state";
import { nodePath } from "../state/scope";
import { itemCount } from "../viewer/items";
import { currentScene } from "./scene/current-scene";
import { applyAndShow, boundsOfNodes, probe, revealNodes } from "./selection";

/** The nodes that make a value a result of the graph. */
export const SINKS = {
  "@viewer": { action: "Wire to the Viewer", button: "Use as picture" },
  "@chart": { action: "Wire to a Chart", button: "Chart it" },
  "@output": { action: "Wire to an Output", button: "Keep as output" },
};

/** Whether the graph has a result of its own to show. Inside a group, that is the outer graph's affair. */
export function hasResult({ nodes, group }: Scope): boolean {
  const isResult = (type: string): boolean => Object.hasOwn(SINKS, type);
  return (
    group !== undefined ||
    Object.values(nodes).some(({ type, wires = {} }) => isResult(type) && Object.keys(wires).length > 0)
  );
}

/** The wire into the graph's Viewer. */
export function pictureWire({ nodes }: Pick<Scope, "nodes">): Wire | undefined {
  const wires = Object.entries(nodes).flatMap(([node, { type, wires }]) =>
    type === "@viewer" && wires?.picture ? { from: wires.picture, to: { node, socket: "picture" } } : [],
  );
  return wires.at(-1);
}

/** Where an output is best shown. Only a run tells a list from a picture, so it goes by the value on show. */
export function sinkFor(output: SocketRef): keyof typeof SINKS {
  const { scope } = currentScene();
  if (scope.nodes[output.node]?.type === "@table") return "@chart";
  const { probe: shown, view } = useResults.getState();
  const isOnShow = shown?.node === nodePath(output.node) && shown.socket === output.socket;
  const type = outputOf(scope, output)?.type;
  if (!view || !isOnShow || view.shape.length > 1 || type === "color") return "@viewer";
  return itemCount(view) > 1 && (type === "number" || type === "integer") ? "@chart" : "@output";
}

/** Wires an output to the Viewer, which is added if the graph has none. A list gets a Chart, and a number an Output. */
export function sendToViewer(output: SocketRef): void {
  const { scope } = currentScene();
  const { nodes } = scope;
  const around = boundsOfNodes([output.node, ...ancestorsOf(scope, output.node)]);
  const at = { x: around.x + around.width + GAP, y: boundsOfNodes([output.node]).y };
  const type = sinkFor(output);
  const viewer = type === "@viewer" && Object.keys(nodes).findLast((id) => nodes[id]?.type === type);
  applyAndShow(
    (target) =>
      viewer
        ? connect(target, output, { node: viewer, socket: "picture" })
        : addNode(target, type, { at, place: {}, connect: { ...output, side: "output" } }),
    SINKS[type].action,
  );
  probe(undefined);
  if (viewer) revealNodes([viewer]);
}
