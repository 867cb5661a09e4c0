import { afterAll, beforeAll, expect, test } from "vitest";
import { TAU, toLight, toSrgb } from "./testing/mathematics";
import { render, sketch, startTestEngine } from "./testing/probe";

const COUNT = 20001;
const absolute = (bound) => () => bound;
const relative = (bound) => (_x, expected) => bound * Math.abs(expected);
const ofAngle = (x) => 1e-6 + 1e-7 * Math.abs(x);

/** A call from core/maths.qbl or core/buffers.qbl, the range of x, the true function, and the error that it states. */
const CLAIMS = [
  ["qb_sin_turns(x)", -3, 3, (x) => Math.sin(TAU * x), absolute(1e-6)],
  ["qb_cos_turns(x)", -3, 3, (x) => Math.cos(TAU * x), absolute(1e-6)],
  ["qb_sin(x)", -200, 200, Math.sin, ofAngle],
  ["qb_cos(x)", -200, 200, Math.cos, ofAngle],
  ["qb_atan2(x, 0.75f)", -30, 30, (x) => Math.atan2(x, 0.75), absolute(1e-6)],
  ["qb_atan2(-0.75f, x)", -30, 30, (x) => Math.atan2(-0.75, x), absolute(1e-6)],
  ["qb_asin(x)", -0.999, 0.999, Math.asin, absolute(2e-6)],
  ["qb_acos(x)", -0.999, 0.999, Math.acos, absolute(2e-6)],
  ["qb_exp2(x)", -100, 100, (x) => 2 ** x, relative(3e-7)],
  ["qb_log2(x)", 1 / 256, 4, Math.log2, absolute(1e-6)],
  ["qb_log2(x * 64.0f)", 1 / 16, 4, (x) => Math.log2(x * 64), absolute(1e-6)],
  ["qb_pow(x, 3.0f)", -4, 4.1, (x) => x ** 3, relative(1e-5)],
  ["qb_tanh(x)", -20, 20, Math.tanh, absolute(1e-6)],
  ["qb_floor(x)", -50, 50, Math.floor, absolute(0)],
  ["qb_ceil(x)", -2e7, 2e7, Math.ceil, absolute(0)],
  ["qb_round(x)", -50, 50, Math.round, absolute(0)],
  ["qb_srgb_to_linear(x)", 0, 1, toLight, absolute(1e-6)],
  ["qb_linear_to_srgb(x)", 0, 1, toSrgb, absolute(1e-6)],
  [
    "qb_decode_channel((uint)x, 65535.0f)",
    0,
    65535,
    (x) => toLight(Math.floor(x) / 65535),
    (x) => toLight((Math.floor(x) + 0.1) / 65535) - toLight(Math.floor(x) / 65535),
  ],
  ["qb_encode_byte(x)", 0, 1, (x) => 255 * toSrgb(x), absolute(0.51)],
];

const engine = await startTestEngine();
let values: Record<string, number[]>;
beforeAll(async () => {
  const verses = CLAIMS.map(
    ([call], index) => `__verse claim${index}(float from, float step, qb_point *pair){
      const float x = from + step * _item;
      *pair = (qb_point){x, ${call}};
    }`,
  );
  const nodes = CLAIMS.flatMap(([call, from, to], index) => [
    [`claim${index}`, [`claim${index}`, "poem", { from, step: (to - from) / (COUNT - 1) }]],
    [`read${index}`, ["@output", "", { value: `<claim${index}.pair` }, { label: call }]],
  ]);
  const document = sketch(
    { poem: ["@poem", "", { domain: 2, count: COUNT }], ...Object.fromEntries(nodes) },
    { scribbles: { "claims.qbl": verses.join("\n") } },
  );
  ({ values } = await render(engine, document));
});
afterAll(() => engine.dispose());

test.each(CLAIMS)("%s is as accurate as it says", (call, _from, _to, truth, allowed) => {
  expect(values[call]).toHaveLength(2 * COUNT);
  const pairs = Array.from({ length: COUNT }, (_, item) => values[call].slice(2 * item, 2 * item + 2));
  const excesses = pairs.map(([x, actual]) => ({
    x,
    excess: Math.abs(actual - truth(x)) - allowed(x, truth(x)),
  }));
  expect(excesses.filter(({ excess }) => !(excess <= 0)).slice(0, 3)).toEqual([]);
});
