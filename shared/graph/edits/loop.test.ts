import { expect, test } from "vitest";
import { library } from "../../../electron/host/pipeline/testing/graphs";
import { newDocument } from "../file/new-document";
import { addNode } from "./add";
import { scopeOf } from "./edit";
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
