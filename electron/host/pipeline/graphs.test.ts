import { describe, expect, test } from "vitest";
import { suiteEngine } from "../testing/suite-engine";
import { faultsIn, render, sketch, sketchNodes } from "./testing/graphs";

// Oclgrind runs one lane to a work item in padded groups, as a GPU does, and checks every access.
describe.each([
  ["in lanes", false],
  ["under Oclgrind", true],
])("%s", (_, oclgrind) => {
  const engine = suiteEngine({ oclgrind });

  const COUNT = 67;
  const list = (count = COUNT, parent = undefined) => ["@poem", parent, { domain: 2, count }];
  const out = (wire, label = "out") => ["@output", undefined, { value: wire }, { label }];
  const formula = (parent, text, inputs) => ["@formula", parent, { formula: text, ...inputs }];
  const each = (value, count = COUNT) => Array.from({ length: count }, (_, index) => value(index));
  const carry = (...keys) => ({ sockets: keys.map((key) => ({ key, label: key, type: "any" })) });

  async function run(nodes, more, options) {
    const result = await render(engine(), sketch(nodes, more), options);
    expect(faultsIn(engine().oclgrindReport())).toEqual([]);
    return result;
  }
  const values = async (...args) => (await run(...args)).values;

  test("a formula follows the rules of mathematics", async () => {
    const text = "-i^2 + 2^-1 - (i - 3) * (i > 5 && i != 9) / 2 + if(i % 2, 10, 20) - (1 - int)";
    const result = await values({
      p: list(),
      f: formula("p", text, { i: "<p.index", int: 4 }),
      o: out("<f.result"),
    });
    const expected = each(
      (i) => -(i ** 2) + 0.5 - ((i - 3) * +(i > 5 && i !== 9)) / 2 + (i % 2 ? 10 : 20) + 3,
    );
    expect(result.out).toEqual(expected);
  });

  test("a loop hands all its values back together", async () => {
    const result = await values({
      p: list(),
      loop: [
        "repeat",
        "p",
        { times: 5, a: "<start.result", b: 1, "a.next": "<loop.b.current", "b.next": "<sum.result" },
        carry("a", "b"),
      ],
      start: formula("p", "i", { i: "<p.index" }),
      sum: ["add", "loop", { a: "<loop.a.current", b: "<loop.b.current" }],
      a: out("<loop.a", "a"),
      b: out("<loop.b", "b"),
    });
    expect(result).toEqual({ a: each((i) => 3 * i + 5), b: each((i) => 5 * i + 8) });
  });

  test("an inner loop reads the outer one's step, and may run a different number of times for each item", async () => {
    const result = await values({
      p: list(),
      times: formula("p", "i % 4", { i: "<p.index" }),
      outer: ["repeat", "p", { times: 3, value: 0, "value.next": "<inner.value" }],
      inner: [
        "repeat",
        "outer",
        { times: "<times.result", value: "<outer.value.current", "value.next": "<f.result" },
      ],
      f: formula("inner", "v + 10*o + n", { v: "<inner.value.current", o: "<outer.step", n: "<inner.step" }),
      o: out("<outer.value"),
    });
    expect(result.out).toEqual(each((i) => 30 * (i % 4) + (3 * (i % 4) * ((i % 4) - 1)) / 2));
  });

  test("While stops each item by itself, and If runs one side", async () => {
    const result = await values({
      p: list(),
      start: formula("p", "i + 1", { i: "<p.index" }),
      loop: [
        "repeat_while",
        "p",
        { limit: 30, value: "<start.result", "value.next": "<pick.value", go_on: "<more.result" },
      ],
      odd: formula("loop", "n % 2", { n: "<loop.value.current" }),
      pick: [
        "if_else",
        "loop",
        { condition: "<odd.result", "yes.value.next": "<up.result", "no.value.next": "<down.result" },
      ],
      up: formula("pick:yes", "3*n + 1", { n: "<loop.value.current" }),
      down: formula("pick:no", "n / 2", { n: "<loop.value.current" }),
      more: formula("loop", "n > 1", { n: "<pick.value" }),
      steps: out("<loop.steps", "steps"),
      last: out("<loop.value", "last"),
    });
    const collatz = each((i) => {
      let [n, steps] = [i + 1, 0];
      do n = n % 2 ? 3 * n + 1 : n / 2;
      while (n > 1 && ++steps < 30);
      return { n, steps };
    });
    expect(result).toEqual({ steps: collatz.map(({ steps }) => steps), last: collatz.map(({ n }) => n) });
  });

  test("a jump leaves the loop around it, not the loop over lanes", async () => {
    const scribbles = { "own.qbl": "/** @jumps */ __verse stop_if(qb_toggle now){ if (now) break; }" };
    const nodes = {
      p: list(),
      loop: ["repeat", "p", { times: 9, value: 0, "value.next": "<f.result" }],
      f: formula("loop", "v + 1", { v: "<loop.value.current" }),
      done: formula("loop", "s >= i", { s: "<loop.step", i: "<p.index" }),
      stop: ["stop_if", "loop", { now: "<done.result" }],
      o: out("<loop.value"),
    };
    expect((await values(nodes, { scribbles })).out).toEqual(each((i) => Math.min(i, 9)));
  });

  test("generic nodes take the widest type, and arithmetic leaves alpha alone", async () => {
    const result = await values({
      p: ["@poem", undefined, { domain: 5 }],
      point: ["make_point", "p", { x: 1, y: 2 }],
      shifted: ["add", "p", { a: 10, b: "<point.point" }],
      color: ["make_color", "p", { red: 0, green: 0, blue: 0, alpha: 0.5 }],
      lighter: ["add", "p", { a: "<quarter.result", b: "<color.color" }],
      quarter: formula("p", "1/4"),
      a: out("<shifted.result", "point"),
      b: out("<lighter.result", "color"),
    });
    expect(result).toEqual({ point: [11, 12], color: [0.25, 0.25, 0.25, 0.5] });
  });

  test("between poems, one item is read by all and a short list runs out into zeros", async () => {
    const result = await values({
      once: ["@poem", undefined, { domain: 5 }],
      seven: formula("once", "7"),
      short: list(3),
      few: formula("short", "i + 1", { i: "<short.index" }),
      long: list(5),
      sum: ["add", "long", { a: "<seven.result", b: "<few.result" }],
      follows: ["@poem", undefined, { domain: 1 }],
      again: ["add", "follows", { a: "<seven.result", b: "<sum.result" }],
      o: out("<again.result"),
    });
    expect(result.out).toEqual([15, 16, 17, 14, 14]);
  });

  test("a volume's cells are numbered by column, row and layer", async () => {
    const result = await values({
      p: ["@poem", undefined, { domain: 4, width: 3, height: 2, depth: 2 }],
      o: out("<p.cell"),
    });
    expect(result.out).toEqual(each((i) => [i % 3, Math.floor(i / 3) % 2, Math.floor(i / 6)], 12).flat());
  });

  test("a grid of another size is resampled to cover the view", async () => {
    const result = await values(
      {
        small: ["@poem", undefined, { domain: 3, width: 2, height: 1 }],
        grey: ["number_to_color", "small", { value: "<small.index" }],
        big: ["@poem"],
        blended: ["pass_on", "big", { value: "<grey.result" }],
        nearest: ["pass_on", "big", { value: "<small.index" }],
        a: out("<blended.result", "blended"),
        b: out("<nearest.result", "nearest"),
      },
      { width: 4, height: 1 },
    );
    expect(result.nearest).toEqual([0, 0, 1, 1]);
    expect(result.blended).toEqual([0, 0.25, 0.75, 1].flatMap((grey) => [grey, grey, grey, 1]));
  });

  test("distortions move a pattern forward, in order, within one kernel", async () => {
    const { values: result, report } = await run({
      p: ["@poem"],
      ramp: formula("p", "x"),
      loop: ["repeat", "p", { times: 1, value: "<black.color", "value.next": "<move.picture" }],
      black: ["make_color", "p"],
      inside: ["pass_on", "loop", { value: "<ramp.result" }],
      move: ["move", "loop", { picture: "<inside.result", offset: [1, 0] }],
      scale: ["scale", "p", { picture: "<loop.value", size: 2 }],
      both: ["add", "p", { a: "<scale.picture", b: "<loop.value" }],
      o: out("<both.result"),
    });
    const xs = each((column) => (column - 3.5) / 2, 8);
    expect(result.out.slice(0, 32).filter((_, index) => index % 4 === 0)).toEqual(
      xs.map((x) => x / 2 - 1 + (x - 1)),
    );
    expect(report.profile).toHaveLength(1);
  });

  test("a distortion samples a picture from another poem, whose edge goes on", async () => {
    const result = await values({
      a: ["@poem"],
      grey: ["number_to_color", "a", { value: "<a.index" }],
      b: ["@poem", undefined, { domain: 1 }],
      move: ["move", "b", { picture: "<grey.result", offset: [0.75, 0] }],
      o: out("<move.picture"),
    });
    expect(result.out.slice(0, 32).filter((_, index) => index % 4 === 0)).toEqual([
      0, 0, 0.5, 1.5, 2.5, 3.5, 4.5, 5.5,
    ]);
  });

  test("a group's loose verses join the poem, its poems run on their own, and a bypassed one passes through", async () => {
    const socket = (key, more) => ({ key, label: key, type: "any", ...more });
    const groups = {
      twice: {
        label: "Twice",
        inputs: [socket("value"), socket("plus", { type: "number", default: 100 })],
        outputs: [socket("now"), socket("later", { whole: true })],
        nodes: sketchNodes({
          in: ["@group-input"],
          double: ["add", undefined, { a: "<in.value", b: "<in.value" }],
          after: ["@poem", undefined, { domain: 1 }],
          plus: ["add", "after", { a: "<double.result", b: "<in.plus" }],
          out: ["@group-output", undefined, { now: "<double.result", later: "<plus.result" }],
        }),
      },
    };
    const nodes = {
      p: list(3),
      off: ["twice", "p", { value: "<p.index" }, { bypassed: true }],
      one: ["twice", "p", { value: "<off.now" }],
      two: ["twice", "p", { value: "<one.now", plus: 1000 }],
      a: out("<one.later", "one"),
      b: out("<two.later", "two"),
    };
    expect(await values(nodes, { groups })).toEqual({ one: [100, 102, 104], two: [1000, 1004, 1008] });
  });

  test.each([0, 1, 4])("Passes runs its poems %i times", async (count) => {
    const result = await values({
      p: list(),
      start: formula("p", "i", { i: "<p.index" }),
      passes: [
        "@passes",
        undefined,
        {
          count,
          a: "<start.result",
          b: "<start.result",
          "a.next": "<f.result",
          "b.next": "<passes.a.current",
        },
        carry("a", "b"),
      ],
      step: ["@poem", "passes", { domain: 1 }],
      f: formula("step", "2*v + n", { v: "<passes.a.current", n: "<passes.pass" }),
      a: out("<passes.a", "a"),
      b: out("<passes.b", "b"),
    });
    const after = (passes) => each((i) => 2 ** passes * (i + 1) - passes - 1);
    expect(result).toEqual({ a: after(count), b: after(Math.max(count - 1, 0)) });
  });

  test("Passes carries only the values that a result depends on", async () => {
    const nodes = {
      p: list(3),
      passes: [
        "@passes",
        undefined,
        {
          count: 3,
          a: "<p.index",
          b: "<p.index",
          c: "<p.index",
          "a.next": "<f.result",
          "b.next": "<g.result",
          "c.next": "<h.result",
        },
        { sockets: ["a", "b", "c"].map((key) => ({ key, label: key, type: "number" })) },
      ],
      first: list(3, "passes"),
      f: formula("first", "a + b", { a: "<passes.a.current", b: "<passes.b.current" }),
      second: list(3, "passes"),
      g: formula("second", "3 * b", { b: "<passes.b.current" }),
      third: list(3, "passes"),
      h: formula("third", "c + a", { a: "<passes.a.current", c: "<passes.c.current" }),
    };
    const poemsRun = ({ report }) =>
      ["first", "second", "third"].filter((poem) => report.profile.some(({ node }) => node === poem));
    for (const [key, expected, poems] of [
      ["b", [0, 27, 54], ["second"]],
      ["a", [0, 14, 28], ["first", "second"]],
      ["c", [0, 9, 18], ["first", "second", "third"]],
    ]) {
      const result = await run({ ...nodes, o: out(`<passes.${key}`) }, {}, { fresh: true });
      expect([result.values.out, poemsRun(result)]).toEqual([expected, poems]);
    }
  });

  test("Feedback builds its state from frame 0, whichever frames are asked for", async () => {
    const nodes = {
      p: list(3),
      time: ["@time"],
      state: ["@feedback", undefined, { start: "<p.index", next: "<f.result" }],
      step: ["@poem", undefined, { domain: 1 }],
      f: formula("step", "v + frame", { v: "<state.state", frame: "<time.frame" }),
      o: out("<state.state"),
    };
    expect((await values(nodes, {}, { frames: { first: 4, last: 5 } })).out).toEqual([10, 11, 12]);
  });

  test("a length that the device computed sizes a later poem", async () => {
    const result = await values({
      later: ["@poem", undefined, { domain: 2, count: "<half.result" }],
      half: ["@calculate", undefined, { formula: "ceil(n / 2)", n: "<length.length" }],
      length: ["@length", undefined, { value: "<seven.result" }],
      once: ["@poem", undefined, { domain: 5 }],
      seven: formula("once", "7"),
      o: out("<later.index"),
    });
    expect(result.out).toEqual([0, 1, 2, 3]);
  });

  test("a grid whose computed sides would overflow an index is refused on any device", async () => {
    const nodes = {
      later: ["@poem", undefined, { domain: 3, width: "<length.length", height: "<length.length" }],
      length: ["@length", undefined, { value: "<side.result" }],
      once: ["@poem", undefined, { domain: 5 }],
      side: formula("once", "46400"),
      o: out("<later.index"),
    };
    await expect(run(nodes)).rejects.toMatchObject({
      diagnostics: [{ code: "memory-failure", node: "later", message: expect.stringContaining("TiB") }],
    });
  });

  test("plots share a picture, keep their exact colours, and leave the rest transparent", async () => {
    const { picture } = await run(
      {
        p: list(),
        first: ["plot", "p", { point: [-1.5, 0], color: [1 / 255, 63 / 255, 254 / 255, 1] }],
        outside: ["plot", "p", { point: [2, 0], picture: "<first.picture" }],
        q: list(),
        second: ["plot", "q", { point: [0, 0], color: [0, 0, 0, 1], picture: "<outside.picture" }],
        viewer: ["@viewer", undefined, { picture: "<second.picture" }],
      },
      { width: 4, height: 1 },
    );
    expect([...picture.bytes]).toEqual([1, 63, 254, 255, 0, 0, 0, 0, 0, 0, 0, 255, 0, 0, 0, 0]);
  });

  test.each([
    [{ width: 2, height: 9 }, [2, 1]],
    [{ width: 8, height: 9 }, [8, 4]],
    [undefined, [4, 2]],
  ])("a picture with its own size is scaled to fit %o", async (size, shape) => {
    const grid = ["@poem", undefined, { domain: 3, width: 4, height: 2 }];
    const { picture, report } = await run(
      {
        grid,
        red: ["make_color", "grid", { red: 1 }],
        viewer: ["@viewer", undefined, { picture: "<red.color" }],
      },
      {},
      { size },
    );
    expect(picture.shape).toEqual(shape);
    expect([...picture.bytes]).toEqual(each(() => [255, 0, 0, 255], shape[0] * shape[1]).flat());
    expect(report.fullSize).toEqual({ width: 4, height: 2 });
  });

  test("an empty list runs nothing and gives nothing", async () => {
    expect((await values({ p: list(0), o: out("<p.index") })).out).toEqual([]);
  });

  test("labels never become code", async () => {
    const labels = [
      '"); } */ #error x\n',
      "size t",
      "QB LANES",
      "__kernel",
      "",
      "ümlaut",
      "read only",
      "live values",
    ];
    const nodes = Object.fromEntries(
      labels.flatMap((label, index) => [
        [`p${index}`, ["@poem", undefined, { domain: 5 }, { label }]],
        [`c${index}`, ["@control", undefined, { value: 1 }, { label }]],
        [
          `f${index}`,
          [
            "@formula",
            `p${index}`,
            { formula: "t + c", t: index ? `<f${index - 1}.result` : 0, c: `<c${index}.value` },
            { label },
          ],
        ],
      ]),
    );
    expect((await values({ ...nodes, o: out(`<f${labels.length - 1}.result`) })).out).toEqual([
      labels.length,
    ]);
  });
});
