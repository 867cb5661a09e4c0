import { CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { newDocument } from "#shared/graph/file/new-document";
import type { GraphDocument } from "#shared/graph/schema";
import { libraryFor, readLibrary } from "#shared/library/library";
import { checkCode } from "./check-code";
import { nodesDefinedBy, rewriteScribble } from "./code-edits";
import { scribbleCompletions } from "./completion";
import { copiedText, STARTING_TEXTS } from "./starting-texts";

const files = import.meta.glob<string>(["../../assets/scribbles/*/*.qbl", "!**/QB/**"], {
  query: "?raw",
  import: "default",
  eager: true,
});
const library = readLibrary(
  Object.entries(files).map(([path, text]) => ({ path, text, origin: "built-in" })),
);
const check = (text: string) => checkCode({ path: "mine.qbl", text }, { library, scribbles: {} });
const underlined = (text: string) =>
  check(text).map(({ location }) => text.slice(location!.start, location!.end));

test("the starting texts have no problems", () => {
  expect([...check(STARTING_TEXTS.verse("mine")), ...check(STARTING_TEXTS.stanza("mine"))]).toEqual([]);
});

test("a copy of any library node has no problems, and the same sockets", () => {
  const nodes = [...library.definitions.values()].filter(({ code, category }) => code && category);
  expect(nodes.length).toBeGreaterThan(100);
  for (const { code, type, label, inputs, outputs } of nodes) {
    const text = copiedText(code!, "mine", label);
    expect([type, check(text)]).toEqual([type, []]);
    expect(libraryFor(library, { scribbles: { "mine.qbl": text } }).definitions.get("mine")).toMatchObject({
      label: `${label} copy`,
      category: "My nodes",
      inputs,
      outputs,
    });
  }
});

test("faults are underlined where they were typed", () => {
  expect(underlined("/** A\n * b */\n__verse v(float *r){\n  *r = qb_sin(angel) + _item;\n}")).toEqual([
    "angel",
  ]);
  expect(underlined("__verse v(float *r){ @VCALL swril(); }")).toEqual(["swril"]);
  expect(underlined("__verse v(float *r){ *r = (1; }")).toEqual(["v"]);
  expect(check('@include "QB/output.qbl"\n__verse v(float *r){ *r = qb_point_2D(1, 2).x; }')).toEqual([]);
});

test("a vector parameter is told which type a wire carries", () => {
  expect(check("__verse v(float2 at, float *r){ *r = at.x; }")[0]?.hint).toContain("qb_point");
  expect(check("__verse v(float4 *r){ *r = 0; }")[0]?.hint).toContain("qb_color");
});

const HALF = "__verse half_of(float x, float *y | float k = 1;){ *y = x / 2; }";
const wired: GraphDocument = {
  ...newDocument(),
  scribbles: { "mine.qbl": HALF },
  nodes: {
    poem: { type: "@poem", x: 0, y: 0 },
    a: { type: "half_of", parent: "poem", x: 0, y: 0, values: { x: 3, k: 2 } },
    b: { type: "half_of", parent: "poem", x: 400, y: 0, wires: { x: { node: "a", socket: "y" } } },
  },
};
function rewritten(document: GraphDocument, text: string) {
  const result = rewriteScribble({ library, document }, "mine.qbl", text, nodesDefinedBy(HALF));
  return result.ok ? result.document : expect.unreachable(result.reason);
}

test("nodes, wires and values follow a renaming, even one made while the text was half typed", () => {
  const broken = rewritten(wired, "__verse halve(float inp");
  expect(broken.nodes).toEqual(wired.nodes);
  expect(rewritten(broken, "__verse halve(float *out, float input | float k = 1;){}").nodes).toMatchObject({
    a: { type: "halve", values: { input: 3, k: 2 } },
    b: { type: "halve", wires: { input: { node: "a", socket: "out" } } },
  });
});

test("the wire of a socket that is removed waits for it to come back", () => {
  expect(rewritten(wired, "__verse half_of(float *y){}").nodes.b?.wires).toEqual(wired.nodes.b?.wires);
});

function offered(doc: string) {
  const context = new CompletionContext(EditorState.create({ doc }), doc.length, false);
  return (scribbleCompletions(() => library)(context) as CompletionResult | null)?.options.map(
    ({ label }) => label,
  );
}

test("completion knows what is in scope, the library, OpenCL and fields", () => {
  const head =
    "__verse other(float far){}\n__verse v(qb_point at | float k = 1;){ { int gone; } float near = 1, next = 2; ";
  const names = offered(`${head}n`);
  expect(names).toEqual(expect.arrayContaining(["at", "k", "near", "next", "qb_sin", "smoothstep", "_item"]));
  expect(names?.filter((name) => name === "far" || name === "gone")).toEqual([]);
  expect(offered(`${head}at.`)).toEqual(["x", "y"]);
  expect(offered(`${head}@VCALL sw`)).toContain("swirl");
  expect(offered(`${head}// a n`)).toBeUndefined();
});
