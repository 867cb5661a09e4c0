import { expect, test } from "vitest";
import { shapeOf } from "../shape";
import { addCarried, addSlot, removeCarried, removeSlot, updateCarried } from "./frame-sockets";
import { boxOf, placeAt } from "./layout";
import { moveNodes, reparentNodes, wrapInStanza } from "./move";
import { deleteAndReconnect, deleteNodes, removeBrokenWires } from "./remove";
import { chain, Editor, ref, sketch } from "./testing/editor";
import { tidyHere } from "./tidy-here";

const STILL = { x: 0, y: 0 };

test("a move changes only the nodes that move", () => {
  const editor = chain();
  const before = editor.document.nodes;
  editor.apply(moveNodes, ["poem", "tint"], { x: 10, y: 20 });
  expect(Object.keys(before).filter((id) => before[id] !== editor.node(id))).toEqual(["poem"]);
});

test("a verse dragged out gets a poem where it was dropped, and keeps its wires", () => {
  const editor = chain();
  const { x, y } = boxOf(editor.scope, "invert");
  editor.apply(reparentNodes, ["invert"], {}, { x: 0, y: 900 });
  expect(editor.poems).toEqual([["noise", "tint"], ["invert"]]);
  expect(boxOf(editor.scope, "invert")).toMatchObject({ x, y: y + 900 });
  expect(editor.source("invert.color")).toBe("tint.color");
  editor.apply(reparentNodes, ["invert"], { parent: "poem" }, { x: 0, y: -900 });
  expect(editor.poems).toEqual([["noise", "tint", "invert"]]);
});

test("a poem's only verse takes the poem along", () => {
  const editor = new Editor(
    sketch({ list: { type: "@poem", values: { domain: 2 } }, noise: { type: "noise", parent: "list" } }),
  );
  editor.apply(reparentNodes, ["noise"], {}, { x: 900, y: 0 });
  expect(Object.keys(editor.document.nodes)).toEqual(["list", "noise"]);
});

test("wires that cannot follow a verse into a stanza are reported", () => {
  const editor = chain();
  editor.add("repeat", { place: { parent: "poem" } });
  editor.add("guard", { place: { parent: "poem" } });
  editor.apply(reparentNodes, ["tint"], { parent: "guard" }, STILL);
  expect([editor.source("tint.amount"), editor.source("invert.color")]).toEqual(["noise.value", undefined]);
  expect(editor.notices).toEqual([expect.stringMatching(/from Tint to Invert was removed.*Hand it back/)]);
  expect(editor.refusal(reparentNodes, ["poem"], { parent: "repeat" }, STILL)).toContain("inside itself");
});

test("a host node dropped on a poem lands beside it", () => {
  const editor = chain();
  editor.add("@time", { at: boxOf(editor.scope, "tint") });
  expect(editor.node("time").parent).toBeUndefined();
  expect(editor.overlapping).toEqual([]);
});

test("wrapping a step in Repeat repeats it, and deleting the Repeat unwraps it", () => {
  const editor = chain();
  editor.apply(wrapInStanza, ["invert"], "repeat");
  const sources = (...inputs: string[]) => inputs.map((input) => editor.source(input));
  expect(sources("repeat.value", "invert.color", "repeat.value.next", "viewer.picture")).toEqual([
    "tint.color",
    "repeat.value.current",
    "invert.result",
    "repeat.value",
  ]);
  expect(editor.overlapping).toEqual([]);
  editor.apply(deleteAndReconnect, ["repeat"]);
  expect(sources("invert.color", "viewer.picture")).toEqual(["tint.color", "invert.result"]);
  expect(editor.poems).toEqual([["noise", "tint", "invert"]]);
});

test("wrapping a blur in Passes feeds it its own result", () => {
  const editor = chain();
  editor.add("blur", { splice: ref("viewer.picture") });
  editor.apply(wrapInStanza, ["blur"], "@passes");
  expect([editor.source("blur.picture"), editor.source("viewer.picture")]).toEqual([
    "passes.value.current",
    "passes.value",
  ]);
});

test("deleting closes the gap if asked, and takes an emptied automatic poem along", () => {
  const editor = chain();
  editor.apply(deleteAndReconnect, ["tint", "invert"]);
  expect(editor.source("viewer.picture")).toBe("noise.value");
  editor.apply(deleteNodes, ["noise"]);
  expect(editor.document.nodes).toEqual({
    viewer: { type: "@viewer", x: expect.any(Number), y: expect.any(Number) },
  });
});

test("wires to sockets that are gone outlive other edits, until they are cleared", () => {
  const editor = new Editor(
    sketch({ time: { type: "@time" }, viewer: { type: "@viewer", wires: { old: "time.frame" } } }),
  );
  editor.add("noise");
  expect(editor.source("viewer.old")).toBe("time.frame");
  editor.apply(removeBrokenWires);
  expect(editor.node("viewer").wires).toBeUndefined();
});

test("carried values can be added, retyped and removed", () => {
  const editor = chain();
  editor.apply(wrapInStanza, ["invert"], "repeat");
  editor.apply(addCarried, "repeat", "point");
  editor.apply(updateCarried, "repeat", "value_2", { label: "Place" });
  expect(shapeOf(editor.scope, "repeat").outputs.at(-1)).toMatchObject({ label: "Place", type: "point" });
  editor.apply(removeCarried, "repeat", "value");
  expect(editor.source("viewer.picture")).toBeUndefined();
  expect(editor.notices).not.toEqual([]);
});

test("slots stack, hold their nodes, and let them follow the pointer", () => {
  const editor = new Editor();
  editor.add("choose");
  editor.apply(addSlot, "choose");
  const held = ["c", "b", "a", "a"].map(
    (slot) => [editor.add("noise", { place: { parent: "choose", slot } }), slot] as const,
  );
  for (const [id, slot] of held) {
    const { x, y, height } = boxOf(editor.scope, id);
    for (const edge of [y, y + height])
      expect(placeAt(editor.scope, { x, y: edge })).toEqual({ parent: "choose", slot });
  }
  const { y } = boxOf(editor.scope, "noise");
  editor.apply(moveNodes, ["noise"], { x: 0, y: 30 });
  expect(boxOf(editor.scope, "noise").y).toBe(y + 30);
  editor.apply(removeSlot, "choose", "a");
  expect(editor.notices).toEqual(["The slot's 2 nodes were removed with it."]);
  expect(editor.node("choose").slots).toEqual(["b", "c"]);
});

test("tidy layout runs from left to right, with nothing overlapping", async () => {
  const editor = chain();
  editor.add("blur", { splice: ref("invert.color") });
  editor.apply(wrapInStanza, ["invert"], "repeat");
  editor.add("@note");
  const heaped = Object.entries(editor.document.nodes).map(([id, node]) => [id, { ...node, x: 0, y: 0 }]);
  editor.document = { ...editor.document, nodes: Object.fromEntries(heaped) };
  const result = await tidyHere(editor.target);
  editor.apply(() => result);
  const lefts = ["noise", "tint", "blur", "invert", "viewer"].map((id) => boxOf(editor.scope, id).x);
  expect(lefts).toEqual([...new Set(lefts)].sort((a, b) => a - b));
  expect(editor.overlapping).toEqual([]);
});

test("a wired verse dragged into a loop is repeated, and keeps the loop's other values", () => {
  const editor = chain();
  editor.add("repeat", { place: { parent: "poem" } });
  editor.apply(reparentNodes, ["invert"], { parent: "repeat" }, STILL);
  const sources = () =>
    ["repeat.value", "invert.color", "repeat.value.next", "viewer.picture"].map((input) =>
      editor.source(input),
    );
  const threaded = ["tint.color", "repeat.value.current", "invert.result", "repeat.value"];
  expect(sources()).toEqual(threaded);
  expect(editor.notices).toEqual([]);

  editor.add("halve", { place: { parent: "poem" } });
  editor.wire("halve.result", `${editor.add("@output")}.value`);
  editor.apply(reparentNodes, ["halve"], { parent: "repeat" }, STILL);
  expect(editor.source("output.value")).toBe("repeat.value_2");
  expect(sources()).toEqual(threaded);
});
