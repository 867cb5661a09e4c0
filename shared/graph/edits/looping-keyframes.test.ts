import { expect, test } from "vitest";
import { library } from "../../../electron/host/pipeline/testing/graphs";
import { newDocument } from "../file/new-document";
import { addNode } from "./add";
import { groupNodes } from "./grouping";
import { updateSettings } from "./settings";
import { ref } from "./testing/editor";
import { setValue } from "./values";

function made(result) {
  expect(result).toMatchObject({ ok: true });
  return { library, document: result.document };
}

/** A Ripple whose height has keyframes, given as `frame:value`, on the usual time bar of 120 frames. */
function keyed(keyframes, easing = "smooth") {
  const target = made(addNode({ library, document: newDocument() }, "ripple"));
  const document = structuredClone(target.document);
  document.nodes.ripple.keyframes = {
    height: keyframes.split(" ").map((pair) => {
      const [frame, value] = pair.split(":").map(Number);
      return { frame, value, easing };
    }),
  };
  return { library, document };
}

const printed = ({ nodes }) =>
  nodes.ripple.keyframes.height.map(({ frame, value }) => `${frame}:${value}`).join(" ");
const lasting = (target, frameCount) =>
  updateSettings(target, { timeline: { frameCount, framesPerSecond: 30 } });

test.each([
  ["0:1 60:2 120:1", "smooth", 300, "0:1 150:2 300:1"],
  ["0:1 60:2 120:1", "smooth", 45, "0:1 23:2 45:1"],
  ["0:1 60:2 120:1", "smooth", 1, "0:1 0.5:2 1:1"],
  ["0:0 120:1", "linear", 48, "0:0 48:1"],
])("the loop %s (%s) at %d frames is %s", (before, easing, frameCount, after) => {
  const result = lasting(keyed(before, easing), frameCount);
  expect(printed(result.document)).toBe(after);
  expect(result.notices).toHaveLength(1);
});

test.each(["0:1 30:2 60:1", "0:0 120:1", "10:1 60:2 120:1", "0:1 60:2 240:1"])(
  "%s is no loop, and stays",
  (keyframes) => {
    const result = lasting(keyed(keyframes), 300);
    expect(printed(result.document)).toBe(keyframes);
    expect(result.notices).toEqual([]);
  },
);

test("a loop inside a group is stretched too, and another frame rate moves nothing", () => {
  const grouped = made(groupNodes(keyed("0:1 60:2 120:1"), ["ripple"]));
  const [group] = Object.values(lasting(grouped, 60).document.groups);
  expect(printed(group)).toBe("0:1 30:2 60:1");
  const faster = updateSettings(grouped, { timeline: { frameCount: 120, framesPerSecond: 60 } });
  expect(faster.document.groups).toBe(grouped.document.groups);
});

test.each([
  ["0:1 60:2 120:1", 0, "0:3 60:2 120:3"],
  ["0:1 60:2 120:1", 120, "0:3 60:2 120:3"],
  ["0:1 60:2 120:1", 60, "0:1 60:3 120:1"],
  ["0:1 30:2 60:1", 0, "0:3 30:2 60:1"],
])("%s, set to 3 at frame %d, is %s", (before, frame, after) => {
  expect(printed(made(setValue(keyed(before), ref("ripple.height"), 3, frame)).document)).toBe(after);
});
