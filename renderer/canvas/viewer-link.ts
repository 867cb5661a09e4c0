import { addNode } from "#shared/graph/edits/add";
import { connect } from "#shared/graph/edits/connect";
import type { SocketRef } from "#shared/graph/schema";
import type { Scope } from "#shared/graph/shape";
import { apply } from "../state/document";
import { currentScene } from "./scene/current-scene";
import { probe, revealNodes } from "./selection";

/** Whether the graph has a result of its own to show. Inside a group, that is the outer graph's affair. */
export function hasResult({ nodes, group }: Scope): boolean {
  const isResult = (type: string): boolean => ["@viewer", "@output", "@chart"].includes(type);
  return (
    group !== undefined ||
    Object.values(nodes).some(({ type, wires = {} }) => isResult(type) && Object.keys(wires).length > 0)
  );
}

/** Wires an output to the Viewer, which is added if the graph has none. A table's list gets a Chart. */
export function sendToViewer(output: SocketRef): void {
  const { nodes } = currentScene().scope;
  const type = nodes[output.node]?.type === "@table" ? "@chart" : "@viewer";
  const viewer = type === "@viewer" && Object.keys(nodes).find((id) => nodes[id]?.type === type);
  const applied = apply(
    (target) =>
      viewer
        ? connect(target, output, { node: viewer, socket: "picture" })
        : addNode(target, type, { connect: { ...output, side: "output" } }),
    "Wire to the Viewer",
  );
  if (!applied) return;
  probe(undefined);
  revealNodes(viewer ? [viewer] : applied.created);
}
