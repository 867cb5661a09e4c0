import { describe, expect, test } from "vitest";
import type { GraphDocument } from "#shared/graph/schema";
import { sum } from "#shared/profiling/statistics";
import { exportCode } from "../pipeline/export-code";
import { library, type NodeSketch, sketch, sketchNodes } from "../pipeline/testing/graphs";
import { readExample } from "../pipeline/testing/workloads";
import { suiteEngine } from "../testing/suite-engine";
import { analystOn } from "./testing/analyse";

const engine = suiteEngine();

const picture = (nodes: Record<string, NodeSketch>, shown: string, more?: Partial<GraphDocument>) =>
  sketch(
    { poem: ["@poem"], ...nodes, viewer: ["@viewer", undefined, { picture: `<${shown}` }] },
    { width: 32, height: 16, ...more },
  );

const game = (move: Record<string, unknown>, steps = 20) =>
  picture(
    {
      poem: ["@poem", undefined, { domain: 2, count: 300 }],
      game: ["chaos_game", "poem", { steps, point: "<move.result" }],
      move: ["multiply", "game", { a: "<game.position", b: 0.9, ...move }],
      shift: ["add", "game", { a: "<move.result", b: move.shift ?? 0 }],
      plot: ["plot", "game", { point: "<shift.result" }],
    },
    "plot.picture",
  );

async function causes(document: GraphDocument, frame = 0) {
  const { findings } = await analystOn(engine()).analyse("diagnose", document, { frame });
  return { findings, marks: findings.map(({ code, node }) => `${code} ${node}`) };
}

describe("why is it black?", () => {
  test("the first node to give NaN is marked, not those that pass it on", async () => {
    const { marks, findings } = await causes(
      picture(
        {
          before: ["@formula", "poem", { formula: "x" }],
          root: ["@formula", "poem", { formula: "sqrt(v)", v: "<before.result" }],
          after: ["add", "poem", { a: "<root.result" }],
        },
        "after.result",
      ),
    );
    expect(marks).toEqual(["not-a-number root"]);
    expect(findings[0]?.message).toMatch(/NaN.*50% of the time.*from -1.94 to 1.94/);
  });

  test("in a loop that feeds infinity back to every node, the one that made it is marked", async () => {
    const { marks, findings } = await causes(
      picture(
        {
          loop: ["repeat", "poem", { times: 6, value: 3, "value.next": "<last.result" }],
          first: ["subtract", "loop", { a: "<loop.value.current", b: 0 }],
          ratio: ["@formula", "loop", { formula: "v + 1 / (s - 2)", v: "<first.result", s: "<loop.step" }],
          last: ["add", "loop", { a: "<ratio.result" }],
        },
        "loop.value",
      ),
    );
    expect(marks).toEqual(["not-a-number ratio"]);
    expect(findings[0]?.tag).toBe("First infinity");
  });

  test("a fault inside the document's own group is marked there", async () => {
    const number = { key: "value", label: "Value", type: "number" } as const;
    const nodes = sketchNodes({
      bad: ["@formula", undefined, { formula: "log(x - 9)" }],
      out: ["@group-output", undefined, { value: "<bad.result" }],
    });
    const groups = { mine: { label: "Mine", inputs: [], outputs: [number], nodes } };
    expect((await causes(picture({ use: ["mine", "poem"] }, "use.value", { groups }))).marks).toEqual([
      "not-a-number use/bad",
    ]);
  });

  test("a simulation is followed to the frame in which it goes wrong", async () => {
    const { findings } = await causes(
      picture(
        {
          start: ["@formula", "poem", { formula: "2.5 + 0 * x" }],
          state: ["@feedback", undefined, { start: "<start.result", next: "<next.result" }],
          step: ["@poem"],
          next: ["@formula", "step", { formula: "v - 1 + 0 * sqrt(v)", v: "<state.state" }],
        },
        "next.result",
      ),
      10,
    );
    expect(findings).toMatchObject([{ node: "next", message: expect.stringContaining("begins in frame 3") }]);
  });

  test.each([
    ["points that all miss the view", game({ shift: 10 }), "misses-view plot"],
    ["a chaos game that diverges", game({ b: 30 }), "diverges game"],
    ["a chaos game of no steps", game({}, 0), "never-runs game"],
    [
      "zero alpha",
      picture(
        {
          checks: ["checks", "poem"],
          fade: ["opacity", "poem", { color: "<checks.value", opacity: 0 }],
          after: ["exposure", "poem", { color: "<fade.result" }],
        },
        "after.result",
      ),
      "transparent fade",
    ],
    [
      "a factor of zero in an earlier poem",
      picture(
        {
          checks: ["checks", "poem"],
          scale: ["multiply", "poem", { a: "<checks.value", b: 0 }],
          later: ["@poem"],
          after: ["exposure", "later", { color: "<scale.result" }],
        },
        "after.result",
      ),
      "uniform scale",
    ],
    [
      "values below zero",
      picture({ low: ["@formula", "poem", { formula: "x - 5" }] }, "low.result"),
      "uniform low",
    ],
    ["a viewer with no wire", sketch({ viewer: ["@viewer"] }), "unwired viewer"],
    ["a distortion with no picture", picture({ swirl: ["swirl", "poem"] }, "swirl.picture"), "unwired swirl"],
    [
      "a stanza that is handed nothing back",
      picture({ smooth: ["supersample", "poem"], checks: ["checks", "smooth"] }, "smooth.result"),
      "unwired smooth",
    ],
  ])("%s", async (_, document, mark) => {
    expect((await causes(document)).marks).toEqual([mark]);
  });

  test("a flame whose branches all enlarge diverges, though it restarts lost points", async () => {
    const document = readExample("flame-spiral");
    for (const { type, values } of Object.values(document.nodes)) {
      if (type === "@poem" && values?.count) values.count = 100;
      if (type === "affine") Object.assign(values ?? {}, { size: 50 });
      // The example's spherical variation would bring far points back.
      if (type === "variation") Object.assign(values ?? {}, { kind: 0 });
    }
    const { marks } = await causes({ ...document, width: 32, height: 18 });
    expect(marks).toEqual([expect.stringMatching(/^diverges /)]);
  });

  test.each(["first-picture", "mandelbrot-dive"])("nothing is found in %s", async (name) => {
    const size = { width: 64, height: 36 };
    expect(await analystOn(engine()).analyse("diagnose", readExample(name), { size })).toEqual({
      findings: [],
    });
  });
});

describe("probes", () => {
  const probe = (document: GraphDocument, node: string, socket: string) =>
    analystOn(engine()).analyse("probe", document, { probe: { node, socket } });

  test("a socket inside a stanza is seen at every step", async () => {
    const document = picture(
      {
        loop: ["repeat", "poem", { times: 32, "value.next": "<inner.result" }],
        inner: ["@formula", "loop", { formula: "if(s == 3, sqrt(-s), s - 10)", s: "<loop.step" }],
      },
      "loop.value",
    );
    const steps = await probe(document, "loop", "step");
    expect(steps).toMatchObject({ count: 32 * 512, nanCount: 0, sampled: false });
    expect(steps.parts).toEqual([{ name: "value", range: { min: 0, max: 31 }, bins: Array(32).fill(512) }]);
    const inner = await probe(document, "inner", "result");
    expect(inner).toMatchObject({
      nanCount: 512,
      infiniteCount: 0,
      parts: [{ range: { min: -10, max: 21 } }],
    });
    expect(sum(inner.parts[0]!.bins)).toBe(31 * 512);
  });

  test("what a poem lends, and a whole picture, have a range for each part", async () => {
    const document = game({});
    const { parts } = await probe(picture({}, "poem.position"), "poem", "position");
    expect(parts.map(({ name, range }) => [name, range?.min, range?.max])).toEqual([
      ["x", -1.9375, 1.9375],
      ["y", -0.9375, 0.9375],
    ]);
    const plotted = await probe(document, "plot", "picture");
    expect(plotted.count).toBe(512);
    expect(plotted.parts[3]?.range).toEqual({ min: 0, max: 1 });
  });

  test("a socket inside Passes is seen in every pass", async () => {
    const document = picture(
      {
        start: ["@formula", "poem", { formula: "0 * x" }],
        passes: ["@passes", undefined, { count: 5, value: "<start.result", "value.next": "<more.result" }],
        pass: ["@poem", "passes"],
        more: ["add", "pass", { a: "<passes.value.current", b: 1 }],
      },
      "passes.value",
    );
    expect(await probe(document, "more", "result")).toMatchObject({
      count: 5 * 512,
      parts: [{ range: { min: 1, max: 5 } }],
    });
  });

  test("an export holds no instrument after them", async () => {
    const document = game({});
    await probe(document, "move", "result");
    const { cl: opencl } = await exportCode({ document, library, directory: "." }, "graph");
    expect(opencl).toContain("atomic_max");
    expect(opencl).not.toMatch(/tally|qb_watch/);
  });
});

describe("on Oclgrind", () => {
  const checking = suiteEngine({ oclgrind: true });

  test("the instruments stay inside their buffers", async () => {
    const { analyse } = analystOn(checking());
    const document = picture(
      { color: ["make_color", "poem", { red: "<x.result" }], x: ["@formula", "poem"] },
      "color.color",
    );
    await analyse("diagnose", document);
    const { count } = await analyse("probe", document, { probe: { node: "color", socket: "color" } });
    expect(count).toBe(512);
    // A range is read before it is raised, as Plot reads a pixel, which Oclgrind counts as a race.
    expect(checking().oclgrindReport()).not.toMatch(/^(Invalid|Write-write|Uninit)/m);
  });
});
