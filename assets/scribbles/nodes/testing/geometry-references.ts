import { COLOUR_REFERENCES, mixColors } from "./colour-references";
import {
  arcPoints,
  clamp,
  dot,
  eachChannel,
  fract,
  fromPolygon,
  fromSegment,
  heading,
  length,
  minus,
  mix,
  over,
  plus,
  polar,
  radians,
  TAU,
  times,
  triangle,
  turned,
} from "./mathematics";

const starCorners = (centre, radius, tips, waist, angle) =>
  Array.from({ length: 2 * tips }, (_, index) =>
    plus(centre, polar(index % 2 ? radius * waist : radius, radians(angle - 90) + (index * Math.PI) / tips)),
  );

/** The distance to a box of any dimension about the origin: to its nearest point, or from inside to its nearest side. */
function fromBox(point, halves) {
  const outside = length(
    minus(
      point,
      point.map((x, axis) => clamp(x, -halves[axis], halves[axis])),
    ),
  );
  return outside || -Math.min(...point.map((x, axis) => halves[axis] - Math.abs(x)));
}

function fromRoundedBox(point, size, corners) {
  const radius = Math.min(corners, ...times(size, 0.5));
  return (
    fromBox(
      point,
      size.map((side) => side / 2 - radius),
    ) - radius
  );
}

/** Of the tiles around, the one whose middle is nearest. */
function nearestHexagon(point, size) {
  const [across, down] = [[size, 0], polar(size, TAU / 6)];
  const row = Math.round(point[1] / down[1]);
  const column = Math.round(point[0] / size - row / 2);
  const middles = [-1, 0, 1].flatMap((i) =>
    [-1, 0, 1].map((j) => plus(times(across, column + i), times(down, row + j))),
  );
  return middles.sort((a, b) => length(minus(a, point)) - length(minus(b, point)))[0];
}

function escapeTime(z, c, formula, steps) {
  let count = 0;
  for (; count < steps && length(z) < 256; count++) {
    const from = formula === 2 ? z.map(Math.abs) : z;
    const power = formula === 1 ? 3 : 2;
    z = plus(polar(length(from) ** power, heading(from) * power), c);
  }
  if (length(z) < 256) return { shade: 0, count, inside: 1 };
  const smooth = Math.max(0, count - Math.log(Math.log2(length(z))) / Math.log(formula === 1 ? 3 : 2));
  return { shade: Math.sqrt(smooth / steps), count: smooth, inside: 0 };
}

const coverage = (shape, { width }) => clamp(0.5 - (shape * width) / 4);
const withMask = (distance) => (inputs, size) => ({
  shape: distance(inputs),
  mask: coverage(distance(inputs), size),
});

export const GEOMETRY_REFERENCES = {
  move: ({ point, offset }) => plus(point, offset),
  turn: ({ point, angle }) => turned(point, radians(angle)),
  scale: ({ point, size, stretch }) => point.map((x, axis) => x * size * stretch[axis]),
  swirl: ({ point, twist, shape }) =>
    turned(point, twist * [0.25 ** dot(point, point), length(point), dot(point, point)][shape]),
  slant: ({ point: [x, y], lean }) => [x - lean * y, y],
  displace: ({ point, by, amount }) => plus(point, times(by, amount)),
  ripple({ point, shape, height, spacing, shift }) {
    const push = height * Math.sin(TAU * ([length(point), ...point][shape] / spacing - shift));
    return plus(point, [polar(push, heading(point)), [0, push], [push, 0]][shape]);
  },
  bulge({ point, centre, radius, zoom }) {
    const t = length(minus(point, centre)) / radius;
    return t > 1
      ? point
      : plus(centre, polar((radius * zoom * t) / (1 + (zoom - 1) * t), heading(minus(point, centre))));
  },
  polar({ point, style, radius }) {
    const [x, y] = point;
    if (style === 3)
      return [4 * fract((heading(point) + (3 * TAU) / 4) / TAU) - 2, 1 - length(point) / radius];
    return polar(radius * [1 - y, 1 / (1 + y), Math.exp((-y * TAU) / 4)][style], ((x - 1) * TAU) / 4);
  },
  inside_out: ({ point, centre, radius }) =>
    plus(centre, polar(radius ** 2 / length(minus(point, centre)), heading(minus(point, centre)))),
  perspective: ({ point: [x, y], horizon, height }) => ({
    result: plus([0, 2.5], times([x, -2], height / Math.abs(y - horizon))),
    nearness: y - horizon,
  }),
  tile({ point, layout, size }) {
    const row = Math.round(point[1] / size);
    const shift = layout === 2 ? Math.abs(row % 2) / 2 : 0;
    const cell = [Math.round(point[0] / size - shift) + shift, row];
    const centre = layout === 3 ? nearestHexagon(point, size) : times(cell, size);
    const within = minus(point, centre);
    const border =
      layout === 3
        ? fromPolygon(within, starCorners([0, 0], size / Math.sqrt(3), 3, 1, 0))
        : fromBox(within, [size / 2, size / 2]);
    return {
      result: within.map((x, axis) => (layout === 1 && cell[axis] % 2 ? -x : x)),
      centre,
      border: -border,
    };
  },
  mirror({ point, angle, offset }) {
    const [x, y] = turned(point, -radians(angle));
    return turned([offset - Math.abs(x - offset), y], radians(angle));
  },
  kaleidoscope: ({ point, petals, angle }) =>
    polar(
      length(point),
      radians(angle) + (triangle((heading(point) / TAU + 0.25) * petals) * Math.PI) / petals,
    ),
  pixelate: ({ point, size }) => point.map((x) => (Math.floor(x / size) + 0.5) * size),
  gradient({ point, shape, centre, size, angle }) {
    const [x, y] = times(turned(minus(point, centre), -radians(angle)), 2 / size);
    return clamp(
      [(x + 1) / 2, Math.hypot(x, y), Math.abs(x) + Math.abs(y), fract(Math.atan2(y, x) / TAU)][shape],
    );
  },
  circle: withMask(({ point, centre, radius }) => length(minus(point, centre)) - radius),
  rectangle: withMask(({ point, centre, size, corners, angle }) =>
    fromRoundedBox(turned(minus(point, centre), -radians(angle)), size, corners),
  ),
  star: withMask(({ point, centre, radius, tips, waist, angle }) =>
    fromPolygon(point, starCorners(centre, radius, tips, waist, angle)),
  ),
  polygon: withMask(({ point, centre, radius, sides, angle }) =>
    fromPolygon(
      point,
      starCorners(centre, radius, sides, 1, angle).filter((_, index) => index % 2 === 0),
    ),
  ),
  line: withMask(({ point, from, to, width }) => fromSegment(point, from, to) - width / 2),
  arc: withMask(({ point, centre, radius, width, start, sweep }) => {
    const path = arcPoints(centre, radius, radians(start - 90), radians(start + sweep - 90), 2000);
    return Math.min(...path.slice(1).map((to, index) => fromSegment(point, path[index], to))) - width / 2;
  }),
  heart: withMask(({ point, centre, size }) => {
    const reach = size / Math.SQRT2;
    const lobe = (side, from) =>
      arcPoints([(side * reach) / 2, -reach / 2], size / 2, radians(from), radians(from + 180));
    return fromPolygon(minus(point, centre), [[0, reach], ...lobe(-1, 135), ...lobe(1, 225)]);
  }),
  // The quadratic smooth minimum.
  combine_shapes({ operation, a, b, melt, color_a, color_b }) {
    const [x, y, sign] = [
      [a, b, 1],
      [-a, b, -1],
      [-a, -b, -1],
    ][operation];
    const h = clamp(0.5 + (x - y) / (2 * melt));
    return { shape: sign * (mix(x, y, h) - melt * h * (1 - h)), color: mixColors(color_a, color_b, h) };
  },
  outline: ({ shape, width, offset }, size) => ({
    result: Math.abs(shape - offset) - width / 2,
    mask: coverage(shape - offset - width / 2, size) - coverage(shape - offset + width / 2, size),
  }),
  fill: ({ shape, color, background, grow }, size) =>
    over(color.with(3, color[3] * coverage(shape - grow, size)), background),
  glow({ shape, color, background, reach, strength }, size) {
    const light = eachChannel(
      color,
      (part) => part / (1 + Math.max(0, shape) / reach) ** 2 + 0.7 * coverage(shape, size),
    );
    return COLOUR_REFERENCES.add_light({ color: background, light, strength });
  },
  sphere: ({ place, centre, radius }) => length(minus(place, centre)) - radius,
  box: ({ place, centre, size, corners }) => fromRoundedBox(minus(place, centre), size, corners),
  torus({ place, centre, radius, thickness }) {
    const [x, y, z] = minus(place, centre);
    const [ringX, ringZ] = polar(radius, heading([x, z]));
    return length([x - ringX, y, z - ringZ]) - thickness / 2;
  },
  cylinder({ place, centre, radius, height, corners }) {
    const [x, y, z] = minus(place, centre);
    return fromRoundedBox([Math.hypot(x, z), y], [2 * radius, height], corners);
  },
  ground: ({ place, height }) => place[1] - height,
  lattice({ place, size, thickness }) {
    const angles = times(place, TAU / size);
    const gyroid = dot(
      angles.map(Math.sin),
      [1, 2, 0].map((axis) => Math.cos(angles[axis])),
    );
    return (Math.abs(gyroid) * size) / (TAU * Math.sqrt(3)) - thickness / 2;
  },
  turn_3d({ place, centre, spin, tip }) {
    const [ss, cs, st, ct] = [spin, tip].flatMap((angle) => [
      Math.sin(radians(angle)),
      Math.cos(radians(angle)),
    ]);
    // Where the solid's own right, up and front point.
    const axes = [
      [cs, 0, -ss],
      [st * ss, ct, st * cs],
      [ct * ss, -st, ct * cs],
    ];
    return axes.map((axis) => dot(axis, minus(place, centre)));
  },
  repeat_3d({ place, spacing }) {
    const centre = place.map((x, axis) => Math.round(x / spacing[axis]) * spacing[axis]);
    return { result: minus(place, centre), centre };
  },
  mandelbrot: ({ point, formula, centre, zoom, steps }) =>
    escapeTime([0, 0], plus(centre, times(point, 1 / zoom)), formula, steps),
  julia: ({ point, formula, c, zoom, steps }) => escapeTime(times(point, 1 / zoom), c, formula, steps),
};
