import { afterAll, describe, expect, test, vi } from "vitest";
import { createPreviewSession } from "../../../electron/host/pipeline/preview-session";
import { toSrgb } from "../nodes/testing/mathematics";
import { largestError, library, mean, render, sketch, startTestEngine } from "../nodes/testing/probe";
import { sketchFlame } from "./testing/sketch-flame";

const SCRIBBLE = `
/** @in light [type color; format flame] */
__verse inspect(__global const uint *light, int light_count, qb_color *cell, float *tally){
    @VCALL read_light(light, light_count, _item, cell);
    *tally = light[5 * light_count - 2] + 4294967296.0f * light[5 * light_count - 1];
}
__verse always_zero(int *zero){ *zero = _item < 0; }
__verse lose(int how, qb_point *point){ *point = (qb_point){how == 0 ? NAN : how == 1 ? INFINITY : 1e20f, 0.0f}; }

/** @out words [size 10; clear] */
__verse nearly_full(__global uint *words){
    words[2] = QB_MOST_RUN_OVERS - 1;
    words[8] = 0xfffffff0u;
    qb_point point[QB_LANES] = {{0.0f, 0.0f}};
    int packed[QB_LANES] = {1};
    for (int hit = 0; hit < 100; hit++) @VCALL add_to_cells(point, packed, words, 1, 2);
}`;

const [device, checker] = await Promise.all([startTestEngine(), startTestEngine({ oclgrind: true })]);
afterAll(() => Promise.all([device.dispose(), checker.dispose()]));

const sum = (list) => list.reduce((total, value) => total + value, 0);
const output = (label, source) => ({ [`out-${label}`]: ["@output", "", { value: `<${source}` }, { label }] });

/** Each cell's mean colour and hits, less the spare row, and the count of all points. */
async function run(nodes, size = { width: 16, height: 16 }, engine = device) {
  const factor = (nodes.gather[2].smoothing ?? 1) + 1;
  const grid = { domain: 3, width: size.width * factor, height: size.height * factor };
  const { values, picture } = await render(
    engine,
    sketch(
      {
        ...nodes,
        grid: ["@poem", "", grid],
        inspect: ["inspect", "grid", { light: "<gather.light" }],
        ...output("cells", "inspect.cell"),
        ...output("tally", "inspect.tally"),
      },
      { ...size, scribbles: { "inspect.qbl": SCRIBBLE } },
    ),
  );
  const cells = Array.from({ length: grid.width * grid.height }, (_, cell) =>
    values.cells.slice(4 * cell, 4 * cell + 4),
  );
  return { cells, hits: cells.map((cell) => cell[3]), tally: values.tally[0], picture };
}

/** Branches that each send every point to a pixel of their own, in row 8 of 16 by 16. */
const fixedBranches = (weights) =>
  weights.map((weight, index) => ({
    weight,
    tint: index / weights.length,
    pull: 1,
    affine: { size: 0, offset: [(index - 7.5) / 4, 0.1] },
  }));
const ROW = 8 * 16;

const TRIANGLE = [
  [0, -0.9],
  [-0.9, 0.9],
  [0.9, 0.9],
].map((offset, index) => ({ weight: 1 + index, tint: index / 2, affine: { size: 0.5, offset } }));

describe("branches", () => {
  const weights = [1, 0, 2.5, -3, 0.5, 4];
  const flame = (gather) =>
    sketchFlame({
      branches: fixedBranches(weights),
      orbits: 1009,
      steps: 200,
      gather: { smoothing: 0, ...gather },
    });

  test("are taken as often as their weights say, and every point is counted once", async () => {
    const { hits, tally } = await run(flame());
    expect([sum(hits), tally]).toEqual([1009 * 200, 1009 * 200]);
    for (const [index, weight] of weights.entries()) {
      const share = Math.max(weight, 0) / 8;
      const deviation = Math.sqrt(tally * share * (1 - share));
      expect(Math.abs(hits[ROW + index] - tally * share)).toBeLessThanOrEqual(4 * deviation);
    }
  });

  test("give their shades, and a cell holds the mean of its colours", async () => {
    const { cells } = await run(flame({ color: "<branches.result_shade" }));
    for (const index of [0, 2, 4, 5])
      expect(largestError(cells[ROW + index].slice(0, 3), Array(3).fill(index / 6))).toBeLessThan(5e-4);
  });

  test("pull the shade part of the way", async () => {
    const branches = fixedBranches([1, 3]).map((branch, index) => ({ ...branch, tint: index, pull: 0.25 }));
    const gather = { smoothing: 0, color: "<branches.result_shade" };
    const { cells } = await run(sketchFlame({ branches, orbits: 1000, steps: 200, gather }));
    // The mean shade is 3/4, and the last step moves it a quarter of the way to 0 or to 1.
    expect(largestError([cells[ROW][0], cells[ROW + 1][0]], [0.5625, 0.8125])).toBeLessThan(3e-3);
  });

  test("run an effect only for the points that take them", async () => {
    const nodes = flame({ point: "<affine2.result", color: [1, 1, 1, 1] });
    nodes.gather[1] = "branches:s2";
    expect(sum((await run(nodes)).hits)).toBe((await run(flame())).hits[ROW + 2]);
  });
});

test("each channel adds up by itself, however often its sum runs over", async () => {
  const light = [1, 0.004, 0.6];
  const gather = { smoothing: 0, color: [...light.map(toSrgb), 1] };
  const { cells } = await run(
    sketchFlame({ branches: fixedBranches([1]), orbits: 4001, steps: 500, gather }),
  );
  expect(cells[ROW][3]).toBe(4001 * 500);
  expect(largestError(cells[ROW].slice(0, 3), light)).toBeLessThan(1e-4);
});

test("a full cell stops counting, and the count of all points goes on past 32 bits", async () => {
  const nodes = {
    once: ["@poem", "", { domain: 5 }],
    full: ["nearly_full", "once"],
    ...output("words", "full.words"),
  };
  const { values } = await render(device, sketch(nodes, { scribbles: { "inspect.qbl": SCRIBBLE } }));
  const words = values.words.map((word) => word >>> 0);
  expect([words[2], words[8], words[9]]).toEqual([4_000_000_000, 100 - 16, 1]);
});

test("the sums are the same in many lanes, in one, and under Oclgrind, which finds no race", async () => {
  const flame = () =>
    sketchFlame({ branches: TRIANGLE, orbits: 300, steps: 12, gather: { color: [1, 0, 1, 1] } });
  const size = { width: 6, height: 6 };
  const { cells } = await run(flame(), size);
  expect(cells.filter((cell) => cell[3] > 0).length).toBeGreaterThan(50);
  const alone = { ...flame(), zero: ["always_zero", "orbits"] };
  alone.flame[2].seed = "<zero.zero";
  expect((await run(alone, size)).cells).toEqual(cells);
  expect((await run(flame(), size, checker)).cells).toEqual(cells);
  expect(checker.oclgrindReport()).toBe("");
});

test.each(["NaN", "infinity", "a huge number"])(
  "an orbit that reaches %s comes back, unseen until it settles",
  async (name) => {
    const nodes = sketchFlame({
      branches: [...TRIANGLE, { ...TRIANGLE[0], weight: 0.06 }],
      orbits: 500,
      steps: 1000,
    });
    nodes.lose = ["lose", "branches:s3", { how: ["NaN", "infinity", "a huge number"].indexOf(name) }];
    nodes.branches[2]["s3.moved"] = "<lose.point";
    const { hits, tally } = await run(nodes);
    // A point is drawn if neither this step nor the 24 before it lost the orbit.
    expect(sum(hits) / tally).toBeCloseTo((1 - 0.06 / 6.06) ** 25, 1);
    const sound = await run(sketchFlame({ branches: TRIANGLE, orbits: 5000, steps: 1000 }));
    expect(sum(hits.filter((_, cell) => sound.hits[cell] === 0))).toBeLessThan(5);
  },
);

describe("Develop flame", () => {
  /** Fills the square from -1 to 1 evenly: four times as dense as the whole view would be. */
  const SQUARE = [-0.5, 0.5].flatMap((x) =>
    [-0.5, 0.5].map((y) => ({ weight: 1, tint: 0, affine: { size: 0.5, offset: [x, y] } })),
  );
  const expected = 255 * toSrgb(1 - Math.exp(-((0.3 * Math.log(1 + 4)) ** 1.3)));

  test.each([
    [8, 0, 200],
    [8, 3, 2000],
    [64, 1, 2000],
    [64, 2, 6000],
  ])(
    "gives the same tone at %d pixels across, smoothing %d and %d orbits",
    async (side, smoothing, orbits) => {
      const nodes = sketchFlame({
        branches: SQUARE,
        orbits,
        steps: 500,
        gather: { smoothing, color: [1, 1, 1, 1] },
      });
      const { picture } = await run(nodes, { width: side, height: side });
      const isInside = (at) => at >= side / 4 && at < (3 * side) / 4;
      const [inside, outside] = [true, false].map((wanted) =>
        [...picture.bytes].filter(
          (_, byte) =>
            byte % 4 === 0 &&
            (isInside((byte / 4) % side) && isInside(Math.floor(byte / 4 / side))) === wanted,
        ),
      );
      expect(Math.abs(mean(inside) - expected)).toBeLessThan(1);
      expect(mean(outside)).toBeLessThan(0.2);
    },
  );

  test("gives that tone while the picture is still being refined", async () => {
    const nodes = sketchFlame({
      branches: SQUARE,
      orbits: 4_000_000,
      steps: 500,
      gather: { color: [1, 1, 1, 1] },
    });
    const messages = [];
    const watch = (job, options) =>
      device.run(job, { ...options, onViewer: (message) => messages.push(message) });
    const session = createPreviewSession({ ...device, run: watch }, () => {});
    const request = {
      revision: 1,
      document: sketch(nodes),
      size: { width: 8, height: 8 },
      frame: 0,
      epoch: 0,
    };
    session.request(request, { library, directory: "." });
    const { fraction, outputs } = await vi.waitUntil(() => messages[0], { timeout: 120_000, interval: 5 });
    await session.stop();
    expect(fraction).toBeLessThan(0.9);
    expect(Math.abs(outputs[0].bytes[4 * 27] - expected)).toBeLessThan(2);
  });

  test("leaves a transparent background transparent where no point landed", async () => {
    const nodes = sketchFlame({ branches: SQUARE, orbits: 200, steps: 500, gather: { color: [1, 1, 1, 1] } });
    nodes.develop[2].background = [0, 0, 0, 0];
    const { bytes } = (await run(nodes, { width: 8, height: 8 })).picture;
    expect(bytes[3]).toBe(0);
    const [red, , , alpha] = bytes.subarray(4 * 27);
    expect(red).toBe(255);
    expect(Math.abs(255 * toSrgb(alpha / 255) - expected)).toBeLessThan(3);
  });
});
