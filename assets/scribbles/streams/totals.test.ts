import { expect, test } from "vitest";
import {
  expectClose,
  expectSame,
  formula,
  onBothDevices,
  outputs,
  sampleAt,
  sampleNodes,
  samples,
} from "./testing/streams";

const STATISTICS = ["sum", "product", "min", "max", "mean", "deviation", "any", "all"];

function statistics(all: ArrayLike<number>) {
  const xs = Float64Array.from(all).filter((x) => !Number.isNaN(x));
  const sum = xs.reduce((a, b) => a + b, 0);
  const mean = sum / xs.length;
  const first = xs[0] ?? Number.NaN;
  return {
    sum,
    product: xs.reduce((a, b) => a * b, 1),
    min: xs.reduce((a, b) => Math.min(a, b), first),
    max: xs.reduce((a, b) => Math.max(a, b), first),
    mean,
    deviation: Math.sqrt(xs.reduce((a, b) => a + (b - mean) ** 2, 0) / xs.length),
    any: +xs.some(Boolean),
    all: +xs.every(Boolean),
    count: xs.length,
  };
}

const totals = (names) => ({
  ...Object.fromEntries(
    names.map((name) => [name, ["reduce", "p", { value: "<data.x", how: STATISTICS.indexOf(name) }]]),
  ),
  ...outputs(Object.fromEntries(names.map((name) => [name, `<${name}.result`]))),
});

onBothDevices(({ run, lengths, isFast }) => {
  test.each(lengths)(
    "every statistic of %i items with gaps, in one kernel that stores none of them",
    async (count) => {
      const data = { count, scale: 1 / 8, gaps: count > 2 ? 7 : 0 };
      const names = STATISTICS.filter((name) => name !== "product");
      const { values, report } = await run({
        ...sampleNodes(data),
        ...totals(names),
        ...Object.fromEntries(
          ["yes", "numbers", "gaps"].map((name, how) => [
            name,
            ["count_items", "p", { value: "<data.x", how }],
          ]),
        ),
        ...outputs({ yes: "<yes.count", numbers: "<numbers.count", gaps: "<gaps.count" }),
      });
      const expected = statistics(samples(data));
      for (const name of names) expectClose(values[name][0], expected[name]);
      expect([...values.yes, ...values.numbers, ...values.gaps]).toEqual([
        samples(data).filter(Boolean).length,
        expected.count,
        count - expected.count,
      ]);
      expect(report.profile.filter(({ node }) => node === "p")).toHaveLength(1);
      expect(report.wireByteLengths["data/x"]).toBeUndefined();
    },
  );

  test("a product, and a mean of points part by part", async () => {
    const data = { count: 301, scale: 1 / 8192, offset: 0.9375 };
    const { values } = await run({
      ...sampleNodes(data),
      ...totals(["product"]),
      point: ["make_point", "p", { x: "<p.index", y: "<data.x" }],
      middle: ["reduce", "p", { value: "<point.point", how: 4 }],
      ...outputs({ middle: "<middle.result" }),
    });
    const expected = statistics(samples(data));
    expectClose(values.product[0], expected.product, 1e-5);
    expect(values.middle[0]).toBe(150);
    expectClose(values.middle[1], expected.mean);
  });

  if (isFast)
    test("10⁸ numbers far from zero keep six digits, and repeat to the bit", async () => {
      const data = { count: 100_000_007, scale: 1 / 16, offset: 1_000_000 };
      const nodes = {
        ...sampleNodes(data),
        ...totals(["sum", "deviation"]),
        count: ["count_items", "p"],
        ...outputs({ count: "<count.count" }),
      };
      const { values } = await run(nodes);
      let [sum, squares] = [0, 0];
      for (let index = 0; index < data.count; index++) {
        const x = sampleAt(index) / 16;
        sum += x;
        squares += x * x;
      }
      expectClose(values.sum[0], sum + 1e6 * data.count);
      expectClose(values.deviation[0], Math.sqrt(squares / data.count - (sum / data.count) ** 2));
      expect(values.count).toEqual([data.count]);
      expect((await run(nodes)).values).toEqual(values);
    });

  test.each([...lengths, ...(isFast ? [20_000_003] : [])])(
    "the best of %i items is the first of its ties, and brings its value",
    async (count) => {
      const data = { count, gaps: 5 };
      const { values } = await run({
        ...sampleNodes(data),
        point: ["make_point", "p", { x: "<p.index", y: "<data.x" }],
        high: ["best_item", "p", { key: "<data.x", value: "<point.point" }],
        low: ["best_item", "p", { key: "<data.x", how: 1 }],
        ...outputs({ key: "<high.key", value: "<high.value", index: "<high.index", low: "<low.index" }),
      });
      const xs = samples(data);
      const { min, max } = statistics(xs);
      const index = xs.indexOf(max);
      expect(values).toEqual({
        key: [max],
        value: index < 0 ? [0, 0] : [index, max],
        index: [index],
        low: [xs.indexOf(min)],
      });
    },
  );

  // Composing the maps x → ax + b, for a = ±1, is associative but not commutative.
  test.each([...lengths, ...(isFast ? [17_000_023] : [])])(
    "the user's own operator combines %i items in order",
    async (count) => {
      const { values, warnings } = await run({
        ...sampleNodes({ count }),
        sign: formula("p", "1 - 2 * (x % 2)", { x: "<data.x" }),
        shift: formula("p", "x % 7 - 3", { x: "<data.x" }),
        map: ["make_point", "p", { x: "<sign.result", y: "<shift.result" }],
        all: ["combine_all", "p", { value: "<map.point", neutral: [1, 0], combined: "<both.point" }],
        a: ["split_point", "all", { point: "<all.a" }],
        b: ["split_point", "all", { point: "<all.b" }],
        scale: formula("all", "a * b", { a: "<a.x", b: "<b.x" }),
        offset: formula("all", "b * c + d", { b: "<b.x", c: "<a.y", d: "<b.y" }),
        both: ["make_point", "all", { x: "<scale.result", y: "<offset.result" }],
        ...outputs({ all: "<all.result" }),
      });
      let [scale, offset] = [1, 0];
      for (const x of samples({ count }))
        [scale, offset] = [scale * (1 - 2 * (x % 2)), offset * (1 - 2 * (x % 2)) + (x % 7) - 3];
      expectSame(values.all, [scale, offset]);
      expect(warnings).toEqual([]);
    },
  );

  test("an operator that is not associative gets a counter-example, and folds in order", async () => {
    const { values, warnings } = await run({
      ...sampleNodes({ count: 300 }),
      all: ["combine_all", "p", { value: "<data.x", combined: "<minus.result" }],
      minus: formula("all", "a - b", { a: "<all.a", b: "<all.b" }),
      later: ["@poem", undefined, { domain: 1 }],
      fold: ["fold_in_order", "later", { items: "<data.x", start: 5, next: "<step.result" }],
      step: formula("fold", "b - a", { a: "<fold.so_far", b: "<fold.item" }),
      ...outputs({ all: "<all.result", last: "<fold.result", history: "<fold.history" }),
    });
    const xs = samples({ count: 300 });
    const [x, y, z] = xs;
    expect(warnings).toMatchObject([
      {
        node: "all",
        message: expect.stringContaining(
          `With ${x}, ${y} and ${z}, combining the first two first gives ${x - y - z}, and the last two first gives ${x - (y - z)}.`,
        ),
      },
    ]);
    let soFar = 5;
    const history = [...xs].map((item) => {
      soFar = item - soFar;
      return soFar;
    });
    expect([values.history, values.last]).toEqual([history, [soFar]]);
  });

  test.each(
    isFast
      ? [
          [1, 1, 1],
          [37, 11, 5],
          [1031, 150, 300],
        ]
      : [[301, 7, 5]],
  )("rows, columns, runs and tiles of a %i by %i grid", async (width, height, side) => {
    const lines = (shape, how) => [
      "reduce_lines",
      undefined,
      { values: "<data.x", shape, how, length: side },
    ];
    const { values } = await run({
      ...sampleNodes({ count: 0, gaps: 11 }),
      p: ["@poem", undefined, { domain: 3, width, height }],
      rows: lines(0, 5),
      columns: lines(1, 5),
      runs: lines(2, 5),
      tiles: ["reduce_tiles", undefined, { values: "<data.x", side, how: 0 }],
      ...outputs({
        rows: "<rows.result",
        columns: "<columns.result",
        runs: "<runs.result",
        tiles: "<tiles.result",
      }),
    });
    const xs = samples({ count: width * height, gaps: 11 });
    const check = (actual, name, partOf) => {
      const parts = [];
      for (const [index, x] of xs.entries()) {
        const part = partOf(index % width, Math.floor(index / width), index);
        parts[part] ??= [];
        parts[part].push(x);
      }
      expect(actual).toHaveLength(parts.length);
      for (const [index, part] of parts.entries()) expectClose(actual[index], statistics(part)[name], 2e-6);
    };
    check(values.rows, "deviation", (_, y) => y);
    check(values.columns, "deviation", (x) => x);
    check(values.runs, "deviation", (_x, _y, index) => Math.floor(index / side));
    check(
      values.tiles,
      "sum",
      (x, y) => Math.floor(y / side) * Math.ceil(width / side) + Math.floor(x / side),
    );
  });

  test.each(isFast ? [0, 1, 100_003] : [301])("the mean for each key, of %i items", async (count) => {
    const { values } = await run({
      ...sampleNodes({ count }),
      key: formula("p", "x % 9 - 1", { x: "<data.x" }),
      means: ["reduce_by_key", undefined, { keys: "<key.result", values: "<data.x", count: 6, how: 4 }],
      ...outputs({ means: "<means.result", counts: "<means.count" }),
    });
    expect(values.means).toHaveLength(6);
    for (const [key, mean] of values.means.entries()) {
      const expected = statistics(samples({ count }).filter((x) => (x % 9) - 1 === key));
      expectClose(mean, expected.mean);
      expect(values.counts[key]).toBe(expected.count);
    }
  });

  test.each(
    lengths.flatMap((count) => [
      [count, 16],
      [count, 8192],
    ]),
  )("a histogram of %i items in %i bins", async (count, bins) => {
    const data = { count, gaps: 13 };
    const { values } = await run({
      ...sampleNodes(data),
      bins: ["histogram", "p", { value: "<data.x", low: 100, high: 612, bins }],
      ...outputs({ counts: "<bins.counts", middles: "<bins.middles" }),
    });
    const expected = new Int32Array(bins);
    for (const x of samples(data))
      if (x >= 100 && x <= 612) expected[Math.min(Math.floor(((x - 100) * bins) / 512), bins - 1)]++;
    expectSame(values.counts, expected);
    expect(values.middles[0]).toBe(100 + 256 / bins);
  });

  test("results feed later poems: a histogram between the smallest and the largest", async () => {
    const { values } = await run({
      ...sampleNodes({ count: 999 }),
      ...totals(["min", "max"]),
      later: ["@poem", undefined, { domain: 1 }],
      bins: ["histogram", "later", { value: "<data.x", low: "<min.result", high: "<max.result", bins: 1 }],
      ...outputs({ counts: "<bins.counts" }),
    });
    expect(values.counts).toEqual([999]);
  });
});
