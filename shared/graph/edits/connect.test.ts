import { describe, expect, test } from "vitest";
import { domainKind, outputOf } from "../shape";
import { acceptsWire, bestSocket, canSplice, connectionCheck } from "./can-connect";
import { connect, disconnect, moveWire, spliceNode } from "./connect";
import { effectOrder, reorderEffect } from "./effects";
import { fusePoems, splitHere } from "./poems";
import { chain, Editor, ref, sketch } from "./testing/editor";
import { setValue } from "./values";

const from = (text: string) => ({ ...ref(text), side: "output" as const });

describe("poems", () => {
  test("a lone verse gets an automatic poem, and chained verses become one", () => {
    const editor = chain();
    expect(editor.poems).toEqual([["noise", "tint", "invert"]]);
    expect(domainKind(editor.node("poem"))).toBe("input");
    expect(editor.overlapping).toEqual([]);
  });

  test("a verse that needs neighbours stays in a poem of its own", () => {
    const editor = chain();
    editor.add("sharpen", { connect: from("tint.color") });
    expect(editor.poems).toEqual([["noise", "tint", "invert"], ["sharpen"]]);
  });

  test("a wire into a whole input splits the poem, and patterns go with what they feed", () => {
    const editor = chain();
    const place = { parent: "poem" };
    for (const type of ["sharpen", "add", "noise"]) editor.add(type, { place });
    editor.wire("sharpen.result", "add.a");
    editor.wire("noise-2.value", "add.b");
    editor.wire("poem.uv", "noise-2.point");
    editor.wire("invert.result", "sharpen.picture");
    expect(editor.poems).toEqual([
      ["noise", "tint", "invert"],
      ["sharpen", "add", "noise-2"],
    ]);
    expect(editor.source("noise-2.point")).toBe(`${editor.node("add").parent}.uv`);
    expect(editor.notices).toEqual([expect.stringContaining("split")]);
    expect(editor.overlapping).toEqual([]);
  });

  test("a blur spliced into a poem splits it around the blur", () => {
    const editor = chain();
    editor.add("blur", { splice: ref("invert.color") });
    expect(editor.poems).toEqual([["noise", "tint"], ["invert"]]);
    expect(editor.source("invert.color")).toBe("blur.result");
    expect(editor.overlapping).toEqual([]);
  });

  test("a spliced verse that needs neighbours joins the later half", () => {
    const editor = chain();
    editor.add("sharpen", { splice: ref("invert.color") });
    expect(editor.poems).toEqual([
      ["noise", "tint"],
      ["invert", "sharpen"],
    ]);
  });

  test("a verse that reads a photo is not pulled into a poem of another size", () => {
    const editor = new Editor(
      sketch({
        once: { type: "@poem", values: { domain: 5 } },
        halve: { type: "halve", parent: "once" },
        photo: { type: "@photo" },
      }),
    );
    editor.add("add", { connect: from("photo.picture") });
    editor.wire("halve.result", "add.b");
    expect(editor.poems).toEqual([["halve"], ["add"]]);
  });

  test("plots in a row share a poem, and wires decide their order", () => {
    const editor = new Editor();
    editor.add("plot");
    for (const _ of [2, 3]) editor.add("plot", { place: { parent: "poem" } });
    editor.wire("plot-2.canvas", "plot.canvas");
    const order = () => [...effectOrder(editor.scope).keys()];
    expect(editor.poems).toHaveLength(1);
    expect(order()).toEqual(["plot-2", "plot", "plot-3"]);
    editor.apply(reorderEffect, "plot-3", 0);
    expect(order()).toEqual(["plot-3", "plot-2", "plot"]);
    expect(editor.refusal(reorderEffect, "plot", 0)).toContain("Wires decide");
    editor.wire("plot.canvas", `${editor.add("invert", { place: { parent: "poem" } })}.color`);
    expect(editor.poems.at(-1)).toEqual(["invert"]);
  });

  test("a plot whose picture goes to two others shares a buffer with neither", () => {
    const editor = new Editor();
    editor.add("plot");
    for (const _ of [2, 3]) editor.add("plot", { place: { parent: "poem" } });
    editor.wire("plot.canvas", "plot-2.canvas");
    editor.wire("plot.canvas", "plot-3.canvas");
    expect(editor.poems[0]).toEqual(["plot"]);
    expect(editor.source("plot-2.canvas")).toBe("plot.canvas");
    expect(editor.source("plot-3.canvas")).toBe("plot.canvas");
  });

  test("Split here and Fuse undo each other", () => {
    const editor = chain();
    expect(editor.refusal(splitHere, "noise")).toContain("Nothing comes before Noise");
    editor.apply(splitHere, "tint");
    expect(editor.poems).toEqual([["noise"], ["tint", "invert"]]);
    expect(editor.overlapping).toEqual([]);
    editor.apply(fusePoems, ["invert"]);
    expect(editor.poems).toEqual([["noise", "tint", "invert"]]);
  });

  test("poems with a blur between them cannot be fused", () => {
    const editor = chain();
    editor.add("blur", { splice: ref("invert.color") });
    expect(editor.refusal(fusePoems, ["tint", "invert"])).toContain("has to run between them");
  });
});

describe("refusals", () => {
  const editor = new Editor(
    sketch({
      poem: { type: "@poem" },
      list: { type: "@poem", values: { domain: 2 } },
      noise: { type: "noise", parent: "poem" },
      tint: { type: "tint", parent: "poem", wires: { amount: "noise.value" } },
      halve: { type: "halve", parent: "poem", wires: { x: "noise.value" } },
      repeat: { type: "repeat", parent: "poem" },
      inner: { type: "tint", parent: "repeat" },
      sharpen: { type: "sharpen", parent: "repeat" },
      choose: { type: "choose", parent: "poem" },
      a: { type: "halve", parent: "choose", slot: "a" },
      b: { type: "halve", parent: "choose", slot: "b" },
      passes: { type: "@passes" },
      time: { type: "@time", parent: "passes" },
      control: { type: "@control" },
      viewer: { type: "@viewer" },
    }),
  );

  test.each([
    ["tint.color", "halve.x", `Halve's "X" takes a number, but Tint's "Color" gives a colour.`],
    ["halve.result", "noise.scale", "circle"],
    ["noise.value", "noise.scale", "wait for itself"],
    ["repeat.value", "inner.amount", "circle"],
    ["inner.color", "viewer.picture", "Hand it back"],
    ["repeat.step", "halve.x", "Hand it back"],
    ["a.result", "b.x", "only in its own slot"],
    ["a.result", "choose.b.value.next", "only in its own slot"],
    ["time.seconds", "halve.x", "only inside Passes"],
    ["inner.color", "sharpen.picture", "cannot happen inside Repeat"],
    ["noise.value", "list.count", "known before anything runs"],
    ["control.value", "noise.style", "menu"],
    ["control.value", "poem.domain", "takes no wire"],
  ])("%s to %s is refused, while dragging too", (output, input, reason) => {
    expect(editor.refusal(connect, ref(output), ref(input))).toContain(reason);
    expect(connectionCheck(editor.scope, from(output))(ref(input))).toContain(reason);
    expect(connectionCheck(editor.scope, { ...ref(input), side: "input" })(ref(output))).toContain(reason);
  });

  test.each([
    ["noise.value", "a.x"],
    ["repeat.step", "inner.amount"],
    ["a.result", "choose.a.value.next"],
    ["tint.color", "sharpen.picture"],
    ["poem.position", "viewer.picture"],
    ["control.value", "list.count"],
    ["inner.color", "repeat.value.next"],
  ])("%s to %s is allowed", (output, input) => {
    expect(connectionCheck(editor.scope, from(output))(ref(input))).toBeUndefined();
    new Editor(editor.document).wire(output, input);
  });

  test("a wire that would widen a type past what later nodes take is refused", () => {
    const editor = chain();
    editor.add("add", { connect: { ...ref("noise.scale"), side: "input" } });
    editor.add("@photo");
    expect(editor.refusal(connect, ref("photo.picture"), ref("add.a"))).toContain("takes a number");
  });

  test("a moved wire stays if its new socket refuses it", () => {
    const editor = chain();
    expect(editor.refusal(moveWire, ref("viewer.picture"), ref("noise.scale"))).toBeDefined();
    editor.apply(moveWire, ref("invert.color"), ref("viewer.picture"));
    expect([editor.source("invert.color"), editor.source("viewer.picture")]).toEqual([
      undefined,
      "tint.color",
    ]);
  });
});

test("feedback may close a circle", () => {
  const editor = chain();
  editor.add("@feedback", { connect: from("tint.color") });
  editor.add("add", { connect: from("feedback.state") });
  editor.wire("add.result", "feedback.next");
  expect(outputOf(editor.scope, ref("feedback.state"))?.type).toBe("color");
});

test("a picture goes through a distortion's picture sockets, whichever wire comes first", () => {
  const editor = new Editor();
  for (const type of ["@photo", "swirl", "@viewer", "@viewer"]) editor.add(type);
  editor.wire("swirl.moved", "viewer.picture");
  editor.wire("photo.picture", "swirl.point");
  editor.wire("swirl.moved", "viewer-2.picture");
  expect(editor.node("swirl").wires).toEqual({ picture: ref("photo.picture") });
  expect([editor.source("viewer.picture"), editor.source("viewer-2.picture")]).toEqual([
    "swirl.picture",
    "swirl.picture",
  ]);
});

test("a new verse wired from inside a stanza goes into it", () => {
  const editor = new Editor();
  editor.add("repeat");
  editor.add("halve", { at: { x: 2000, y: 0 }, connect: from("repeat.step") });
  expect(editor.node("halve").parent).toBe("repeat");
  expect(editor.poems).toEqual([["repeat"]]);
});

test("a dragged wire finds the socket and the nodes that suit it", () => {
  const editor = chain();
  editor.add("swirl");
  const { scope } = editor;
  expect(bestSocket(scope, from("tint.color"), "swirl")).toBe("picture");
  expect(bestSocket(scope, from("noise.value"), "swirl")).toBe("twist");
  const accepts = (type: string) =>
    acceptsWire(scope, from("tint.color"), scope.library.definitions.get(type)!);
  expect(["add", "blur", "@viewer", "halve", "@note", "@time"].filter(accepts)).toEqual([
    "add",
    "blur",
    "@viewer",
  ]);
  expect(canSplice(scope, "swirl", ref("viewer.picture"))).toBe(true);
  expect(canSplice(scope, "noise", ref("viewer.picture"))).toBe(false);
  editor.apply(spliceNode, "swirl", ref("viewer.picture"));
  expect([editor.source("swirl.picture"), editor.source("viewer.picture")]).toEqual([
    "invert.result",
    "swirl.picture",
  ]);
});

test("a formula keeps its wires through a typo, and reports those that a new one drops", () => {
  const editor = chain();
  editor.add("@formula", { values: { formula: "a * 2" }, connect: from("noise.value") });
  const typo = setValue(editor.target, ref("formula.formula"), "a *");
  expect(typo.ok && typo.document.nodes.formula?.wires).toEqual({ a: ref("noise.value") });
  editor.apply(setValue, ref("formula.formula"), "b * 2");
  expect(editor.node("formula").wires).toBeUndefined();
  expect(editor.notices).toEqual([expect.stringContaining("The wire from Noise to Formula was removed")]);
});

test("a chain of thousands is checked and edited without overflowing the stack", () => {
  const links = Array.from({ length: 5000 }, (_, index) => [
    `n${index}`,
    { type: "add", parent: "poem", y: 0, ...(index > 0 && { wires: { a: `n${index - 1}.result` } }) },
  ]);
  const editor = new Editor(sketch({ ...Object.fromEntries(links.reverse()), poem: { type: "@poem" } }));
  expect(editor.refusal(connect, ref("n4999.result"), ref("n0.a"))).toContain("circle");
  editor.apply(splitHere, "n2500");
  editor.apply(disconnect, [ref("n10.a")]);
  expect(editor.poems.map(({ length }) => length)).toEqual([2500, 2500]);
});
