import { afterAll, describe, expect, test } from "vitest";
import { dot, length, minus, plus, radians, times } from "./testing/mathematics";
import { drawn, largestError, mean, positions, read, startTestEngine } from "./testing/probe";

const SIZE = { width: 70, height: 40 };
const PLACES = positions(SIZE);

const engine = await startTestEngine();
afterAll(() => engine.dispose());

test("Sum over octaves weighs each copy by the roughness, and looks at each more closely", async () => {
  const octaves = (layer) => ["sum_octaves", "poem", { octaves: 3, roughness: 0.5, shrink: 3, layer }];
  const nodes = {
    numbers: octaves("<numbers.octave"),
    scales: octaves("<last.result"),
    last: ["@formula", "scales", { formula: "7 * (octave == 2) * x", octave: "<scales.octave" }],
  };
  const [numbers, across] = await read(engine, nodes, ["numbers.result", "scales.result"], SIZE);
  expect(numbers[0]).toBeCloseTo((0.5 + 2 * 0.25) / 1.75, 6);
  expect(Math.hypot(across[1] - across[0], across[SIZE.width] - across[0])).toBeCloseTo(
    (9 * 4) / SIZE.width,
    4,
  );
});

test("Supersample gives the share of each pixel that a hard edge covers", async () => {
  const nodes = {
    smooth: ["supersample", "poem", { samples: 8, color: "<paint.color" }],
    disk: ["@formula", "smooth", { formula: "hypot(x, y) < 1" }],
    paint: ["mix_colors", "smooth", { from: [0, 1, 0, 0], to: [1, 0, 0, 1], amount: "<disk.result" }],
  };
  const [pixels] = await read(engine, nodes, ["smooth.result"], SIZE);
  const offsets = positions({ width: 20, height: 20 }).map((offset) => times(offset, 1 / SIZE.width));
  const covered = PLACES.map((place) =>
    mean(offsets.map((offset) => Number(length(plus(place, offset)) < 1))),
  );
  expect(
    largestError(
      pixels.map((pixel) => pixel[3]),
      covered,
    ),
  ).toBeLessThan(0.06);
  expect(pixels.filter(([, green, , alpha]) => alpha > 0.01 && green > 1e-6)).toEqual([]);
});

test.each([
  ["sums a square", 0, () => true, (values) => mean(values) * values.length],
  ["averages those around", 1, (x, y) => x || y, mean],
  ["finds the smallest in a disk", 2, (x, y) => Math.hypot(x, y) <= 2, (values) => Math.min(...values)],
  ["finds the largest in a cross", 3, (x, y) => !x !== !y, (values) => Math.max(...values)],
])("For each neighbour %s", async (_name, option, counts, gather) => {
  const grid = drawn("number", [0, 1], 3, "source");
  const nodes = {
    source: ["@poem"],
    grid: grid.node,
    each: [
      "each_neighbour",
      "poem",
      { reach: 2, area: option, gather: option, value: "<cell.value", color: "<cell.value" },
    ],
    cell: ["neighbour", "each", { grid: "<grid.value" }],
  };
  const [result, average] = await read(engine, nodes, ["each.result", "each.average"], SIZE);
  const { width, height } = SIZE;
  const steps = [-2, -1, 0, 1, 2];
  const offsets = steps.flatMap((x) => steps.map((y) => [x, y])).filter(([x, y]) => counts(x, y));
  const around = PLACES.map((_, item) =>
    offsets.map(([x, y]) =>
      grid.at(((Math.floor(item / width) + y + height) % height) * width + ((item + x + width) % width)),
    ),
  );
  expect(
    largestError(
      result,
      around.map((values) => gather(values)),
    ),
  ).toBeLessThan(1e-5);
  expect(
    largestError(
      average.map(([red]) => red),
      around.map(mean),
    ),
  ).toBeLessThan(1e-5);
});

describe("Ray march", () => {
  test("finds a sphere where geometry puts it", async () => {
    const centre = [0.5, 0.3, -0.2];
    const nodes = {
      scene: ["ray_march", "poem", { orbit: 40, tilt: 25, range: 5, zoom: 1.2, shape: "<ball.shape" }],
      ball: ["sphere", "scene", { centre }],
    };
    const [depth, facing] = await read(engine, nodes, ["scene.depth", "scene.facing"], SIZE);
    const [so, co, st, ct] = [40, 25].flatMap((angle) => [
      Math.sin(radians(angle)),
      Math.cos(radians(angle)),
    ]);
    const [right, up, back] = [
      [co, 0, -so],
      [-st * so, ct, -st * co],
      [ct * so, st, ct * co],
    ];
    const toCentre = minus(centre, times(back, 5));
    const rays = PLACES.map(([x, y], item) => {
      const ray = plus(plus(times(right, x), times(up, -y)), times(back, -3.6));
      const direction = times(ray, 1 / length(ray));
      const along = dot(direction, toCentre);
      const miss = Math.sqrt(dot(toCentre, toCentre) - along ** 2);
      return { item, direction, miss, travel: along - Math.sqrt(1 - miss ** 2) };
    });
    const hits = rays.filter(({ miss }) => miss < 0.9);
    expect(hits.length).toBeGreaterThan(300);
    expect(
      largestError(
        hits.map(({ item }) => depth[item]),
        hits.map(({ travel }) => travel),
      ),
    ).toBeLessThan(0.025);
    const normals = hits.map(({ direction, travel }) => minus(times(direction, travel), toCentre));
    expect(
      largestError(
        hits.map(({ item }) => facing[item]),
        normals,
      ),
    ).toBeLessThan(0.025);
    expect(new Set(rays.filter(({ miss }) => miss > 1.02).map(({ item }) => depth[item]))).toEqual(
      new Set([40]),
    );
  });

  test("casts a shadow away from the sun", async () => {
    const black = [0, 0, 0, 1];
    const view = { orbit: 0, tilt: 90, range: 5, sun_angle: 90, sun_height: 45, haze: 0, shine: 0 };
    const nodes = {
      scene: [
        "ray_march",
        "poem",
        { ...view, sun: [1, 1, 1, 1], sky: black, horizon: black, color: [1, 1, 1, 1], shape: "<all.shape" },
      ],
      ball: ["sphere", "scene", { centre: [0, 0.5, 0], radius: 0.5 }],
      floor: ["ground", "scene"],
      all: ["combine_shapes", "scene", { a: "<ball.shape", b: "<floor.shape", melt: 0 }],
    };
    const [pixels] = await read(engine, nodes, ["scene.picture"], SIZE);
    // The shadow's middle is 1.5 to the left on the floor, which is 6 away: 0.75 in the view, or 13 pixels.
    const [shaded, lit] = [-13, 13].map((across) => pixels[20 * SIZE.width + 35 + across][0]);
    expect(shaded).toBeLessThan(0.01);
    expect(lit).toBeCloseTo(1.3 * Math.SQRT1_2, 2);
  });
});

test("Count visits loses no point, and its brightness does not depend on the picture's size", async () => {
  const nodes = {
    orbits: ["@poem", "", { domain: 2, count: 5000 }],
    game: ["chaos_game", "orbits", { steps: 200, point: "<jump.point" }],
    jump: ["random_point", "game"],
    count: ["count_visits", "game", { point: "<jump.point" }, { order: 0 }],
    tone: ["visits_as_brightness", "poem", { visits: "<count.visits", points: 1e6 }],
  };
  const middles = [];
  for (const width of [16, 32]) {
    const [visits, tones] = await read(engine, nodes, ["count.visits", "tone.value"], {
      width,
      height: width,
    });
    expect(mean(visits) * visits.length).toBe(1e6);
    middles.push(mean(tones.filter((tone) => tone > 0)));
  }
  expect(middles[0]).toBeCloseTo(middles[1], 3);
});

test("React and spread takes one step of the Gray-Scott equations", async () => {
  const state = drawn("point", [0.2, 0.6], 9, "source");
  const nodes = {
    source: ["@poem"],
    state: state.node,
    step: ["react_and_spread", "poem", { chemicals: "<state.value", feed: 0.03, kill: 0.06 }],
  };
  const [next] = await read(engine, nodes, ["step.next"], SIZE);
  const { width, height } = SIZE;
  const expected = PLACES.map((_, item) => {
    const at = ([x, y]) =>
      state.at(((Math.floor(item / width) + y + height) % height) * width + ((item + x + width) % width));
    const sides = [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ]
      .map(at)
      .reduce(plus);
    const corners = [
      [1, 1],
      [-1, 1],
      [1, -1],
      [-1, -1],
    ]
      .map(at)
      .reduce(plus);
    const [u, v] = state.at(item);
    const [spreadU, spreadV] = minus(plus(times(sides, 0.2), times(corners, 0.05)), [u, v]);
    return [u + spreadU - u * v * v + 0.03 * (1 - u), v + spreadV / 2 + u * v * v - 0.09 * v];
  });
  expect(largestError(next, expected)).toBeLessThan(1e-6);
});
