import type { GraphDocument } from "../graph/schema";
import type { Finding } from "../protocol/analysis";
import { VIEW_OUTPUT } from "../protocol/preview";
import { type Finished, visibleNode } from "./instruments";

/** What is wrong before anything runs: results with nothing wired in. */
export function findUnwired({ graph, results }: Finished, { nodes }: GraphDocument): Finding[] {
  const ofType = (wanted: string): string[] => Object.keys(nodes).filter((id) => nodes[id]?.type === wanted);
  const viewers = ofType("@viewer");
  const hasResult = (name: string): boolean =>
    results.some((each) => each.name === name && each.sink.wires.size > 0);
  const idle = [
    ...(hasResult(VIEW_OUTPUT) ? [] : viewers),
    ...ofType("@output").filter((id) => !hasResult(id)),
  ];
  if (results.length === 0 && idle.length === 0) {
    const advice = "Add a Viewer from the palette, and wire a colour into it.";
    return [{ code: "unwired", tag: "", message: "The graph has no Viewer, so nothing is shown.", advice }];
  }
  return idle.map((id): Finding => {
    const { label } = visibleNode(graph, nodes, id);
    const [source] = Object.values(nodes[id]?.wires ?? {});
    if (!source || nodes[id]?.bypassed) {
      const message = source ? `${label} is bypassed.` : `Nothing is wired into ${label}.`;
      const advice = source
        ? "Turn its bypass off."
        : `Drag a wire from your last node's output to ${label}.`;
      return { code: "unwired", node: id, tag: source ? "Bypassed" : "Nothing wired in", message, advice };
    }
    return {
      code: "unwired",
      node: source.node,
      tag: "Gives nothing",
      message: `${visibleNode(graph, nodes, source.node).label} has nothing to pass on to ${label}.`,
      advice:
        "Wire a picture into it. If it is bypassed, turn that off; if it is a group, wire its output inside.",
    };
  });
}
