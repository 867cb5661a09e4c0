import { expect, test } from "vitest";
import { formula, onBothDevices, outputs, sampleNodes, samples } from "./testing/streams";

onBothDevices(({ run }) => {
  const grid = (width, height) => ["@poem", undefined, { domain: 3, width, height }];

  test("a chosen work-group size need not divide the domain", async () => {
    const { values, report } = await run({
      p: grid(13, 7),
      size: ["work_group_size", "p", { across: 5, down: 3 }],
      wait: ["group_barrier", "p"],
      fence: ["memory_fence", "p"],
      where: ["place_in_group", "p"],
      ...outputs({ place: "<where.place" }),
    });
    expect(report.profile[0].local).toEqual([5, 3]);
    expect(values.place).toEqual(
      Array.from({ length: 91 }, (_, index) => [(index % 13) % 5, Math.floor(index / 13) % 3]).flat(),
    );
  });

  test("a tile with a margin shares neighbours within each group, at the domain's ragged edges too", async () => {
    const [width, height] = [19, 17];
    const { values } = await run({
      ...sampleNodes({ count: 0 }),
      p: grid(width, height),
      q: grid(width, height),
      tile: ["fill_tile", "q", { margin: 1, value: "<cell.value" }],
      cell: ["gather_cell", "tile", { cells: "<data.x" }],
      where: ["place_in_group", "q"],
      parts: ["split_point", "q", { point: "<where.place" }],
      right: formula("q", "c + 1", { c: "<parts.x" }),
      up: formula("q", "r - 1", { r: "<parts.y" }),
      read: ["read_tile", "q", { tile: "<tile.tile", column: "<right.result", row: "<up.result" }],
      ...outputs({ neighbour: "<read.value" }),
    });
    const xs = samples({ count: width * height });
    expect(values.neighbour).toEqual(
      [...xs.keys()].map((index) => (index % width === width - 1 ? 0 : (xs[index + 1 - width] ?? 0))),
    );
  });

  test.each([
    [
      "an If",
      ["if_else", "p", { condition: "<data.x" }],
      "frame:yes",
      /If's "Condition" differs from item to item/,
    ],
    [
      "a Repeat",
      ["repeat", "p", { times: "<data.x" }],
      "frame",
      /Repeat's "Times" differs from item to item/,
    ],
    ["a While", ["repeat_while", "p"], "frame", /While runs item by item/],
  ])("a barrier in %s that varies by item is an error", async (_, frame, place, message) => {
    const nodes = {
      ...sampleNodes({ count: 5 }),
      frame,
      wait: ["group_barrier", place],
      ...outputs({ x: "<data.x" }),
    };
    await expect(run(nodes)).rejects.toMatchObject({
      diagnostics: [{ node: "wait", message: expect.stringMatching(message) }],
    });
  });

  test("a barrier in an If that all items take alike is fine", async () => {
    const nodes = {
      ...sampleNodes({ count: 5 }),
      frame: ["if_else", "p"],
      wait: ["group_barrier", "frame:yes"],
      ...outputs({ x: "<data.x" }),
    };
    expect((await run(nodes)).values.x).toEqual([...samples({ count: 5 })]);
  });
});
