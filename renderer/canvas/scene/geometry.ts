import type { Point } from "#shared/graph/edits/edit";
import { boundsOf, type Rectangle } from "#shared/graph/edits/layout";

export function contains(rect: Rectangle, { x, y }: Point): boolean {
  return x >= rect.x && x <= rect.x + rect.width && y >= rect.y && y <= rect.y + rect.height;
}

export function encloses(outer: Rectangle, inner: Rectangle): boolean {
  return contains(outer, inner) && contains(outer, { x: inner.x + inner.width, y: inner.y + inner.height });
}

export function grown({ x, y, width, height }: Rectangle, margin: number): Rectangle {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

export function shifted<T extends Point>(item: T, by: Point): T {
  return { ...item, x: item.x + by.x, y: item.y + by.y };
}

export function centreOf({ x, y, width, height }: Rectangle): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function spanOf(points: readonly Point[]): Rectangle {
  return boundsOf(points.map(({ x, y }) => ({ x, y, width: 0, height: 0 })));
}

/** A wire's cubic Bézier: it leaves an output to the right and enters an input from the left. */
export type Curve = readonly [Point, Point, Point, Point];

export function curveBetween(from: Point, to: Point): Curve {
  const across = to.x - from.x;
  const slack = Math.min(40, distance(from, to) / 3);
  const reach = across >= 0 ? Math.max(across / 2, slack) : Math.min(160, slack - across / 3);
  return [from, { x: from.x + reach, y: from.y }, { x: to.x - reach, y: to.y }, to];
}

export function curvePath([a, b, c, d]: Curve): string {
  return `M${a.x},${a.y} C${b.x},${b.y} ${c.x},${c.y} ${d.x},${d.y}`;
}

export function pointOn([a, b, c, d]: Curve, t: number): Point {
  const s = 1 - t;
  const along = (axis: "x" | "y"): number =>
    s ** 3 * a[axis] + 3 * s * t * (s * b[axis] + t * c[axis]) + t ** 3 * d[axis];
  return { x: along("x"), y: along("y") };
}

export function distanceToCurve(curve: Curve, point: Point): number {
  const steps = Math.min(1000, 12 + Math.ceil(distance(curve[0], curve[3]) / 3));
  let nearest = Infinity;
  for (let step = 0; step <= steps; step++)
    nearest = Math.min(nearest, distance(pointOn(curve, step / steps), point));
  return nearest;
}
