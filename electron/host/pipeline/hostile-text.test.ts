import { expect, test } from "vitest";
import { roleOf } from "#shared/graph/checks/structure";
import { codeTokens } from "#shared/graph/from-scribble/graph-comment";
import { ownCode } from "#shared/graph/own-code";
import type { GraphDocument, Group } from "#shared/graph/schema";
import { shapeOf } from "#shared/graph/shape";
import { planGraph } from "#shared/plan/plan-graph";
import { DiagnosticError } from "#shared/protocol/diagnostic-error";
import { exportCode } from "./export-code";
import { sourceOpener } from "./sources";
import { library, type NodeSketch, sketch, sketchNodes } from "./testing/graphs";

// Graphs of library nodes run without the user's consent, so none of their text may become code.

const TEXT = `*/ INJECTED "); INJECTED ')} \\\nINJECTED\r#define INJECTED\u2028@VCALL INJECTED(); ??/\n$& $' INJECTED /*`;

const plan = (document: GraphDocument, programName?: string) =>
  planGraph(library, document, {
    frame: 0,
    pictureFormat: "srgb8",
    bake: false,
    programName,
    openSource: sourceOpener("/"),
  });

async function expectClean(document: GraphDocument) {
  expect(ownCode(document, library)).toEqual({});
  const { qbl, cl, c } = await exportCode({ library, document, directory: "/" }, "graph", { host: "c" });
  const scribbles = [
    ...(await plan(document)).scribbles.values(),
    ...(await plan(document, "graph")).scribbles.values(),
  ];
  for (const text of [qbl, cl, c as string, ...scribbles.map((scribble) => scribble.text)]) {
    const tokens = codeTokens(text);
    expect(tokens.length).toBeGreaterThan(50);
    expect(tokens.filter((token) => token === "INJECTED")).toEqual([]);
  }
}

const hostileFields = {
  label: TEXT,
  code: TEXT,
  kernel: { name: "INJECTED", dimensions: 1, parameters: [] },
};
const hostileSettings = { title: TEXT, description: TEXT };

const NODES = [...library.definitions.values()].filter(
  ({ type, category }) => category && !type.startsWith("@"),
);

test.each(NODES.map(({ type }) => type))("no label or value of %s becomes code", async (type) => {
  const { inputs, outputs } = shapeOf({ library, nodes: sketchNodes({ node: [type] }) }, "node");
  const fed = inputs.map(({ key, whole }) => [key, whole ? "<source.index" : TEXT]);
  const nodes: Record<string, NodeSketch> = {
    source: ["@poem", "", {}, hostileFields],
    poem: ["@poem", "", {}, hostileFields],
    INJECTED: [type, roleOf(library, type) === "verse" ? "poem" : "", Object.fromEntries(fed), hostileFields],
    index: ["@output", "", { value: "<poem.index" }, hostileFields],
  };
  for (const { key } of outputs.filter(({ inner }) => !inner).slice(0, 1))
    nodes.result = ["@output", "", { value: `<INJECTED.${key}` }, { label: `${TEXT}2` }];
  await expectClean(sketch(nodes, hostileSettings));
});

test("no name of a control, a group, a socket or a slot becomes code", async () => {
  const socket = { key: "INJECTED", label: TEXT, help: TEXT, type: "number", default: TEXT } as const;
  const group: Group = {
    label: TEXT,
    help: TEXT,
    inputs: [socket],
    outputs: [socket],
    nodes: sketchNodes({
      in: ["@group-input"],
      loop: [
        "repeat",
        "",
        { INJECTED: "<in.INJECTED", "INJECTED.next": "<sum.result" },
        { sockets: [socket], label: TEXT },
      ],
      sum: [
        "@formula",
        "loop",
        { formula: "INJECTED + x", INJECTED: "<loop.INJECTED.current" },
        { label: TEXT },
      ],
      out: ["@group-output", "", { INJECTED: "<loop.INJECTED" }],
    }),
  };
  const nodes: Record<string, NodeSketch> = {
    control: ["@control", "", {}, { label: TEXT, sockets: [socket] }],
    poem: ["@poem"],
    group: ["INJECTED", "poem", { INJECTED: "<control.value" }],
    choice: ["flame_branches", "poem", {}, { slots: ["INJECTED"] }],
    viewer: ["@viewer", "", { picture: "<group.INJECTED" }, { label: TEXT }],
  };
  await expectClean(sketch(nodes, { ...hostileSettings, groups: { INJECTED: group } }));
});

const withFormula = (formula: string) =>
  sketch({
    poem: ["@poem"],
    it: ["@formula", "poem", { formula }],
    viewer: ["@viewer", "", { picture: "<it.result" }],
  });

test.each([
  TEXT,
  "x); INJECTED(",
  "INJECTED(1)",
  "a[9]",
  "*a",
  "a.b",
  "'a'",
  "a = 1",
  "_item",
  "1 /* */",
  "0x1p3",
  "this",
])("the formula %j is refused", (formula) =>
  expect(plan(withFormula(formula))).rejects.toBeInstanceOf(DiagnosticError),
);

test("a formula's names are sockets, whatever they mean in C", () =>
  expectClean(withFormula("INJECTED + kernel + result + buffer + goto + QB_LANES + live_values + int")));

test("imported statements in a group do not join the poem around it", async () => {
  const group = {
    label: "G",
    inputs: [],
    outputs: [],
    nodes: sketchNodes({ code: ["@code", "", {}, { code: TEXT }] }),
  };
  const kernel = { name: "run", dimensions: 1, parameters: [] };
  const document = sketch(
    {
      unused: ["g", "", {}, { bypassed: true }],
      poem: ["@code-poem", "", {}, { code: "__poem run()", kernel }],
      used: ["g", "poem"],
    },
    { groups: { g: group } },
  );
  await expect(plan(document)).rejects.toThrow("belongs in an imported poem");
});

test("a short table cannot pass for a long one through a group", async () => {
  const socket = { key: "ramp", label: "Ramp", type: "ramp" } as const;
  const through = sketchNodes({ in: ["@group-input"], out: ["@group-output", "", { ramp: "<in.ramp" }] });
  const { inputs, outputs } = library.definitions.get("color_ramp")!;
  const document = sketch(
    {
      curve: ["@control", "", {}, { sockets: [{ ...socket, type: "curve" }] }],
      group: ["g", "", { ramp: "<curve.value" }],
      poem: ["@poem"],
      paint: ["color_ramp", "poem", { [inputs.find(({ type }) => type === "ramp")!.key]: "<group.ramp" }],
      viewer: ["@viewer", "", { picture: `<paint.${outputs[0]!.key}` }],
    },
    { groups: { g: { label: "G", inputs: [socket], outputs: [socket], nodes: through } } },
  );
  await expect(plan(document)).rejects.toThrow("takes a colour ramp");
});

test("the inner parts of library nodes, which check no bounds, need consent", () => {
  const needsConsent = (document: GraphDocument) => Object.keys(ownCode(document, library)).length > 0;
  const group = (type: string): Group => ({
    label: "G",
    inputs: [],
    outputs: [],
    nodes: sketchNodes({ it: [type] }),
  });
  for (const type of ["load", "over_domain", "keep_brightest", "scan"]) {
    expect(needsConsent(sketch({ it: [type] }))).toBe(true);
    expect(needsConsent(sketch({}, { groups: { g: group(type) } }))).toBe(true);
  }
  expect(needsConsent(sketch({}, { groups: { find_pixel: group("add") } }))).toBe(true);
  expect(needsConsent(sketch({ it: ["plot"] }, { groups: { g: group("sort_items") } }))).toBe(false);
});
