import { expect, test } from "vitest";
import { library } from "../../../electron/host/pipeline/testing/graphs";
import { newDocument } from "../file/new-document";
import { valueAt } from "../keyframes";
import { inputOf } from "../shape";
import { addNode } from "./add";
import { promoteToControl } from "./controls";
import { scopeOf } from "./edit";
import { clearKeyframes } from "./keyframes";
import { loopInput, motionsOf } from "./loop";
import { ref } from "./testing/editor";

function made(result) {
  expect(result).toMatchObject({ ok: true });
  return { library, document: result.document };
}

const ripple = (values = {}) => made(addNode({ library, document: newDocument() }, "ripple", { values }));

test.each([
  ["shift", 0, "cycle", { shape: 2, low: 0, high: 1 }],
  ["height", 0.04, "swing", { shape: 0, low: 0.04, high: 0.115 }],
  ["height", 0.3, "swing", { shape: 0, low: 0.3, high: 0.225 }],
  ["spacing", 0.4, "swing", { shape: 0, low: 0.4, high: 0.8 }],
])("%s at %d, set to %s, starts where it stood", (key, value, motion, wave) => {
  const { nodes } = made(loopInput(ripple({ [key]: value }), ref(`ripple.${key}`), motion)).document;
  expect(nodes.ripple.wires[key]).toEqual(ref("wave.result"));
  expect(nodes.wave).toMatchObject({
    parent: nodes.ripple.parent,
    values: wave,
    wires: { value: ref("time.phase") },
  });
});

test("loops share one Time node, and a wired number or a menu has none", () => {
  const once = made(loopInput(ripple(), ref("ripple.shift"), "cycle"));
  const { nodes } = made(loopInput(once, ref("ripple.height"), "swing")).document;
  expect(Object.values(nodes).filter(({ type }) => type === "@time")).toHaveLength(1);
  expect(motionsOf(scopeOf(once), ref("ripple.shift"))).toEqual([]);
  expect(loopInput(once, ref("ripple.shape"), "swing").ok).toBe(false);
});

test.each([
  ["swing", [0.04, 0.0775, 0.115, 0.0775, 0.04]],
  ["cycle", [0, 0.075, 0.15, 0.225, 0.3]],
])("a control that is set to %s goes round once on the time bar, and can be held still", (motion, values) => {
  const still = made(promoteToControl(ripple({ height: 0.04 }), ref("ripple.height")));
  const control = still.document.nodes.ripple.wires.height;
  const moving = made(loopInput(still, control, motion));
  const input = inputOf(scopeOf(moving), control);
  expect(
    [0, 30, 60, 90, 120].map((frame) => valueAt(moving.document.nodes[control.node], input, frame)),
  ).toEqual(values.map((value) => expect.closeTo(value, 6)));
  expect(made(clearKeyframes(moving, control)).document).toEqual(still.document);
});

test("every number that offers a loop in any library node takes it", () => {
  for (const { type, category, inputs } of library.definitions.values()) {
    if (!category) continue;
    const target = made(addNode({ library, document: newDocument() }, type));
    const node = Object.keys(target.document.nodes).find((id) => target.document.nodes[id].type === type);
    for (const { key: socket } of inputs) {
      const [motion] = motionsOf(scopeOf(target), { node, socket });
      if (motion)
        expect(loopInput(target, { node, socket }, motion), `${type}.${socket}`).toMatchObject({ ok: true });
    }
  }
});
