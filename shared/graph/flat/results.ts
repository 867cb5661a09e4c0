import { type Expression, operate, rounded } from "../../plan/expression";
import { fail } from "../../protocol/diagnostic-error";
import { VIEW_OUTPUT } from "../../protocol/preview";
import { type Edges, formatOf } from "./edges";
import { type Extents, sameExtent, sourceExtent } from "./extents";
import { type Extent, type FlatGraph, type FlatNode, type Port, portOf } from "./flat-graph";

/** What is read back: whatever is wired into `sink`'s one input, `value`. */
export interface Result {
  name: string;
  sink: FlatNode;
  isPicture: boolean;
}

/** The parameters that hold the picture's size on screen. */
export const DISPLAY = ["display.width", "display.height"] as const;

function scaled(extent: Extent, scale: Expression): Extent {
  return extent.map((size) => operate("max", 1, rounded(operate("*", size, scale))));
}

const ratios = (box: Extent, extent: Extent): Expression[] =>
  box.map((size, index) => operate("/", size, extent[index] ?? 1));

/** An extent scaled down until it just covers the display. */
export function fitToDisplay(extent: Extent): Extent {
  return scaled(extent, operate("min", 1, operate("max", ...ratios(DISPLAY, extent))));
}

export const photosIn = (graph: FlatGraph): FlatNode[] =>
  graph.nodes.filter(({ definition }) => definition.type === "@photo");

/** The Viewer's picture or the probed value, and what Output and Chart nodes are given. */
export function findResults(graph: FlatGraph, probed: Port | undefined): Result[] {
  const results: Result[] = [];
  const add = (name: string, owner: FlatNode, value: Port | undefined, as = value?.socket.type): void => {
    if (!value) return;
    const sink = graph.add("@output", { owner, label: owner.label, as, wires: { value } });
    results.push({ name, sink, isPicture: owner.definition.type === "@viewer" && !probed });
  };
  const topLevel = graph.nodes.filter(({ id }) => !id.includes("/"));
  const viewer = topLevel.findLast(
    ({ definition, wires }) => definition.type === "@viewer" && wires.size > 0,
  );
  if (probed) add(VIEW_OUTPUT, probed.node, probed);
  else if (viewer) add(VIEW_OUTPUT, viewer, viewer.wires.get("picture"), "color");
  for (const node of topLevel) {
    if (node.definition.type === "@output") add(node.id, node, node.wires.get("value"));
    if (node.definition.type !== "@chart") continue;
    for (const axis of ["x", "y"]) add(`${node.id}/${axis}`, node, node.wires.get(axis), "number");
  }
  return results;
}

/** Makes every reader of a photo read a copy no larger than the display. */
export function shrinkPhotos(graph: FlatGraph, edges: Edges): void {
  const readers = [...graph.nodes];
  const shrunk = new Map(
    photosIn(graph).map((photo) => [
      photo,
      edges.shrink(portOf(photo), "color", fitToDisplay(sourceExtent(photo)), photo),
    ]),
  );
  for (const { wires } of readers)
    for (const [key, port] of wires) wires.set(key, shrunk.get(port.node) ?? port);
}

/** The size that a picture is delivered at. */
export type Sizing =
  | { kind: "own" }
  /** As large as fits within the canvas. */
  | { kind: "canvas" }
  /** No larger than the display needs. `small` lists the extents that are known not to be. */
  | { kind: "display"; small: readonly Extent[] };

/** Has a result scaled and encoded on the device, if it is a picture. Returns the extent that it had. */
export function encodePicture(
  result: Result,
  format: string,
  sizing: Sizing,
  extents: Extents,
  edges: Edges,
): Extent | undefined {
  const { sink } = result;
  const port = sink.wires.get("value");
  if (!port) return undefined;
  const own = extents.of(port);
  const isProbedPicture = result.name === VIEW_OUTPUT && port.socket.type === "color" && own.length === 2;
  if (!result.isPicture && !isProbedPicture) return undefined;
  if (own.length !== 0 && own.length !== 2) {
    const advice =
      own.length === 1 ? "a list. Draw it with Plot or a Chart" : "a volume. Click its socket to see slices";
    fail("not-a-picture", `${sink.label} shows pictures, but ${port.node.label} gives ${advice}.`, {
      node: sink.origin,
    });
  }
  sink.format = format;
  const copy = (extent: Extent): Port => edges.copy(port, "color", format, extent, undefined, sink);
  const encoded = (): Port => {
    if (own.length === 0)
      return copy(sizing.kind === "display" ? fitToDisplay(extents.canvas) : extents.canvas);
    if (sizing.kind === "display" && !sizing.small.some((small) => sameExtent(small, own))) {
      return edges.shrink(port, format, fitToDisplay(own), sink);
    }
    const scale = operate("min", ...ratios(extents.canvas, own));
    const factor = sizing.kind === "canvas" ? (extents.values.settled(scale) ?? 0) : 1;
    if (factor < 1) return edges.shrink(port, format, scaled(own, scale), sink);
    if (factor > 1) return copy(scaled(own, scale));
    // A value within a poem is encoded there, as it is stored.
    return port.socket.whole && formatOf(port) !== format ? copy(own) : port;
  };
  sink.wires.set("value", encoded());
  return own.length === 0 ? extents.canvas : own;
}
