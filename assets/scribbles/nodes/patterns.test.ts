import { afterAll, describe, expect, test } from "vitest";
import {
  dot,
  eachChannel,
  heading,
  length,
  minus,
  radians,
  TAU,
  times,
  toLight,
  turned,
} from "./testing/mathematics";
import { drawn, largestError, mean, positions, read, startTestEngine } from "./testing/probe";

const SIZE = { width: 160, height: 96 };
const PLACES = positions(SIZE);
const PIXEL = 4 / SIZE.width;

const engine = await startTestEngine();
afterAll(() => engine.dispose());

/** Runs nodes that are given as `[type, inputs]`, and reads some of their outputs. */
function run(nodes, reads, size = SIZE) {
  const placed = Object.entries(nodes).map(([id, [type, inputs]]) => [id, [type, "poem", inputs]]);
  return read(engine, Object.fromEntries(placed), reads, size);
}

const deviation = (list) => Math.sqrt(mean(list.map((value) => value ** 2)) - mean(list) ** 2);
const correlation = (a, b) =>
  (mean(a.map((value, index) => value * b[index])) - mean(a) * mean(b)) / (deviation(a) * deviation(b));

test("regular patterns are the share of each pixel that the ideal pattern covers", async () => {
  const near = (x, share) => Number(Math.abs(x - Math.round(x)) < share / 2);
  const stripes = { spacing: 0.31, thickness: 0.3, angle: 20, shift: 0.1 };
  const along = (point) => times(turned(point, radians(-20)), 1 / 0.31);
  const patterns = [
    ["checks", { size: 0.33 }, ([x, y]) => Number((Math.floor(x / 0.33) + Math.floor(y / 0.33)) % 2 === 0)],
    ["stripes", stripes, (point) => near(along(point)[0] - 0.1, 0.3)],
    [
      "stripes",
      { ...stripes, shape: 1 },
      (point) => Math.max(...along(point).map((x) => near(x - 0.1, 0.3))),
    ],
    ["stripes", { ...stripes, shape: 2 }, (point) => near(length(along(point)) - 0.1, 0.3)],
    [
      "stripes",
      { ...stripes, shape: 3 },
      (point) => near(length(along(point)) - heading(along(point)) / TAU - 0.1, 0.3),
    ],
    [
      "rays",
      { count: 7, thickness: 0.4, shift: 0.2 },
      (point) => near((7 * heading(point)) / TAU - 0.2, 0.4),
    ],
    [
      "dots",
      { spacing: 0.31, size: 0.7, angle: 20 },
      (point) => Number(length(along(point).map((x) => x - Math.round(x))) < 0.35),
    ],
  ];
  const results = await run(
    Object.fromEntries(patterns.map((node, index) => [`n${index}`, node])),
    patterns.map((_, index) => `n${index}.value`),
  );
  const offsets = positions({ width: 6, height: 6 }).map((offset) => times(offset, PIXEL / 4));
  patterns.forEach(([type, , ideal], index) => {
    const errors = PLACES.map(
      (place, item) => results[index][item] - mean(offsets.map((offset) => ideal(minus(place, offset)))),
    );
    expect(mean(errors.map(Math.abs)), `${type} ${index}`).toBeLessThan(0.012);
  });
});

test.each([
  ["noise", { kind: 0 }],
  ["noise", { kind: 1 }],
  ["clouds", { detail: 2 }],
])("%s %j is smooth, centred on a half, seeded, and loops", async (type, inputs) => {
  const variants = { plain: {}, seeded: { seed: 1 }, changed: { change: 0.25 }, looped: { change: 1 } };
  const nodes = Object.entries(variants).map(([id, more]) => [id, [type, { size: 0.2, ...inputs, ...more }]]);
  const [plain, seeded, changed, looped] = await run(
    Object.fromEntries(nodes),
    nodes.map(([id]) => `${id}.value`),
  );
  expect(mean(plain)).toBeCloseTo(0.5, 1);
  expect(deviation(plain)).toBeGreaterThan(0.1);
  expect(correlation(plain.slice(1), plain.slice(0, -1))).toBeGreaterThan(0.85);
  expect(Math.abs(correlation(plain, seeded))).toBeLessThan(0.2);
  expect(Math.abs(correlation(plain, changed))).toBeLessThan(0.2);
  expect(largestError(looped, plain)).toBeLessThan(1e-5);
});

test("Flow runs along the contours of its level, so it never piles up", async () => {
  const [direction, level] = await run({ flow: ["flow", { size: 2 }] }, ["flow.direction", "flow.level"]);
  const inner = PLACES.map((_, item) => item).filter(
    (item) => Math.abs(PLACES[item][0]) < 1.9 && Math.abs(PLACES[item][1]) < 1.1,
  );
  const curls = inner.map((item) => [
    level[item + SIZE.width] - level[item - SIZE.width],
    level[item - 1] - level[item + 1],
  ]);
  expect(
    largestError(
      inner.map((item) => direction[item]),
      curls.map((curl) => times(curl, 2 / PIXEL)),
    ),
  ).toBeLessThan(0.01);
  expect(mean(direction.map(length))).toBeGreaterThan(0.5);
});

test("Cells is the Voronoi diagram of its own points", async () => {
  const [value, border, shade, centre] = await run({ cells: ["cells", { size: 0.25, change: 0.1 }] }, [
    "cells.value",
    "cells.border",
    "cells.shade",
    "cells.centre",
  ]);
  const sites = [...new Map(shade.map((key, item) => [key, centre[item]])).values()];
  expect(sites.length).toBeGreaterThan(150);
  const inner = PLACES.map((_, item) => item).filter(
    (item) => item % 7 === 0 && Math.abs(PLACES[item][0]) < 1.5 && Math.abs(PLACES[item][1]) < 0.7,
  );
  const expected = inner.map((item) => {
    const [own, ...others] = sites
      .map((site) => minus(site, PLACES[item]))
      .sort((a, b) => length(a) - length(b));
    return [
      length(own) / 0.25,
      Math.min(
        ...others.map((other) => (dot(other, other) - dot(own, own)) / (2 * length(minus(other, own)))),
      ),
    ];
  });
  expect(
    largestError(
      inner.map((item) => value[item]),
      expected.map(([nearest]) => nearest),
    ),
  ).toBeLessThan(1e-4);
  expect(
    largestError(
      inner.map((item) => border[item]),
      expected.map(([, edge]) => edge),
    ),
  ).toBeLessThan(0.005);
});

test("Winding paths join up across tiles", async () => {
  const [distance, side] = await run({ paths: ["winding_paths", { size: 0.4 }] }, [
    "paths.distance",
    "paths.side",
  ]);
  const pairs = PLACES.flatMap((_, item) =>
    item % SIZE.width && item > SIZE.width
      ? [
          [item, item - 1],
          [item, item - SIZE.width],
        ]
      : [],
  );
  expect(Math.max(...pairs.map(([a, b]) => Math.abs(distance[a] - distance[b])))).toBeLessThan(PIXEL * 1.001);
  expect(pairs.filter(([a, b]) => distance[a] > 2 * PIXEL && side[a] !== side[b])).toEqual([]);
  expect(mean(side)).toBeCloseTo(0.5, 1);
});

test("Stars give as much light in a small picture as in a large one", async () => {
  const stars = { stars: ["stars", { spacing: 0.2 }] };
  const [[small], [large]] = [
    await run(stars, ["stars.value"]),
    await run(stars, ["stars.value"], { width: 800, height: 480 }),
  ];
  expect(mean(small) / mean(large)).toBeCloseTo(1, 1);
});

test("random nodes have the spread that they say", async () => {
  const [even, bell, chance, square, disk, ring, cloud] = await run(
    {
      even: ["random_number", { low: 2, high: 5 }],
      bell: ["random_number", { spread: 1, low: -2, high: 2, seed: 1 }],
      chance: ["chance", { chance: 0.2 }],
      ...Object.fromEntries([0, 1, 2, 3].map((area) => [`area${area}`, ["random_point", { area, size: 2 }]])),
    },
    ["even.value", "bell.value", "chance.result", "area0.point", "area1.point", "area2.point", "area3.point"],
  );
  const meanSquare = (points) => mean(points.map((point) => dot(point, point)));
  expect([mean(even), deviation(even)]).toEqual([expect.closeTo(3.5, 1), expect.closeTo(Math.sqrt(0.75), 1)]);
  expect(mean(bell.map((value) => Number(Math.abs(value) < 2)))).toBeCloseTo(0.9545, 2);
  expect(Math.abs(mean(chance) - 0.2)).toBeLessThan(0.01);
  expect(largestError([square, disk, ring, cloud].map(meanSquare), [8 / 3, 2, 4, 2])).toBeLessThan(0.06);
  // Nodes that share a seed must not share their numbers.
  expect(Math.abs(correlation(even, chance))).toBeLessThan(0.03);
  expect(
    Math.abs(
      correlation(
        even,
        square.map(([x]) => x),
      ),
    ),
  ).toBeLessThan(0.03);
});

test("Random for each gives one value to each key", async () => {
  const key = drawn("integer", [-20, 20], 3);
  const [values] = await read(
    engine,
    { key: key.node, dice: ["random_for_each", "poem", { key: "<key.value" }] },
    ["dice.value"],
    SIZE,
  );
  expect(new Set(values).size).toBe(41);
  expect(new Set(values.map((value, item) => `${key.at(item)} ${value}`)).size).toBe(41);
});

describe("colours", () => {
  test("OKLab gives the published values for the primaries, and its inverse returns them", async () => {
    const published = [
      [
        [1, 1, 1, 1],
        [1, 0, 0],
      ],
      [
        [1, 0, 0, 1],
        [0.62796, 0.22486, 0.12585],
      ],
      [
        [0, 1, 0, 1],
        [0.86644, -0.23389, 0.1795],
      ],
      [
        [0, 0, 1, 1],
        [0.45201, -0.03246, -0.31153],
      ],
    ];
    const nodes = {
      lab: ["to_oklab"],
      back: ["from_oklab", { lightness: "<lab.lightness", chroma: "<lab.chroma", hue: "<lab.hue" }],
    };
    for (const [color, lab] of published) {
      const results = await run(
        { ...nodes, lab: ["to_oklab", { color }] },
        ["lab.lightness", "lab.tint", "back.color"],
        { width: 1, height: 1 },
      );
      expect(largestError(results, [lab, color])).toBeLessThan(5e-5);
    }
  });

  test("Palette passes through its colours, and bounces past the end", async () => {
    const nodes = { palette: ["palette", { value: "<poem.index", repeats: 0.5 }] };
    const [colors] = await run(nodes, ["palette.color"], { width: 5, height: 1 });
    const [first, middle, last] = [
      [11, 10, 42],
      [207, 63, 98],
      [255, 244, 208],
    ].map((bytes) => eachChannel([...bytes, 1], (byte) => toLight(byte / 255)));
    expect(largestError(colors, [first, middle, last, middle, first])).toBeLessThan(1e-5);
  });

  test("Dither uses only its tones, and keeps the light; so does Grain", async () => {
    const color = [0.3, 0.6, 0.9, 0.5];
    const results = await run(
      {
        ordered: ["dither", { color, tones: 3 }],
        random: ["dither", { color, tones: 3, pattern: 1 }],
        grain: ["grain", { color, amount: 0.5 }],
      },
      ["ordered.result", "random.result", "grain.result"],
    );
    for (const pixels of results) {
      const average = color.map((_, channel) => mean(pixels.map((pixel) => pixel[channel])));
      expect(largestError(average, eachChannel(color, toLight))).toBeLessThan(0.008);
    }
    const tones = new Set(
      results.slice(0, 2).flatMap((pixels) => pixels.flatMap((pixel) => pixel.slice(0, 3))),
    );
    expect(
      largestError(
        [...tones].sort((a, b) => a - b),
        [0, toLight(0.5), 1],
      ),
    ).toBeLessThan(1e-6);
    expect(deviation(results[2].map(([red]) => red / toLight(0.3)))).toBeCloseTo(0.5 / Math.sqrt(6), 2);
  });
});

test.each([
  ["move"],
  ["turn"],
  ["scale"],
  ["swirl"],
  ["slant"],
  ["displace"],
  ["bulge"],
  ["inside_out"],
  ["ripple", { shape: 1 }],
  ["polar", { style: 0 }],
  ["polar", { style: 1 }],
  ["polar", { style: 2 }],
])("case %#, %s, takes a picture where it takes a point", async (type, inputs = {}) => {
  const [seen] = await run(
    {
      // A picture whose colour is its own position, looked at where each point is sent.
      map: ["split_point"],
      paint: ["make_point", { x: "<map.x", y: "<map.y" }],
      forward: [type, inputs],
      picture: [type, { ...inputs, picture: "<paint.point", point: "<forward.result" }],
    },
    ["picture.picture"],
    { width: 16, height: 8 },
  );
  expect(
    largestError(
      seen.map(([x, y]) => [x, y]),
      positions({ width: 16, height: 8 }),
    ),
  ).toBeLessThan(1e-4);
});
