import { expect, test } from "vitest";
import { HOST_NODES } from "#shared/library/host-nodes";
import { createSearch } from "./catalogue";

const search = createSearch(HOST_NODES);

test.each([
  ["photo", "Photo"],
  ["PHO", "Photo"],
  ["jpeg", "Photo"],
  ["spredsheet", "Table"],
  ["load a csv", "Table"],
  ["kernel", "Poem"],
  ["formula", "Formula"],
  ["mouse", "Pointer"],
])("%s finds %s first", (query, label) => {
  expect(search(query)[0]?.label).toBe(label);
});

test("nonsense finds nothing", () => {
  expect(search("qzxv")).toEqual([]);
});
