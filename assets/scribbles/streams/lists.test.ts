import { expect, test } from "vitest";
import {
  expectClose,
  expectSame,
  formula,
  onBothDevices,
  outputs,
  sampleNodes,
  samples,
} from "./testing/streams";

function running(xs, combine, neutral, { exclusive = false, restarts = (_: number) => false } = {}) {
  let total = neutral;
  return Float64Array.from(xs, (x: number, index) => {
    const before = restarts(index) ? neutral : total;
    total = Number.isNaN(x) ? before : combine(before, x);
    return exclusive ? before : total;
  });
}
const add = (a, b) => a + b;

/** The indices in a stable order, with gaps last. */
const sortedOrder = (xs, sign = 1) =>
  Array.from(xs.keys()).sort(
    (a: number, b: number) => +Number.isNaN(xs[a]) - +Number.isNaN(xs[b]) || sign * (xs[a] - xs[b]) || 0,
  );

onBothDevices(({ run, lengths, isFast }) => {
  test.each(lengths)("running totals of %i items: inclusive, exclusive and segmented", async (count) => {
    const data = { count, gaps: 9 };
    const { values } = await run({
      ...sampleNodes(data),
      marks: formula("p", "x % 300 < 1", { x: "<data.x" }),
      highest: ["running_total", undefined, { values: "<data.x", how: 3 }],
      segments: ["running_total", undefined, { values: "<data.x", restart: "<mark.result", exclusive: 1 }],
      mark: formula("p", "if(marked, 1, 0)", { marked: "<marks.result" }),
      ...outputs({ highest: "<highest.totals", segments: "<segments.totals" }),
    });
    const xs = samples(data);
    expectSame(values.highest, running(xs, Math.max, -Infinity));
    expectSame(
      values.segments,
      running(xs, add, 0, { exclusive: true, restarts: (index) => xs[index] % 300 < 1 }),
    );
  });

  if (isFast)
    test("running totals of twenty million items: exact for whole numbers, six digits for others", async () => {
      const count = 20_000_003;
      const {
        outputs: [counts, sums],
      } = await run({
        ...sampleNodes({ count }),
        small: formula("p", "x % 64", { x: "<data.x" }),
        counts: ["running_count", undefined, { values: "<small.result" }],
        sums: ["running_total", undefined, { values: "<data.x" }],
        ...outputs({ counts: "<counts.totals", sums: "<sums.totals" }),
      });
      const xs = samples({ count });
      expectSame(
        new Int32Array(new Uint8Array(counts.bytes).buffer),
        running(
          xs.map((x) => x % 64),
          add,
          0,
        ),
      );
      const [actual, expected] = [new Float32Array(new Uint8Array(sums.bytes).buffer), running(xs, add, 0)];
      for (let index = count - 1; index > 0; index -= 99_991) expectClose(actual[index], expected[index]);
    });

  test.each(lengths)("filtering %i items, and a later poem over those kept", async (count) => {
    const { values } = await run({
      ...sampleNodes({ count }),
      keep: formula("p", "x < 300", { x: "<data.x" }),
      kept: ["filter_items", undefined, { values: "<data.x", keep: "<keep.result" }],
      later: ["@poem", undefined, { domain: 1 }],
      doubled: formula("later", "2 * v", { v: "<kept.values" }),
      ...outputs({ doubled: "<doubled.result", index: "<kept.index" }),
    });
    const xs = samples({ count });
    const kept = [...xs.keys()].filter((index) => xs[index] < 300);
    expectSame(values.index, kept);
    expectSame(
      values.doubled,
      kept.map((index) => 2 * xs[index]),
    );
  });

  const expansion = (count, copies) => ({
    ...sampleNodes({ count }),
    copies: formula("p", copies, { x: "<data.x" }),
    more: ["expand_items", undefined, { values: "<data.x", counts: "<copies.result" }],
    ...outputs({ values: "<more.values", copy: "<more.copy" }),
  });

  test.each(isFast ? lengths : [301])("each of %i items emits any number of others", async (count) => {
    const { values } = await run(expansion(count, "x % 5 - 1"));
    const copies = [...samples({ count })].flatMap((x) =>
      Array.from({ length: (x % 5) - 1 }, (_, copy) => ({ x, copy })),
    );
    expectSame(
      values.values,
      copies.map(({ x }) => x),
    );
    expectSame(
      values.copy,
      copies.map(({ copy }) => copy),
    );
  });

  if (isFast)
    test("an expansion too long to hold says so", async () => {
      const { values, warnings } = await run(expansion(5, "1000000000 + 0 * x"));
      expect(values.values).toEqual([]);
      expect(warnings).toMatchObject([{ message: expect.stringContaining("5000000000 items") }]);
    });

  test.each(isFast ? [...lengths, 1_000_003] : [4099])(
    "a stable sort of %i items with ties, negatives and gaps",
    async (count) => {
      const data = { count, scale: 1 / 8, offset: -60, gaps: 17 };
      const falling = count % 2;
      const { values } = await run({
        ...sampleNodes(data),
        sorted: ["sort_items", undefined, { keys: "<data.x", values: "<p.index", falling }],
        ...outputs({ keys: "<sorted.keys", values: "<sorted.values" }),
      });
      const xs = samples(data);
      const order = sortedOrder(xs, falling ? -1 : 1);
      expectSame(values.values, order);
      expectSame(
        values.keys,
        order.map((index) => xs[index]),
      );
    },
  );

  test.each(["keys", "index"])("a sort gives its %s alone", async (socket) => {
    const data = { count: 4099, scale: 1 / 8, offset: -60, gaps: 17 };
    const { values } = await run({
      ...sampleNodes(data),
      sorted: ["sort_items", undefined, { keys: "<data.x" }],
      ...outputs({ only: `<sorted.${socket}` }),
    });
    const xs = samples(data);
    expectSame(
      values.only,
      sortedOrder(xs).map((index) => (socket === "keys" ? xs[index] : index)),
    );
  });

  if (isFast)
    test("twenty million keys that differ in every byte come out sorted, and none is lost", async () => {
      const nodes = {
        p: ["@poem", undefined, { domain: 2, count: 20_000_003 }],
        data: ["random_number", "p"],
        sorted: ["sort_items", undefined, { keys: "<data.value" }],
        ...outputs({ before: "<data.value", after: "<sorted.keys" }),
      };
      const [before, after] = (await run(nodes)).outputs.map(
        ({ bytes }) => new Float32Array(new Uint8Array(bytes).buffer),
      );
      expectSame(after, before.sort());
    });

  test.each([
    [0, 0],
    [0, 5],
    [7, 0],
    [257, 101],
  ])("merging sorted lists of %i and %i", async (countA, countB) => {
    const { values } = await run({
      p: ["@poem", undefined, { domain: 2, count: countA }],
      q: ["@poem", undefined, { domain: 2, count: countB }],
      a: formula("p", "floor(i / 4)", { i: "<p.index" }),
      b: formula("q", "floor(i / 2) + 3", { i: "<q.index" }),
      tag_a: formula("p", "i", { i: "<p.index" }),
      tag_b: formula("q", "1000 + i", { i: "<q.index" }),
      both: [
        "merge_sorted",
        undefined,
        { a: "<a.result", b: "<b.result", values_a: "<tag_a.result", values_b: "<tag_b.result" },
      ],
      ...outputs({ keys: "<both.keys", tags: "<both.values" }),
    });
    const items = [
      ...Array.from({ length: countA }, (_, i) => ({ key: Math.floor(i / 4), tag: i })),
      ...Array.from({ length: countB }, (_, i) => ({ key: Math.floor(i / 2) + 3, tag: 1000 + i })),
    ].sort((a, b) => a.key - b.key);
    expect(values).toEqual({ keys: items.map(({ key }) => key), tags: items.map(({ tag }) => tag) });
  });

  test("scatter lets the last item win, and gather gives zero outside the list", async () => {
    const { values } = await run({
      ...sampleNodes({ count: 700, offset: -100 }),
      put: ["scatter_items", undefined, { values: "<p.index", index: "<data.x", length: 500, empty: -1 }],
      later: ["@poem", undefined, { domain: 1 }],
      got: ["gather", "later", { items: "<put.values", index: "<data.x" }],
      ...outputs({ put: "<put.values", got: "<got.value" }),
    });
    const xs = samples({ count: 700, offset: -100 });
    const put = Array.from({ length: 500 }, (_, place) => xs.lastIndexOf(place));
    expect(values).toEqual({ put, got: [...xs].map((place) => put[place] ?? 0) });
  });
});
