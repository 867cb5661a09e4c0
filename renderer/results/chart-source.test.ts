import { expect, test } from "vitest";
import { ref, sketch } from "#shared/graph/edits/testing/editor";
import { library } from "../../electron/host/pipeline/testing/graphs";
import { tablesBehind } from "./chart-source";

const { nodes } = sketch({
  table: { type: "@table" },
  doubled: { type: "multiply", wires: { a: "table.values" } },
  total: { type: "running_total", wires: { values: "doubled.result" } },
  sorted: { type: "sort_items", wires: { keys: "table.values" } },
  picked: { type: "gather", wires: { items: "table.values" } },
  mixed: { type: "add", wires: { a: "table.values", b: "sorted.keys" } },
});

test.each([
  ["table", ["table"]],
  ["total", ["table"]],
  ["sorted", []],
  ["picked", []],
  ["mixed", []],
])("the rows' names follow a list to %s only if its items keep their places", (id, tables) => {
  expect(tablesBehind(library, nodes, ref(`${id}.result`))).toEqual(tables);
});
