import { afterAll, describe, expect, test } from "vitest";
import { clamp, eachChannel, plus, premultiplied, straight, times, toLight } from "./testing/mathematics";
import { drawn, largestError, mean, positions, read, startTestEngine } from "./testing/probe";

const SIZE = { width: 150, height: 90 };
const { width, height } = SIZE;
const PIXEL = 4 / width;
const NOISE = drawn("color", [0.002, 1], 5);
const CELLS = Array.from({ length: width * height }, (_, item) => [item % width, Math.floor(item / width)]);

const engine = await startTestEngine();
afterAll(() => engine.dispose());

const noiseAt = (x, y) => NOISE.at(y * width + x);
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);
const sum = (list) => list.reduce(plus);

/** The weighted average of the light of some pixels, given as `[x, y, weight]`. */
const average = (taps, pixelAt = noiseAt) =>
  straight(
    times(
      sum(taps.map(([x, y, weight]) => times(premultiplied(pixelAt(x, y)), weight))),
      1 / taps.reduce((total, tap) => total + tap[2], 0),
    ),
  );

async function filtered(type, inputs, output = "picture") {
  const nodes = { noise: NOISE.node, filter: [type, "", { picture: "<noise.value", ...inputs }] };
  return (await read(engine, nodes, [`filter.${output}`], SIZE))[0];
}

/** White on the right and black on the left, or what the inputs of Mix colours say. */
const halves = (colors = {}) => ({
  right: ["@formula", "poem", { formula: "x > 0" }],
  halves: [
    "mix_colors",
    "poem",
    { from: [0, 0, 0, 1], to: [1, 1, 1, 1], ...colors, amount: "<right.result" },
  ],
});

describe("Blur", () => {
  test.each([1.1, 2.5, 9])(
    "by %d pixels matches a direct Gaussian of one bright pixel",
    async (deviation) => {
      const nodes = {
        spot: ["@formula", "poem", { formula: "index == 45 * 150 + 74", index: "<poem.index" }],
        blur: ["blur", "", { picture: "<spot.result", radius: deviation * PIXEL }],
      };
      const [blurred] = await read(engine, nodes, ["blur.picture"], SIZE);
      const shares = blurred.map(([red]) => red * 2 * Math.PI * deviation ** 2);
      const bell = CELLS.map(([x, y]) => Math.exp(-((x - 74) ** 2 + (y - 45) ** 2) / (2 * deviation ** 2)));
      expect(largestError(shares, bell)).toBeLessThan(0.015);
    },
  );

  test("of less than a pixel still has the right variance", async () => {
    const nodes = {
      line: ["@formula", "poem", { formula: "index % 150 == 74", index: "<poem.index" }],
      blur: ["blur", "", { picture: "<line.result", radius: 0.4 * PIXEL }],
    };
    const [blurred] = await read(engine, nodes, ["blur.picture"], SIZE);
    expect(blurred.slice(0, width).reduce((total, [red], x) => total + red * (x - 74) ** 2, 0)).toBeCloseTo(
      0.16,
      2,
    );
  });

  test("weighs each colour by its alpha", async () => {
    const blurred = await filtered("blur", { radius: 3 * PIXEL });
    const taps = range(-12, 12).flatMap((x) =>
      range(-12, 12).map((y) => [70 + x, 40 + y, Math.exp(-(x * x + y * y) / 18)]),
    );
    expect(largestError(blurred[40 * width + 70], average(taps))).toBeLessThan(0.001);
  });

  test("lets no hidden colour in, and does not darken the edges", async () => {
    const nodes = {
      ...halves({ from: [0, 1, 0, 0], to: [1, 0, 0, 1] }),
      blur: ["blur", "", { picture: "<halves.color", radius: 0.2 }],
    };
    const [blurred] = await read(engine, nodes, ["blur.picture"], SIZE);
    expect(blurred.filter(([, green, , alpha]) => alpha > 1e-6 && green > 1e-6)).toEqual([]);
    expect(largestError(blurred.at(-1), [1, 0, 0, 1])).toBeLessThan(1e-5);
  });

  test("by nothing changes nothing", async () => {
    expect(
      largestError(
        await filtered("blur", { radius: 0 }),
        CELLS.map(([x, y]) => noiseAt(x, y)),
      ),
    ).toBeLessThan(1e-6);
  });
});

describe("Resize", () => {
  test("blocky averages the pixels that each new one covers, and repeats pixels when enlarging", async () => {
    const small = await filtered("resize", { width: 50, filter: 2 });
    expect(small.shape).toEqual([50, 30]);
    const blocks = small.map((_, item) =>
      average(
        range(0, 8).map((tap) => [
          (item % 50) * 3 + (tap % 3),
          Math.floor(item / 50) * 3 + Math.floor(tap / 3),
          1,
        ]),
      ),
    );
    expect(largestError(small, blocks)).toBeLessThan(1e-4);
    const large = await filtered("resize", { width: 300, filter: 2 });
    expect(
      largestError(
        large,
        large.map((_, item) => noiseAt((item % 300) >> 1, Math.floor(item / 600))),
      ),
    ).toBeLessThan(1e-4);
  });

  test.each([
    [0, "x^2 + y^2"],
    [1, "4 + x + y"],
  ])("filter %d reproduces %s when enlarging", async (filter, formula) => {
    const nodes = {
      ramp: ["@formula", "poem", { formula }],
      resize: ["resize", "", { picture: "<ramp.result", width: 250, filter }],
    };
    const [large] = await read(engine, nodes, ["resize.picture"], SIZE);
    const errors = positions({ width: 250, height: 150 }).map(([x, y], item) =>
      Math.abs(x) > 1.9 || Math.abs(y) > 1.1
        ? 0
        : large[item][0] - (filter === 0 ? x * x + y * y : 4 + x + y),
    );
    expect(
      largestError(
        errors,
        errors.map(() => 0),
      ),
    ).toBeLessThan(2e-5);
  });
});

test.each([
  ["grows", 0, Math.max],
  ["shrinks", 1, Math.min],
])("Dilate or erode %s by an octagon", async (_name, way, keep) => {
  const result = await filtered("dilate_erode", { way, radius: 4 * PIXEL });
  const octagon = range(-4, 4).flatMap((x) =>
    range(-4, 4).flatMap((y) => (Math.abs(x) + Math.abs(y) <= 6 ? [[x, y]] : [])),
  );
  for (const x of range(10, 80)) {
    const lights = octagon.map(([across, down]) => premultiplied(noiseAt(x + across, 30 + down)));
    const expected = straight(range(0, 3).map((channel) => keep(...lights.map((light) => light[channel]))));
    expect(largestError(result[30 * width + x], expected)).toBeLessThan(1e-5);
  }
});

test("Sharpen adds what a blur takes away, and keeps alpha", async () => {
  const blurred = await filtered("blur", { radius: 0.05 });
  const expected = CELLS.map(([x, y], item) =>
    eachChannel(noiseAt(x, y), (light, channel) =>
      Math.max(0, light + 1.5 * (light - blurred[item][channel])),
    ),
  );
  expect(largestError(await filtered("sharpen", { radius: 0.05, amount: 1.5 }), expected)).toBeLessThan(1e-5);
});

test.each([SIZE, { width: 600, height: 8 }])(
  "Edges draws a step as a line of its strength, at %j",
  async (size) => {
    const nodes = {
      ...halves(),
      edges: ["edges", "", { picture: "<halves.color", radius: 0.05, strength: 0.5 }],
    };
    const [lines] = await read(engine, nodes, ["edges.value"], size);
    expect(Math.abs(lines[size.width / 2] - 0.5)).toBeLessThan(0.025);
    expect(lines[size.width / 5]).toBeLessThan(1e-4);
  },
);

test("Bloom adds the light above its level twice over, and shows on a transparent background", async () => {
  const bloom = ["bloom", "", { picture: "<halves.color", level: 0.5, radius: 0.1, strength: 0.5 }];
  const [solid] = await read(engine, { ...halves(), bloom }, ["bloom.picture"], SIZE);
  expect(mean(solid.map(([red]) => red))).toBeCloseTo(0.5 + 0.5 * (1 - toLight(0.5)), 3);
  const [clear] = await read(engine, { ...halves({ from: [0, 0, 0, 0] }), bloom }, ["bloom.picture"], SIZE);
  expect(
    largestError(
      clear.slice(0, 75).map(([red, , , alpha]) => red * alpha),
      solid.slice(0, 75).map(([red]) => red),
    ),
  ).toBeLessThan(1e-4);
  expect(clear[0][3]).toBeLessThan(1e-6);
});

describe.each(["stretch", "repeat", "mirror", "empty"].map((name, edges) => [name, edges]))(
  "with edges that %s",
  (_name, edges) => {
    const wrapped = (index, size) => ((index % size) + size) % size;
    const inside = (index, size) =>
      [
        clamp(index, 0, size - 1),
        wrapped(index, size),
        Math.min(wrapped(index, 2 * size), wrapped(-1 - index, 2 * size)),
        index,
      ][edges];
    const pixelAt = (x, y) =>
      edges === 3 && (x < 0 || y < 0 || x >= width || y >= height)
        ? [0, 0, 0, 0]
        : noiseAt(inside(x, width), inside(y, height));

    test("Sample and Neighbour read the right pixels", async () => {
      const point = drawn("point", [-7, 7], 11, "reader");
      const reader = (type, inputs) => [type, "reader", { edges, ...inputs }];
      const [smooth, blocky, shifted] = await read(
        engine,
        {
          noise: NOISE.node,
          reader: ["@poem"],
          point: point.node,
          smooth: reader("sample_picture", { picture: "<noise.value", point: "<point.value" }),
          blocky: reader("sample_picture", { picture: "<noise.value", filter: 1 }),
          shifted: reader("neighbour", { grid: "<noise.value", offset: [-3, 100] }),
        },
        ["smooth.color", "blocky.color", "shifted.value"],
        SIZE,
      );
      const expected = CELLS.map((_, item) => {
        const [x, y] = plus(times(point.at(item), 1 / PIXEL), [(width - 1) / 2, (height - 1) / 2]);
        const corners = range(0, 3).map((corner) => [
          Math.floor(x) + (corner % 2),
          Math.floor(y) + (corner >> 1),
        ]);
        return sum(
          corners.map(([i, j]) =>
            times(premultiplied(pixelAt(i, j)), (1 - Math.abs(i - x)) * (1 - Math.abs(j - y))),
          ),
        );
      });
      expect(largestError(smooth.map(premultiplied), expected)).toBeLessThan(1e-4);
      expect(
        largestError(
          blocky,
          CELLS.map(([x, y]) => noiseAt(x, y)),
        ),
      ).toBeLessThan(1e-6);
      expect(
        largestError(
          shifted,
          CELLS.map(([x, y]) => pixelAt(x - 3, y + 100)),
        ),
      ).toBe(0);
    });
  },
);

test("Slope is the gradient, in view units", async () => {
  const nodes = {
    bowl: ["@formula", "poem", { formula: "x^2 + 3 * y" }],
    reader: ["@poem"],
    slope: ["slope", "reader", { heights: "<bowl.result" }],
  };
  const [slopes] = await read(engine, nodes, ["slope.slope"], SIZE);
  const row = (list) => list.slice(40 * width + 1, 41 * width - 1);
  expect(
    largestError(
      row(slopes),
      row(positions(SIZE)).map(([x]) => [2 * x, 3]),
    ),
  ).toBeLessThan(1e-3);
});
