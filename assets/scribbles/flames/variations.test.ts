import { afterAll, expect, test } from "vitest";
import { heading, length, plus, polar, radians, TAU, times, turned } from "../nodes/testing/mathematics";
import { drawn, largestError, library, mean, read, startTestEngine } from "../nodes/testing/probe";

const { sin, cos, tan, sqrt, exp, sinh, cosh, abs, PI } = Math;
const KINDS = library.definitions.get("variation").inputs.find(({ key }) => key === "kind").options;
const SIZE = { width: 50, height: 40 };
const [ARMS, SHAPE] = [5, 0.7];

const roots = (r, angleOf) =>
  Array.from({ length: ARMS }, (_, arm) => polar(r ** (SHAPE / ARMS), (TAU * arm + angleOf(arm)) / ARMS));

/** From the appendix of Draves and Reckase's paper. A random one gives all that it may. */
const PAPER = {
  Linear: ({ x, y }) => [x, y],
  Sinusoidal: ({ x, y }) => [sin(x), sin(y)],
  Spherical: ({ x, y, r }) => times([x, y], r ** -2),
  Swirl: ({ x, y, r }) => turned([x, y], PI / 2 - r * r),
  Horseshoe: ({ r, phi }) => polar(r, 2 * phi),
  Polar: ({ r, theta }) => [theta / PI, r - 1],
  Handkerchief: ({ r, theta }) => times([sin(theta + r), cos(theta - r)], r),
  Heart: ({ r, theta }) => times([sin(theta * r), -cos(theta * r)], r),
  Disc: ({ r, theta }) => times([sin(PI * r), cos(PI * r)], theta / PI),
  Spiral: ({ r, theta }) => times([cos(theta) + sin(r), sin(theta) - cos(r)], 1 / r),
  Hyperbolic: ({ r, theta }) => [sin(theta) / r, r * cos(theta)],
  Diamond: ({ r, theta }) => [sin(theta) * cos(r), cos(theta) * sin(r)],
  Ex: ({ r, theta }) => [1, -1].map((sign) => r * (sin(theta + r) ** 3 + sign * cos(theta - r) ** 3)),
  Julia: ({ r, theta }) => [0, PI].map((omega) => polar(sqrt(r), theta / 2 + omega)),
  Bent: ({ x, y }) => [x >= 0 ? x : 2 * x, y >= 0 ? y : y / 2],
  Fisheye: ({ x, y, r }) => times([y, x], 2 / (r + 1)),
  Exponential: ({ x, y }) => polar(exp(x - 1), PI * y),
  Power: ({ r, theta }) => polar(r ** sin(theta), theta),
  Cosine: ({ x, y }) => [cos(PI * x) * cosh(y), -sin(PI * x) * sinh(y)],
  Eyefish: ({ x, y, r }) => times([x, y], 2 / (r + 1)),
  Bubble: ({ x, y, r }) => times([x, y], 4 / (r * r + 4)),
  Cylinder: ({ x, y }) => [sin(x), y],
  Tangent: ({ x, y }) => [sin(x) / cos(y), tan(y)],
  Cross: ({ x, y }) => times([x, y], 1 / abs(x * x - y * y)),
  Blob: ({ r, theta, phi }) => polar(r * (1 - SHAPE + (SHAPE / 2) * (sin(ARMS * theta) + 1)), phi),
  Curl({ x, y, r, phi }) {
    const divisor = [1 + SHAPE * x, SHAPE * y];
    return polar(r / length(divisor), phi - heading(divisor));
  },
  "Julia N": ({ r, phi }) => roots(r, () => phi),
  "Julia scope": ({ r, phi }) => roots(r, (arm) => (arm % 2 ? -phi : phi)),
};

const engine = await startTestEngine();
afterAll(() => engine.dispose());

const points = drawn("point", [-1.5, 1.5], 7);
const inputs = { point: "<points.value", arms: ARMS, shape: SHAPE };
const results = await read(
  engine,
  {
    points: points.node,
    ...Object.fromEntries(KINDS.map((_, kind) => [`v${kind}`, ["variation", "poem", { ...inputs, kind }]])),
  },
  KINDS.map((_, kind) => `v${kind}.result`),
  SIZE,
);
const resultOf = (name) => results[KINDS.indexOf(name)];

test.each(KINDS.filter((name) => name !== "Blur" && name !== "Gaussian"))("%s is the paper's", (name) => {
  const choices = resultOf(name).map((actual, item) => {
    const [x, y] = points.at(item);
    const expected = PAPER[name]({
      x,
      y,
      r: Math.hypot(x, y),
      theta: Math.atan2(x, y),
      phi: Math.atan2(y, x),
    });
    const options = Array.isArray(expected[0]) ? expected : [expected];
    const errors = options.map((option) => largestError(actual, option) / (1 + length(option) ** 2));
    // Cross has a pole on each diagonal.
    if (options.flat().every(Number.isFinite))
      expect(Math.min(...errors), `at ${x}, ${y}`).toBeLessThan(2e-5);
    return { index: errors.indexOf(Math.min(...errors)), count: options.length };
  });
  const [{ count }] = choices;
  for (let option = 0; option < count && count > 1; option++)
    expect(mean(choices.map(({ index }) => Number(index === option)))).toBeCloseTo(1 / count, 1);
});

test.each([
  ["Blur", 1 / 2, 1 / 3],
  ["Gaussian", 7 / 15, 1 / 3],
])(
  "%s spreads evenly about the origin, with the paper's mean and mean square radius",
  (name, first, second) => {
    const spread = resultOf(name);
    for (const axis of [0, 1]) expect(abs(mean(spread.map((point) => point[axis])))).toBeLessThan(0.03);
    expect(abs(mean(spread.map(length)) - first)).toBeLessThan(0.025);
    expect(abs(mean(spread.map((point) => length(point) ** 2)) - second)).toBeLessThan(0.03);
  },
);

test("Affine resizes, leans, turns and moves in that order, and variations add up by their amounts", async () => {
  const point = "<points.value";
  const [placed, blended] = await read(
    engine,
    {
      points: points.node,
      affine: [
        "affine",
        "poem",
        { point, size: 0.7, stretch: -1.5, lean: 0.4, turn: 50, offset: [0.25, -1] },
      ],
      first: ["variation", "poem", { point, kind: 0, amount: 0.25 }],
      second: ["variation", "poem", { point, kind: 1, amount: -2, others: "<first.result" }],
    },
    ["affine.result", "second.result"],
  );
  const given = placed.map((_, item) => points.at(item));
  const place = ([x, y]) => plus(turned(times([-1.5 * x + 0.4 * y, y], 0.7), radians(50)), [0.25, -1]);
  expect(largestError(placed, given.map(place))).toBeLessThan(1e-5);
  const blend = (each) => plus(times(each, 0.25), times(each.map(sin), -2));
  expect(largestError(blended, given.map(blend))).toBeLessThan(1e-5);
});
