import { expect, test } from "vitest";
import { evaluate } from "#shared/plan/expression";
import { planGraph } from "#shared/plan/plan-graph";
import { launchesIn } from "#shared/protocol/plan-steps";
import { sourceOpener } from "../pipeline/sources";
import { library, type NodeSketch, render, sketch } from "../pipeline/testing/graphs";
import { ownEngine } from "./testing/lifetime";

type Nodes = Record<string, NodeSketch>;

const options = { frame: 0, pictureFormat: "srgb8", bake: false, openSource: sourceOpener(".") } as const;

const limitedEngine = () => ownEngine({ device: "cpu", environment: { QUIBBLE_LAUNCH_LIMIT: "2" } });

const orbits = (steps: number): Nodes => ({
  poem: ["@poem", "", { domain: 2, count: 300 }, { label: "Orbits" }],
  game: ["chaos_game", "poem", { steps, point: "<shuffle.result" }],
  shuffle: ["disk_shuffle", "game"],
  visits: ["count_visits", "game"],
  out: ["@output", "", { value: "<visits.visits" }, { label: "visits" }],
});

const fractal = (parent: string, inputs: object): Nodes => ({
  poem: ["@poem"],
  set: ["mandelbrot", parent, inputs],
  out: ["@output", "", { value: "<set.count" }, { label: "count" }],
});

test.each<[string, Nodes, number]>([
  ["a chaos game", orbits(1000), 1024],
  ["a count that each item works out", fractal("poem", { steps: "<poem.index" }), 1],
  [
    "a loop in a loop",
    {
      ...fractal("smooth", { steps: 500 }),
      smooth: ["supersample", "poem", { samples: 3, color: "<set.shade" }],
      out: ["@output", "", { value: "<smooth.result" }],
    },
    4500,
  ],
  [
    "a fold over a list",
    {
      list: ["@poem", "", { domain: 2, count: 777 }],
      item: ["add", "list", { a: "<list.index" }],
      once: ["@poem", "", { domain: 5 }],
      fold: ["fold_in_order", "once", { items: "<item.result", next: "<fold.item" }],
      out: ["@output", "", { value: "<fold.result" }],
    },
    777,
  ],
])("the plan knows the steps of %s", async (_, nodes, steps) => {
  const { tasks, parameters } = await planGraph(library, sketch(nodes), options);
  const launches = launchesIn(tasks.flatMap((task) => task.steps));
  expect(Math.max(...launches.map(({ loops }) => evaluate(loops?.steps ?? 1, parameters)))).toBe(steps);
});

test("a @repeats tag that names no input is refused on its node", async () => {
  const scribbles = { "own.qbl": "/** @repeats turns */ __verse own(float *x){ *x = 1; }" };
  const nodes: Nodes = { poem: ["@poem"], own: ["own", "poem"], out: ["@output", "", { value: "<own.x" }] };
  await expect(planGraph(library, sketch(nodes, { scribbles }), options)).rejects.toMatchObject({
    diagnostics: [{ node: "own", message: expect.stringContaining('names "turns"') }],
  });
});

test("a loop that would reset the device is refused by name, and one that fits is unchanged by its trial", async () => {
  const [limited, free] = await Promise.all([limitedEngine(), ownEngine({ device: "cpu" })]);
  await expect(render(limited, sketch(orbits(2e9)))).rejects.toThrow(
    /Each item of "Orbits" loops up to 2,000,000,024 times, but only about [\d,]+ fit into the 2 s/,
  );
  const [tried, plain] = await Promise.all(
    [limited, free].map((engine) => render(engine, sketch(orbits(20_000)))),
  );
  expect(tried.values.visits.reduce((sum, count) => sum + count)).toBe(300 * 20_000);
  expect(tried.values).toEqual(plain.values);
  expect((await limited.statistics()).objects).toEqual((await free.statistics()).objects);
});

test("a fractal is refused for the steps of its inside, and not for steps that no pixel takes", async () => {
  const engine = await limitedEngine();
  const size = { width: 64, height: 36 };
  await expect(render(engine, sketch(fractal("poem", { steps: 2e9 }), size))).rejects.toThrow(/loops up to/);
  const { values } = await render(engine, sketch(fractal("poem", { steps: 2e9, centre: [9, 9] }), size));
  expect(Math.max(...values.count)).toBeLessThan(10);
});
