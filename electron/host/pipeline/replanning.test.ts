import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scopeOf } from "#shared/graph/edits/edit";
import type { SourceInfo } from "#shared/graph/flat/flatten";
import type { GraphDocument, Value } from "#shared/graph/schema";
import { shapeOf } from "#shared/graph/shape";
import { socketValue } from "#shared/graph/socket-types";
import { type PlannedGraph, type PlanOptions, planGraph } from "#shared/plan/plan-graph";
import { Replanner } from "#shared/plan/replanner";
import { assetsDirectory } from "../paths";
import { library, sketch } from "./testing/graphs";

const OPTIONS: PlanOptions<SourceInfo> = {
  frame: 0,
  display: { width: 64, height: 48 },
  pictureFormat: "srgb8",
  bake: false,
  openSource: async ({ kind }) =>
    kind === "photo"
      ? { format: "srgb8", shape: [300, 200], warnings: [] }
      : { format: "number", shape: [9], warnings: [] },
};

function withValue(document: GraphDocument, id: string, key: string, value: Value): GraphDocument {
  const node = document.nodes[id]!;
  return {
    ...document,
    nodes: { ...document.nodes, [id]: { ...node, values: { ...node.values, [key]: value } } },
  };
}

const outcomeOf = (planning: Promise<PlannedGraph<SourceInfo>>) =>
  planning.then(
    ({ flat, checkLimits, scribbles, ...rest }) => ({
      ...rest,
      texts: [...scribbles.values()].map(({ text }) => text),
    }),
    (error) => error.diagnostics,
  );

const examples = join(assetsDirectory, "examples");
const names = readdirSync(examples).filter((name) => name.endsWith(".qgraph"));

test.each(names)("%s, planned again with every slider moved, is as if planned afresh", async (name) => {
  let document: GraphDocument = JSON.parse(readFileSync(join(examples, name), "utf8"));
  const scope = scopeOf({ library, document });
  const { plan } = new Replanner();
  const first = await plan(library, document, OPTIONS);
  for (const id of Object.keys(document.nodes)) {
    for (const socket of shapeOf(scope, id).inputs) {
      const value = socketValue(socket, document.nodes[id]!.values?.[socket.key]);
      if (socket.options || socket.implicit || typeof value === "string") continue;
      const moved = Array.isArray(value)
        ? value.map((part) => part * 0.9)
        : typeof value === "number"
          ? value + 1
          : !value;
      document = withValue(document, id, socket.key, moved);
    }
  }
  const later = {
    ...OPTIONS,
    frame: 7,
    display: { width: 30, height: 20 },
    pointer: { x: 1, y: 2, pressed: true },
  };
  const again = plan(library, document, later);
  expect(await outcomeOf(again)).toEqual(await outcomeOf(planGraph(library, document, later)));
  expect((await again).tasks).toBe(first.tasks);
});

const GRAPH = sketch({
  poem: ["@poem", "", { domain: 3, width: 4, height: 4 }],
  turn: ["turn", "poem"],
  pattern: ["quadrants", "poem", { point: "<turn.result" }],
  formula: ["@formula", "poem", { formula: "x" }],
  photo: ["@photo", "", { file: "a.png" }],
  viewer: ["@viewer", "", { picture: "<pattern.color" }],
  output: ["@output", "", { value: "<formula.result" }],
});

test.each<[string, string, string, Value]>([
  ["a menu", "poem", "domain", 2],
  ["a formula", "formula", "formula", "y * 2"],
  ["an input that read the pixel's position", "turn", "point", [1, 2]],
  ["a value past a float's range", "turn", "angle", 1e300],
  ["a size past the limit", "poem", "width", 2e9],
])("a change of %s is planned as if afresh", async (_, id, key, value) => {
  const { plan } = new Replanner();
  const before = await outcomeOf(plan(library, GRAPH, OPTIONS));
  const document = withValue(GRAPH, id, key, value);
  const after = await outcomeOf(plan(library, document, OPTIONS));
  expect(after).toEqual(await outcomeOf(planGraph(library, document, OPTIONS)));
  expect(after).not.toEqual(before);
});

test("a photo that has changed on disk is read again, whatever its size", async () => {
  const document = sketch({
    photo: ["@photo", "", { file: "a.png" }],
    viewer: ["@viewer", "", { picture: "<photo.picture" }],
  });
  const { plan } = new Replanner<SourceInfo & { key: string }>();
  for (const [key, width] of [
    ["first", 8],
    ["edited", 8],
    ["wider", 9],
  ] as const) {
    const source = { key, format: "srgb8", shape: [width, 8], warnings: [] };
    const { sources, fullSize } = await plan(library, document, {
      ...OPTIONS,
      openSource: async () => source,
    });
    expect([Object.values(sources), fullSize]).toEqual([[source], { width, height: 8 }]);
  }
});
