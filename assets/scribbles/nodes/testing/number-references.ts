import {
  clamp,
  degrees,
  dot,
  fract,
  heading,
  interpolate,
  length,
  minus,
  mix,
  plus,
  polar,
  radians,
  rowsOf,
  smooth,
  TAU,
  times,
  triangle,
} from "./mathematics";

const orZero = (value) => (Number.isFinite(value) ? value : 0);

/** Survival and birth in the usual notation, in the order of Life rule's menu. */
const LIFE_RULES = ["3/23", "36/23", "3678/34678", "3/12345", "3/45678", "2/"];

/** By node type: its outputs, or its first alone, for its inputs. */
export const NUMBER_REFERENCES = {
  number: ({ value }) => value,
  add: ({ a, b }) => a + b,
  subtract: ({ a, b }) => a - b,
  multiply: ({ a, b }) => a * b,
  divide: ({ a, b }) => orZero(a / b),
  power: ({ value, exponent }) => orZero(value ** exponent),
  mix_values: ({ from, to, amount }) => mix(from, to, amount),
  steps: ({ value, steps }) => Math.floor(value * steps) / steps,
  wrap_value: ({ value, period }) => ((value % period) + period) % period,
  min_max: ({ keep, a, b }) => [Math.min, Math.max][keep](a, b),
  round_value({ way, value }) {
    const result = [Math.round, Math.floor, Math.ceil, Math.trunc][way](value);
    return { result, rest: value - result };
  },
  apply_function: ({ kind, value: x }) =>
    orZero(
      [Math.abs(x), -x, Math.sign(x), 1 - x, x * x, Math.sqrt(x), 1 / x, Math.exp(x), Math.log(x)][kind],
    ),
  trigonometry: ({ kind, value }) =>
    kind < 3
      ? [Math.sin, Math.cos, Math.tan][kind](radians(value))
      : degrees([Math.asin(clamp(value, -1)), Math.acos(clamp(value, -1)), Math.atan(value)][kind - 3]),
  limit_value: ({ value, low, high }) => clamp(value, low, high),
  change_range({ value, from_low, from_high, to_low, to_high, ends }) {
    const t = (value - from_low) / (from_high - from_low);
    return mix(to_low, to_high, [t, clamp(t), smooth(t)][ends]);
  },
  ease: ({ style, value: t }) =>
    [
      smooth(t),
      t ** 3,
      1 + (t - 1) ** 3,
      1 + 3 * (t - 1) ** 3 + 2 * (t - 1) ** 2,
      1 + (t - 1) ** 3 * Math.cos(3 * TAU * t),
    ][style],
  curve: ({ value, curve }) => interpolate(rowsOf(curve, 2), value)[0],
  wave({ value, shape, frequency, shift, low, high }) {
    const x = value * frequency + shift;
    return mix(low, high, [Math.sin(Math.PI * x) ** 2, triangle(x), fract(x), Math.round(fract(x))][shape]);
  },
  compare: ({ a, test, b }) => Number([a < b, a <= b, a === b, a !== b, a >= b, a > b][test]),
  between: ({ value, low, high }) => Number(low <= value && value <= high),
  logic: ({ rule, a, b }) => Number([a + b === 2, a + b > 0, a + b === 1, a + b === 0, a > b][rule]),
  choose: ({ condition, yes, no }) => (condition ? yes : no),
  make_point: ({ x, y }) => [x, y],
  split_point: ({ point: [x, y] }) => ({ x, y }),
  make_vector: ({ x, y, z }) => [x, y, z],
  split_vector: ({ vector: [x, y, z] }) => ({ x, y, z }),
  length_and_angle: ({ point }) => ({ length: length(point), angle: degrees(heading(point)) }),
  point_at_angle: ({ length, angle, centre }) => plus(centre, polar(length, radians(angle))),
  distance_between({ from, to }) {
    const distance = length(minus(to, from));
    return { distance, direction: times(minus(to, from), 1 / distance) };
  },
  dot_and_cross: ({ a, b }) => ({
    along: dot(a, b),
    across: [1, 2, 0].map((i) => a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i]),
  }),
  complex_maths: ({ a, operation, b }) =>
    [
      polar(length(a) * length(b), heading(a) + heading(b)),
      polar(length(a) / length(b), heading(a) - heading(b)),
      polar(length(a) ** b[0] / Math.exp(b[1] * heading(a)), b[0] * heading(a) + b[1] * Math.log(length(a))),
    ][operation],
  life_rule: ({ alive, neighbours, rule }) => Number(LIFE_RULES[rule].split("/")[alive].includes(neighbours)),
  wrap_around: ({ point, size }) => point.map((x, axis) => x - size[axis] * Math.round(x / size[axis])),
  brush: ({ point, centre, pressed, radius }) =>
    pressed * smooth(2 - (2 * length(minus(point, centre))) / radius),
  strange_attractor: ({ point: [x, y], formula, a, b, c, d }) =>
    formula === 0
      ? [Math.sin(a * y) + c * Math.cos(a * x), Math.sin(b * x) + d * Math.cos(b * y)]
      : [Math.sin(a * y) - Math.cos(b * x), Math.sin(c * x) - Math.cos(d * y)],
};
