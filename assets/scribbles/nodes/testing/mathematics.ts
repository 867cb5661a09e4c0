/** Textbook definitions in double precision, for tests to hold the nodes against. */

export const TAU = 2 * Math.PI;
export const radians = (degrees) => (degrees * Math.PI) / 180;
export const degrees = (angle) => (angle * 180) / Math.PI;
export const clamp = (x, low = 0, high = 1) => Math.min(high, Math.max(low, x));
export const fract = (x) => x - Math.floor(x);
export const mix = (from, to, amount) => from * (1 - amount) + to * amount;
export const smooth = (t) => 3 * clamp(t) ** 2 - 2 * clamp(t) ** 3;
export const triangle = (x) => Math.acos(Math.cos(TAU * x)) / Math.PI;

export const plus = (a, b) => a.map((part, index) => part + b[index]);
export const minus = (a, b) => a.map((part, index) => part - b[index]);
export const times = (a, factor) => a.map((part) => part * factor);
export const dot = (a, b) => a.reduce((sum, part, index) => sum + part * b[index], 0);
export const length = (a) => Math.hypot(...a);
export const heading = ([x, y]) => Math.atan2(y, x);
export const polar = (radius, angle) => [radius * Math.cos(angle), radius * Math.sin(angle)];
export const turned = (point, angle) => polar(length(point), heading(point) + angle);

export const toSrgb = (light) => (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);
export const toLight = (tone) => (tone <= 0.04045 ? tone / 12.92 : ((tone + 0.055) / 1.055) ** 2.4);
export const luminance = ([r, g, b]) => 0.2126 * r + 0.7152 * g + 0.0722 * b;
export const eachChannel = ([r, g, b, alpha], change) => [...[r, g, b].map(change), alpha];
export const premultiplied = (color) => eachChannel(color, (light) => light * color[3]);
export const straight = (color) => eachChannel(color, (light) => light / color[3]);
export const over = (top, behind) =>
  straight(plus(premultiplied(top), times(premultiplied(behind), 1 - top[3])));

/** Straight lines between rows that start with their position, and flat beyond the ends. */
export function interpolate(rows, x) {
  const next = rows.findIndex(([position]) => position > x);
  if (next <= 0) return rows.at(next).slice(1);
  const [[from, ...low], [to, ...high]] = [rows[next - 1], rows[next]];
  return low.map((part, index) => mix(part, high[index], (x - from) / (to - from)));
}

export const rowsOf = (list, width) =>
  Array.from({ length: list.length / width }, (_, row) => list.slice(row * width, (row + 1) * width));

export function fromSegment(point, from, to) {
  const side = minus(to, from);
  const along = clamp(dot(minus(point, from), side) / (dot(side, side) || 1));
  return length(minus(point, plus(from, times(side, along))));
}

/** The distance to the nearest side, negative where a ray from the point crosses an odd number of them. */
export function fromPolygon(point, corners) {
  const sides = corners.map((corner, index) => [corner, corners[(index + 1) % corners.length]]);
  const [x, y] = point;
  const crossed = sides.filter(
    ([[ax, ay], [bx, by]]) => ay > y !== by > y && x < mix(ax, bx, (y - ay) / (by - ay)),
  );
  return Math.min(...sides.map(([from, to]) => fromSegment(point, from, to))) * (crossed.length % 2 ? -1 : 1);
}

/** Many points along a circle, from one angle to another. */
export const arcPoints = (centre, radius, from, to, count = 600) =>
  Array.from({ length: count + 1 }, (_, index) => plus(centre, polar(radius, mix(from, to, index / count))));
