import { expect, test } from "vitest";
import { addNode } from "#shared/graph/edits/add";
import { scopeOf } from "#shared/graph/edits/edit";
import { ref, sketch } from "#shared/graph/edits/testing/editor";
import { library } from "../../electron/host/pipeline/testing/graphs";
import { chainAfter } from "./chain";

const document = sketch({
  photo: { type: "@photo" },
  viewer: { type: "@viewer", wires: { picture: "photo.picture" } },
  table: { type: "@table" },
  poem: { type: "@poem" },
  clouds: { type: "clouds", parent: "poem" },
});
const target = { library, document };
const after = (source, type) => chainAfter(scopeOf(target), ref(source), library.definitions.get(type));

test.each([
  ["photo.picture", "ripple", "splice"],
  ["photo.picture", "blur", "splice"],
  ["photo.picture", "split_color", "connect"],
  ["photo.picture", "clouds", undefined],
  ["photo.picture", "solid_color", undefined],
  ["clouds.value", "palette", "connect"],
  ["clouds.value", "circle", undefined],
  ["table.values", "reduce", "connect"],
  ["table.values", "@chart", "connect"],
])("after %s, %s is wired by %s", (source, type, how) => {
  expect(Object.keys(after(source, type) ?? {})[0]).toBe(how);
});

test("no node is refused for being wired in by itself", () => {
  for (const source of ["photo.picture", "table.values", "clouds.value"]) {
    for (const { type, category } of library.definitions.values()) {
      const chain = category && after(source, type);
      if (chain) expect(addNode(target, type, chain), `${source} ${type}`).toMatchObject({ ok: true });
    }
  }
});
