import { describe, expect, test } from "vitest";
import { readLibrary } from "../../library/library";
import { addNode } from "./add";
import { copyNodes, duplicateNodes, pasteNodes } from "./clipboard";
import { promoteToControl } from "./controls";
import { groupFiles } from "./group-file";
import { exposeSocket, removeGroup, removeGroupSocket, updateGroupSocket } from "./group-sockets";
import { groupNodes, ungroupNode } from "./grouping";
import { deleteNodes } from "./remove";
import { setScribble } from "./settings";
import { chain, Editor, ref, sketch } from "./testing/editor";
import { setValue } from "./values";

const glow = (factor: number) =>
  `float boost(float x){ return x * ${factor}; }\n__verse glow(float glow, float *result){ *result = boost(glow); }`;

describe("groups", () => {
  test("verses from one poem make a group that lies in it, and come back as they were", () => {
    const editor = chain();
    const [group] = editor.apply(groupNodes, ["tint", "invert", "viewer"], "Paint");
    expect(editor.poems).toEqual([["noise", group]]);
    expect(editor.document.groups?.["my-paint"]).toMatchObject({
      inputs: [{ key: "amount", type: "number" }],
      outputs: [{ key: "result", type: "color" }],
    });
    editor.apply(ungroupNode, group!);
    expect(editor.poems).toEqual([["noise", "tint", "invert"]]);
    expect(["tint.amount", "invert.color", "viewer.picture"].map((input) => editor.source(input))).toEqual([
      "noise.value",
      "tint.color",
      "invert.result",
    ]);
  });

  test("a selection that spans poems takes its part of each", () => {
    const editor = chain();
    editor.add("blur", { splice: ref("invert.color") });
    const [group] = editor.apply(groupNodes, ["tint", "blur", "invert"]);
    expect(editor.poems).toEqual([["noise"]]);
    expect(editor.node(group!).parent).toBeUndefined();
    expect(editor.document.groups?.["my-group"]?.outputs).toMatchObject([{ whole: true }]);
    editor.apply(ungroupNode, group!);
    expect(editor.poems.toSorted()).toEqual([["invert"], ["noise"], ["tint"]]);
    expect(editor.overlapping).toEqual([]);
  });

  test("a selection with a gap is refused", () => {
    expect(chain().refusal(groupNodes, ["noise", "invert"])).toBe(
      "Tint lies between the selected nodes. Select it too.",
    );
  });

  test("editing a library group copies it into the document, until the copy is removed", () => {
    const editor = chain();
    editor.add("blur", { splice: ref("viewer.picture") });
    editor.group = "blur";
    expect(editor.refusal(addNode, "blur")).toBe("Blur cannot contain itself.");
    editor.add("invert", { splice: ref("out.result") });
    expect(editor.poems).toEqual([["sharpen", "invert"]]);
    expect(editor.library.definitions.get("blur")?.group?.nodes.invert).toBeUndefined();
    editor.apply(removeGroup, "blur");
    expect(editor.document.groups).toBeUndefined();
  });

  test("a library group that comes into use is fitted to the document's version of another", () => {
    const editor = new Editor();
    editor.group = "blur";
    editor.apply(removeGroupSocket, "outputs", "result");
    editor.group = undefined;
    editor.add("soften");
    expect(editor.notices).toEqual([expect.stringContaining("The wire from Blur")]);
    expect(Object.keys(editor.document.groups!)).toEqual(["blur", "soften"]);
  });

  test("a group's uses follow changes to its sockets", () => {
    const editor = chain();
    editor.apply(setValue, ref("noise.scale"), 7);
    const [group] = editor.apply(groupNodes, ["noise"]);
    editor.group = "my-group";
    editor.apply(promoteToControl, ref("noise.scale"));
    editor.apply(exposeSocket, { ...ref("noise.point"), side: "input" });
    expect(editor.scope.group?.inputs).toMatchObject([{ default: 7, max: 20 }, { implicit: "position" }]);
    editor.apply(updateGroupSocket, "outputs", "value", { whole: true });
    editor.group = undefined;
    expect(editor.poems).toEqual([[group], ["tint", "invert"]]);

    const ungrouped = new Editor(editor.document);
    ungrouped.apply(ungroupNode, group!);
    expect(ungrouped.node("noise")).toMatchObject({ values: { scale: 7 } });
    expect(ungrouped.node("noise").values?.point).toBeUndefined();

    editor.group = "my-group";
    editor.apply(removeGroupSocket, "outputs", "value");
    expect(editor.document.nodes.tint?.wires).toBeUndefined();
    expect(editor.notices).toContainEqual(expect.stringContaining("to Tint was removed"));
    expect(editor.refusal(removeGroup, "my-group")).toContain("still in use");
    expect(editor.refusal(deleteNodes, ["inputs"])).toContain("keeps the nodes");
  });

  test("a group file needs nothing from the document but its scribbles", () => {
    const editor = new Editor();
    editor.apply(setScribble, "glow.qbl", glow(2));
    editor.apply(setScribble, "other.qbl", "__verse other(float *x){}");
    const inner = editor.apply(groupNodes, [editor.add("glow")], "Inner");
    editor.apply(groupNodes, inner, "Outer");
    const result = groupFiles(editor.target, "my-outer");
    const files = result.ok ? result.files : [];
    expect(files.map(({ name }) => name)).toEqual(["my-outer.qgroup", "glow.qbl"]);
    const { definitions } = readLibrary(
      files.map(({ name, text }) => ({ path: name, text, origin: "user" })),
    );
    const types = Object.values(definitions.get("my-outer")!.group!.nodes).map(({ type }) => type);
    expect(types.toSorted()).toEqual(["@group-input", "@group-output", "glow"]);
  });
});

describe("the clipboard", () => {
  test("pasted verses keep the wires among them, and get one poem", () => {
    const source = chain();
    const editor = new Editor();
    expect(editor.apply(pasteNodes, copyNodes(source.target, ["tint", "invert"]))).toEqual([
      "tint",
      "invert",
    ]);
    expect(editor.poems).toEqual([["tint", "invert"]]);
    expect([editor.source("tint.amount"), editor.source("invert.color")]).toEqual([undefined, "tint.color"]);
    expect(editor.notices).toEqual([]);
  });

  test("nodes from several poems keep them, and controls get names of their own", () => {
    const editor = chain();
    editor.add("blur", { splice: ref("invert.color") });
    const [control] = editor.apply(promoteToControl, ref("noise.scale"));
    editor.apply(pasteNodes, copyNodes(editor.target, [control!, "noise", "tint", "blur", "invert"]));
    expect(editor.poems.slice(2).toSorted()).toEqual([["invert-2"], ["noise-2", "tint-2"]]);
    expect(editor.node("control-2").label).toBe("Scale 2");
    expect(editor.overlapping).toEqual([]);
  });

  test("a duplicate is fed like its original", () => {
    const editor = chain();
    editor.apply(duplicateNodes, ["invert"]);
    expect(editor.node("invert-2")).toMatchObject({ parent: "poem", wires: { color: ref("tint.color") } });
  });

  test("groups and scribbles come along, and hide nothing that has their names", () => {
    const [source, editor] = [2, 3].map((factor) => {
      const made = new Editor();
      made.apply(setScribble, "glow.qbl", glow(factor));
      made.apply(groupNodes, [made.add("glow")]);
      return made;
    }) as [Editor, Editor];
    const before = editor.document;
    const [pasted] = editor.apply(pasteNodes, copyNodes(source.target, ["my-group"]));
    const { groups, scribbles } = editor.document;
    expect(groups?.["my-group"]).toBe(before.groups?.["my-group"]);
    expect(groups?.[editor.node(pasted!).type]?.nodes.glow?.type).toBe("glow_2");
    expect(scribbles).toEqual({
      "glow.qbl": glow(3),
      "glow-2.qbl":
        "float boost_2(float x){ return x * 2; }\n__verse glow_2(float glow, float *result){ *result = boost_2(glow); }",
    });
    source.apply(pasteNodes, copyNodes(source.target, ["my-group"]));
    expect(Object.keys({ ...source.document.groups, ...source.document.scribbles })).toEqual([
      "my-group",
      "glow.qbl",
    ]);
  });

  test("unknown nodes are pasted with their values and wires", () => {
    const source = new Editor(
      sketch({
        time: { type: "@time" },
        odd: { type: "constructor", values: { a: 1 }, wires: { b: "time.frame" } },
      }),
    );
    const result = pasteNodes(new Editor().target, copyNodes(source.target, ["time", "odd"]));
    expect(result.ok && Object.values(result.document.nodes)[1]).toMatchObject({
      values: { a: 1 },
      wires: { b: ref("time.frame") },
    });
  });

  test.each([
    ["Dear diary", "holds no nodes"],
    ['{"format": 2}', "Update the app"],
    ['{"format": 1, "width": 1, "height": 1, "nodes": {"__proto__": {}}}', "reserved name"],
  ])("%s is refused", (text, reason) => {
    expect(new Editor().refusal(pasteNodes, text)).toContain(reason);
  });
});
