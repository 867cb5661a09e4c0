import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Obstacles, overlaps } from "./obstacles";

const corner = fc.integer({ min: -2000, max: 2000 });
const side = fc.oneof(fc.nat(900), fc.nat(20_000));
const rectangle = fc.record({ x: corner, y: corner, width: side, height: side });

test("the obstacle found is the first that overlaps, whatever the sizes", async () => {
  await fc.assert(
    fc.property(fc.array(rectangle), rectangle, (items, box) => {
      const obstacles = new Obstacles();
      for (const item of items) obstacles.add(item);
      expect(obstacles.firstOver(box)).toBe(items.find((item) => overlaps(box, item)));
    }),
  );
});
