import {
  clamp,
  dot,
  eachChannel,
  fract,
  interpolate,
  length,
  luminance,
  mix,
  over,
  plus,
  premultiplied,
  rowsOf,
  smooth,
  straight,
  times,
  toLight,
  toSrgb,
  triangle,
} from "./mathematics";

const inTones = (color, change) =>
  eachChannel(color, (light, index) => toLight(change(toSrgb(light), index)));

function fromHsv(hue, saturation, value) {
  const [sixth, part] = [Math.floor(hue * 6) % 6, fract(hue * 6)];
  const [v, p, q, t] = [0, 1, part, 1 - part].map((share) => value * (1 - saturation * share));
  return [
    [v, t, p],
    [q, v, p],
    [p, v, t],
    [p, q, v],
    [t, p, v],
    [v, p, q],
  ][sixth];
}

/** In the order of Blend's menu. Soft light is Pegtop's. */
const BLENDS = [
  (top, base) => top * base,
  (top, base) => 1 - (1 - top) * (1 - base),
  (top, base) => top + base,
  ...[
    (top, base) => (base < 0.5 ? 2 * top * base : 1 - 2 * (1 - top) * (1 - base)),
    (top, base) => (1 - 2 * top) * base ** 2 + 2 * top * base,
  ].map((blend) => (top, base) => toLight(blend(toSrgb(top), toSrgb(base)))),
  Math.min,
  Math.max,
  (top, base) => Math.abs(top - base),
  (top, base) => Math.max(0, base - top),
  (top) => top,
];

export const mixColors = (from, to, amount) =>
  straight(plus(times(premultiplied(from), 1 - amount), times(premultiplied(to), amount)));

export const COLOUR_REFERENCES = {
  solid_color: ({ color }) => color,
  make_color: ({ red, green, blue, alpha }) => eachChannel([red, green, blue, alpha], toLight),
  split_color({ color }) {
    const [red, green, blue, alpha] = eachChannel(color, toSrgb);
    return { red, green, blue, alpha };
  },
  brightness: ({ color }) => ({ brightness: toSrgb(luminance(color)), light: luminance(color) }),
  from_hsv: ({ hue, saturation, value, alpha }) => [...fromHsv(hue, saturation, value).map(toLight), alpha],
  to_hsv({ color }) {
    const [r, g, b] = color.map(toSrgb);
    const [value, least] = [Math.max(r, g, b), Math.min(r, g, b)];
    const [start, rise] = value === r ? [0, g - b] : value === g ? [2, b - r] : [4, r - g];
    return { hue: fract((start + rise / (value - least)) / 6), saturation: 1 - least / value, value };
  },
  lay_over: ({ top, background }) => over(top, background),
  mix_colors: ({ from, to, amount }) => mixColors(from, to, amount),
  opacity: ({ color, opacity }) => color.with(3, color[3] * opacity),
  // The general formula of the W3C's Compositing and Blending.
  blend({ top, background, mode, opacity }) {
    const [a, b] = [top[3] * opacity, background[3]];
    const both = (light, i) =>
      a * (1 - b) * light + a * b * BLENDS[mode](light, background[i]) + (1 - a) * b * background[i];
    return straight(eachChannel(top, both).with(3, a + b - a * b));
  },
  add_light({ color, light, strength }) {
    const added = times(premultiplied(light), strength).slice(0, 3);
    return straight([...plus(added, premultiplied(color)), mix(color[3], 1, clamp(Math.max(...added)))]);
  },
  trails: ({ fresh, before, length }) => over(fresh, before.with(3, before[3] * 0.5 ** (1 / length))),
  color_ramp({ value, ramp, ends }) {
    const stops = rowsOf(ramp, 5).map(([at, ...color]) => [
      at,
      ...premultiplied(eachChannel(color, toLight)),
    ]);
    return straight(interpolate(stops, [value, fract(value), triangle(value / 2)][ends]));
  },
  exposure: ({ color, stops }) => eachChannel(color, (light) => light * 2 ** stops),
  contrast: ({ color, contrast }) => eachChannel(color, (light) => 0.18 * (light / 0.18) ** contrast),
  saturation: ({ color, saturation }) =>
    eachChannel(color, (light) => Math.max(0, mix(luminance(color), light, saturation))),
  // Each channel is a wave round the wheel, a third of a turn from the next.
  shift_hue: ({ color, angle }) =>
    eachChannel(color, (_, to) => {
      const shares = [0, 1, 2].map(
        (from) => (1 + 2 * Math.cos(2 * Math.PI * (angle / 360 + (from - to) / 3))) / 3,
      );
      return Math.max(0, dot(shares, color));
    }),
  white_balance({ color, warmth, tint }) {
    const gains = [2 ** warmth, 2 ** -tint, 2 ** -warmth];
    return eachChannel(color, (light, index) => (light * gains[index]) / luminance(gains));
  },
  levels: ({ color, black, white, middle }) =>
    inTones(color, (tone) => clamp((tone - black) / (white - black)) ** (1 / middle)),
  tone_curve: ({ color, curve, channel }) =>
    inTones(color, (tone, index) =>
      channel === 0 || channel === index + 1 ? interpolate(rowsOf(curve, 2), tone)[0] : tone,
    ),
  mix_channels: ({ color, red, green, blue }) =>
    eachChannel(color, (_, index) => dot([red, green, blue][index], color)),
  soften_highlights: ({ color, gain }) => eachChannel(color, (light) => -Math.expm1(-light * gain)),
  invert: ({ color }) => inTones(color, (tone) => 1 - tone),
  posterise: ({ color, tones }) => inTones(color, (tone) => Math.round(tone * (tones - 1)) / (tones - 1)),
  threshold({ color, level, softness }) {
    const mask = smooth(0.5 + (toSrgb(luminance(color)) - level) / softness);
    return { result: eachChannel(color, () => mask), mask };
  },
  vignette({ color, point: [x, y], amount, start }, { width, height }) {
    const outward = Math.hypot(x / 2, y / ((2 * height) / width)) / Math.SQRT2;
    return eachChannel(color, (light) => light * (1 - amount * smooth((outward - start) / (1 - start))));
  },
  relief({ color, slope, height, angle, gloss }) {
    const unit = (vector) => times(vector, 1 / length(vector));
    const normal = unit([...times(slope, -height), 1]);
    const light = unit([Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180), 1]);
    const shine = gloss * Math.exp(80 * (dot(normal, unit(plus(light, [0, 0, 1]))) - 1));
    return eachChannel(
      color,
      (part) => part * mix(1, Math.max(0, dot(normal, light)) / light[2], 0.8) + shine,
    );
  },
};
