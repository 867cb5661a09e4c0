import type { GraphDocument, GraphNode, Nodes } from "#shared/graph/schema";

export const from = (node: string, socket: string) => ({ node, socket });

export const graph = (nodes: Nodes): GraphDocument => ({ format: 1, width: 800, height: 400, nodes });

const poem = (y = 0, values?: GraphNode["values"]): GraphNode => ({ type: "@poem", x: 0, y, values });

const output = (label: string, node: string, socket: string, y = 0): GraphNode => ({
  type: "@output",
  label,
  x: 760,
  y,
  wires: { value: from(node, socket) },
});

/** A red disc of radius 0.5 in the middle, then a test verse if one is named. */
export function spot(spotNode: Partial<GraphNode> = {}, more: Nodes = {}): GraphDocument {
  const picture = more.after ? from("after", "result") : from("spot", "color");
  return graph({
    poem: poem(),
    spot: { type: "test_spot", parent: "poem", x: 120, y: 90, ...spotNode },
    viewer: { type: "@viewer", x: 760, y: 60, wires: { picture } },
    ...more,
  });
}

export function spotThen(type: string, more?: Partial<GraphNode>): GraphDocument {
  return spot(
    {},
    { after: { type, parent: "poem", x: 380, y: 90, wires: { color: from("spot", "color") }, ...more } },
  );
}

export function spotWithControl(): GraphDocument {
  const sockets = [{ key: "value", label: "Value", type: "number" as const, min: 0.1, max: 1 }];
  const size = { type: "@control", label: "Size", x: -260, y: 100, sockets, values: { value: 0.5 } };
  return spot({ wires: { radius: from("size", "value") } }, { size });
}

/** The disc grows from nothing, over ten frames. */
export function growingSpot(): GraphDocument {
  const time = { type: "@time", x: -260, y: 100 };
  const timeline = { frameCount: 10, framesPerSecond: 10 };
  return { ...spot({ wires: { radius: from("time", "phase") } }, { time }), timeline };
}

export function spotAtPointer(): GraphDocument {
  return spot(
    { wires: { centre: from("pointer", "position") } },
    { pointer: { type: "@pointer", x: -260, y: 100 } },
  );
}

const adder = (parent: string, wires: GraphNode["wires"], b: number): GraphNode => ({
  type: "add",
  parent,
  x: 120,
  y: 120,
  wires,
  values: { b },
});

/** A simulation whose one number starts at 0 and grows by 1 in each frame. */
export function counter(): GraphDocument {
  return {
    ...graph({
      first: poem(0, { domain: 2, count: 1 }),
      zero: adder("first", undefined, 0),
      state: {
        type: "@feedback",
        x: 480,
        y: 0,
        wires: { start: from("zero", "result"), next: from("step", "result") },
      },
      each: poem(320, { domain: 1 }),
      step: adder("each", { a: from("state", "state") }, 1),
      count: output("Count", "state", "state"),
    }),
    timeline: { frameCount: 4, framesPerSecond: 60 },
  };
}

/** A list and a volume, in which each item is its own index plus a half. */
export function listAndVolume(): GraphDocument {
  return graph({
    list: poem(0, { domain: 2, count: 1000 }),
    inList: { ...adder("list", { a: from("list", "index") }, 0.5), label: "In list" },
    volume: poem(340, { domain: 4, width: 4, height: 2, depth: 5 }),
    inVolume: { ...adder("volume", { a: from("volume", "index") }, 0.5), label: "In volume" },
    items: output("Items", "inList", "result"),
  });
}
