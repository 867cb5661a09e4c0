import { expect, test } from "vitest";
import type { Nodes } from "#shared/graph/schema";
import { readLibrary } from "#shared/library/library";
import { centreOf, pointOn } from "./geometry";
import { hitTest } from "./hit-test";
import { buildScene, type Scene } from "./scene";

const library = readLibrary([]);
const sceneOf = (nodes: Nodes, before?: Scene) => buildScene({ library, nodes }, before);

const NODES = {
  poem: { type: "@poem", x: 0, y: 0 },
  first: { type: "@formula", parent: "poem", x: 130, y: 60 },
  second: {
    type: "@formula",
    parent: "poem",
    x: 450,
    y: 60,
    wires: { x: { node: "first", socket: "result" } },
  },
  viewer: { type: "@viewer", x: 800, y: 60, wires: { picture: { node: "second", socket: "result" } } },
} satisfies Nodes;

test("an edit leaves the views of other nodes and wires the same objects", () => {
  const before = sceneOf(NODES);
  const after = sceneOf({ ...NODES, viewer: { ...NODES.viewer, y: 90 } }, before);
  const renewed = <T>(now: ReadonlyMap<string, T>, old: ReadonlyMap<string, T>) =>
    [...now].filter(([id, view]) => view !== old.get(id)).map(([id]) => id);
  expect(renewed(after.nodes, before.nodes)).toEqual(["viewer"]);
  expect(renewed(after.wires, before.wires)).toEqual(["viewer/picture"]);
});

test.each<[string, Nodes]>([
  ["a wire goes", { viewer: { ...NODES.viewer, wires: {} } }],
  ["the domain changes", { poem: { ...NODES.poem, values: { domain: 2 } } }],
  ["the frame moves", { poem: { ...NODES.poem, x: 40 } }],
  ["the frame collapses", { poem: { ...NODES.poem, collapsed: true } }],
  ["a node is renamed", { first: { ...NODES.first, label: "Wave" } }],
])("when %s, reusing the last scene gives what a fresh one would", (_, change) => {
  const nodes = { ...NODES, ...change };
  const [reused, fresh] = [sceneOf(nodes, sceneOf(NODES)), sceneOf(nodes)];
  const drawn = ({ nodes: views }: Scene) =>
    [...views.values()].map(({ ports, box }) => [ports, centreOf(box)]);
  expect(drawn(reused)).toEqual(drawn(fresh));
  expect(reused.wires).toEqual(fresh.wires);
});

test("a wire from inside a collapsed frame starts at that frame", () => {
  const { wires } = sceneOf({ ...NODES, poem: { ...NODES.poem, collapsed: true } });
  expect([...wires.values()].map(({ start }) => start.node)).toEqual(["poem"]);
});

test("inside a frame a point finds the socket, the wire, or bare canvas", () => {
  const scene = sceneOf(NODES);
  const { curve } = scene.wires.get("second/x")!;
  const middle = pointOn(curve, 0.5);
  const kinds = [curve[0], middle, { ...middle, y: middle.y + 60 }].map(
    (point) => hitTest(scene, point, 1).kind,
  );
  expect(kinds).toEqual(["socket", "wire", "canvas"]);
});
