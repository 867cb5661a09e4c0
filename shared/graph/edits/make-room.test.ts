import { expect, test } from "vitest";
import { boxOf } from "./layout";
import { chain, ref } from "./testing/editor";

test.each([
  ["within a poem", "invert.color", ["noise", "tint", "swirl", "invert", "viewer"]],
  ["on the way to the Viewer", "viewer.picture", ["noise", "tint", "invert", "swirl", "viewer"]],
])("a node spliced %s moves what follows to the right, and nothing up or down", (_, input, order) => {
  const editor = chain();
  const before = editor.scope;
  const { x, y } = boxOf(before, ref(input).node);
  editor.add("swirl", { at: { x: x - 110, y: y + 30 }, splice: ref(input) });
  const boxes = order.map((id) => boxOf(editor.scope, id));
  for (const [index, box] of boxes.slice(1).entries())
    expect(box.x).toBeGreaterThan(boxes[index].x + boxes[index].width);
  for (const id of order.filter((each) => each !== "swirl"))
    expect(boxOf(editor.scope, id).y).toBe(boxOf(before, id).y);
  expect(editor.overlapping).toEqual([]);
});

test("a poem that grows pushes its Viewer to the right", () => {
  const editor = chain();
  const [last, viewer] = ["invert", "viewer"].map((id) => boxOf(editor.scope, id));
  editor.add("halve", {
    at: { x: last.x + 216, y: last.y },
    place: { parent: editor.node("invert").parent },
  });
  expect(boxOf(editor.scope, "viewer").y).toBe(viewer.y);
  expect(editor.overlapping).toEqual([]);
});
