import { operate } from "../../plan/expression";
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

/** An extent scaled down until it just covers the display. */
export function fitToDisplay([width = 1, height = 1]: Extent): Extent {
  const scale = operate(
    "min",
    1,
    operate("max", operate("/", DISPLAY[0], width), operate("/", DISPLAY[1], height)),
  );
  return [width, height].map((size) =>
    operate("max", 1, operate("floor", operate("+", operate("*", size, scale), 0.5))),
  );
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

/**
 * Has a result encoded, if it is a picture. `small` lists the extents known to fit the display; with it,
 * any other picture is scaled down on the device.
 */
export function encodePicture(
  result: Result,
  format: string,
  extents: Extents,
  edges: Edges,
  small?: readonly Extent[],
): void {
  const { sink } = result;
  const port = sink.wires.get("value");
  if (!port) return;
  const extent = extents.of(port);
  const isProbedPicture = result.name === VIEW_OUTPUT && port.socket.type === "color" && extent.length === 2;
  if (!result.isPicture && !isProbedPicture) return;
  if (extent.length !== 0 && extent.length !== 2) {
    const advice =
      extent.length === 1
        ? "a list. Draw it with Plot or a Chart"
        : "a volume. Click its socket to see slices";
    fail("not-a-picture", `${sink.label} shows pictures, but ${port.node.label} gives ${advice}.`, {
      node: sink.origin,
    });
  }
  sink.format = format;
  if (extent.length === 0) {
    const size = small ? fitToDisplay(extents.canvas) : extents.canvas;
    sink.wires.set("value", edges.copy(port, "color", format, size, undefined, sink));
  } else if (small && !small.some((fitting) => sameExtent(fitting, extent))) {
    sink.wires.set("value", edges.shrink(port, format, fitToDisplay(extent), sink));
  } else if (port.socket.whole) {
    const encoded =
      formatOf(port) === format ? port : edges.copy(port, "color", format, extent, undefined, sink);
    sink.wires.set("value", encoded);
  }
}
