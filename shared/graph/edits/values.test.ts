import { expect, test } from "vitest";
import { duplicateNodes } from "./clipboard";
import { demoteControl, listControls, promoteToControl, updateControl } from "./controls";
import { moveKeyframe, moveKeyframesAt, setEasing, toggleKeyframe } from "./keyframes";
import { moveNodes } from "./move";
import { renameNode, setBypassed, setCollapsed } from "./properties";
import { sameResults } from "./same-results";
import { updateSettings } from "./settings";
import { chain, ref } from "./testing/editor";
import { resetValue, setValue } from "./values";
import { varyDocument } from "./variations";

const scale = ref("noise.scale");

test("a new node gets a fresh seed, and a copy keeps its original's", () => {
  const editor = chain();
  const ids = ["noise", editor.add("noise"), ...editor.apply(duplicateNodes, ["noise"])];
  expect(ids.map((id) => editor.node(id).values?.seed)).toEqual([1, 2, 1]);
});

test("a value that its socket cannot hold is refused", () => {
  const editor = chain();
  expect(editor.refusal(setValue, scale, "4")).toContain("takes a number");
  expect(editor.refusal(setValue, scale, Number.NaN)).toBeDefined();
  expect(editor.refusal(setValue, scale, 1e39)).toContain("that large");
  expect(editor.refusal(setValue, ref("noise.style"), 2)).toContain("no choice");
  expect(editor.refusal(updateSettings, { width: 0.5 })).toContain("whole number");
});

test("an edit that changes nothing gives the same document", () => {
  const editor = chain();
  editor.apply(setValue, ref("noise.point"), [1, 2]);
  const before = editor.document;
  editor.apply(setValue, ref("noise.point"), [1, 2]);
  editor.apply(resetValue, scale);
  editor.apply(setBypassed, ["tint"], false);
  expect(editor.document).toBe(before);
});

test("a keyframed value is set at the frame, and the last keyframe leaves its value", () => {
  const editor = chain();
  editor.apply(toggleKeyframe, scale, 10);
  editor.apply(setValue, scale, 9, 20);
  editor.apply(setEasing, scale, 20, "hold");
  editor.apply(moveKeyframe, scale, 20, 5);
  expect(editor.node("noise").keyframes?.scale).toEqual([
    { frame: 5, value: 9, easing: "hold" },
    { frame: 10, value: 4, easing: "smooth" },
  ]);
  expect(editor.refusal(moveKeyframe, scale, 5, 10)).toContain("already a keyframe");
  expect(editor.refusal(toggleKeyframe, ref("noise.style"), 0)).toContain("cannot change over time");
  editor.apply(toggleKeyframe, scale, 10);
  editor.apply(toggleKeyframe, scale, 5);
  expect(editor.node("noise")).toMatchObject({ values: { scale: 9 } });
  expect(editor.node("noise").keyframes).toBeUndefined();
});

test("the keyframes of one frame move together, or not at all", () => {
  const editor = chain();
  const frames = () =>
    Object.values(editor.node("noise").keyframes).map((track) => track.map(({ frame }) => frame));
  for (const frame of [10, 20]) editor.apply(toggleKeyframe, scale, frame);
  for (const frame of [10, 30]) editor.apply(toggleKeyframe, ref("noise.point"), frame);
  expect(editor.refusal(moveKeyframesAt, 10, 30)).toContain("already a keyframe");
  editor.apply(moveKeyframesAt, 10, 25);
  expect(frames()).toEqual([
    [20, 25],
    [25, 30],
  ]);
});

test("a control takes over a value with its range and keyframes, and gives them back", () => {
  const editor = chain();
  editor.apply(setValue, scale, 7);
  editor.apply(toggleKeyframe, scale, 3);
  const before = editor.node("noise");
  const [control] = editor.apply(promoteToControl, scale);
  editor.apply(promoteToControl, ref(`${editor.add("noise")}.scale`));
  editor.apply(promoteToControl, ref("noise-2.style"));
  expect(listControls(editor.document)).toMatchObject([
    { name: "Scale", socket: { min: 0.5, max: 20, logarithmic: true }, node: { values: { value: 7 } } },
    { name: "Noise scale" },
    { name: "Style", socket: { options: ["Soft", "Hard"] } },
  ]);
  expect(editor.overlapping).toEqual([]);
  expect(editor.refusal(updateControl, control!, { min: 30 })).toContain("low end");
  editor.apply(renameNode, control!, "style");
  expect(editor.node(control!).label).toBe("style 2");
  editor.apply(demoteControl, control!);
  expect(editor.node("noise")).toEqual(before);
});

test("variations follow their seed, and stay on the slider", () => {
  const editor = chain();
  const [control] = editor.apply(promoteToControl, scale);
  const vary = (seed: number, amount = 1) => varyDocument(editor.library, editor.document, amount, seed);
  const scales = Array.from({ length: 40 }, (_, seed) => vary(seed).nodes[control!]!.values!.value as number);
  expect(new Set(scales).size).toBeGreaterThan(25);
  expect(scales.filter((value) => value < 0.5 || value > 20)).toEqual([]);
  expect(vary(1)).toEqual(vary(1));
  expect(vary(1).nodes.noise!.values!.seed).not.toBe(1);
  expect(vary(1).nodes.tint).toBe(editor.node("tint"));
  expect(vary(1, 0)).toBe(editor.document);
});

test("places, folds, notes and the title change no result", () => {
  const editor = chain();
  const before = editor.document;
  editor.apply(moveNodes, ["tint"], { x: 5, y: 5 });
  editor.apply(setCollapsed, ["noise"], true);
  editor.apply(updateSettings, { title: "Clouds" });
  editor.add("@note");
  expect(sameResults(before, editor.document)).toBe(true);
  editor.apply(setValue, scale, 2);
  expect(sameResults(before, editor.document)).toBe(false);
});
