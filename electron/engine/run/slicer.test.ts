import fc from "fast-check";
import { expect, test } from "vitest";
import { KernelTiming } from "./kernel-timing";
import { type Slice, Slicer } from "./slicer";
import { volume } from "./work-size";

function slicesOf(slicer: Slicer, timeOf: (slice: Slice) => number) {
  const slices = [];
  while (slicer.fraction < 1) {
    const slice = slicer.next();
    slicer.observe(slice, timeOf(slice));
    slices.push({ ...slice, ms: timeOf(slice) });
  }
  return slices;
}

test("slices are whole work groups that tile the launch, whatever the times", () => {
  const axis = fc.record({
    groups: fc.integer({ min: 1, max: 300 }),
    local: fc.integer({ min: 1, max: 32 }),
  });
  const shapes = fc.array(axis, { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(
      shapes,
      fc.constantFrom(0, 1e-6, 1e-3, 10),
      fc.constantFrom("cpu", "gpu"),
      (axes, rate, type) => {
        const size = {
          global: axes.map(({ groups, local }) => groups * local),
          local: axes.map(({ local }) => local),
        };
        const slices = slicesOf(
          new Slicer(size, { type, computeUnits: 3 }, undefined, true),
          ({ itemCount }) => itemCount * rate,
        );
        let itemCount = 0;
        for (const { offset, global } of slices) {
          expect(global.every((count, index) => count > 0 && count % size.local[index]! === 0)).toBe(true);
          const before = offset.map((start, index) =>
            global[index] === size.global[index] ? global[index]! : start,
          );
          if (slices.length > 1) expect(volume(before)).toBe(itemCount);
          itemCount += volume(global);
        }
        expect(itemCount).toBe(volume(size.global));
      },
    ),
  );
});

test("slices of even work settle near 40 ms", () => {
  const slicer = new Slicer(
    { global: [2 ** 20], local: [4] },
    { type: "cpu", computeUnits: 8 },
    undefined,
    true,
  );
  const times = slicesOf(slicer, ({ itemCount }) => itemCount / 200).map(({ ms }) => ms);
  for (const ms of times.slice(1, -1)) expect(ms).toBeCloseTo(40, 0);
});

test("a picture whose first rows are a thousand times cheaper gets no long slice", () => {
  const slicer = new Slicer(
    { global: [1920, 1080], local: [32, 8] },
    { type: "gpu", computeUnits: 8 },
    undefined,
    true,
  );
  const rowMs = (row: number) => (row < 200 ? 0.01 : 10);
  const timeOf = ({ offset, global }: Slice) =>
    Array.from({ length: global[1]! }, (_, row) => rowMs(offset[1]! + row)).reduce((sum, ms) => sum + ms);
  expect(Math.max(...slicesOf(slicer, timeOf).map(({ ms }) => ms))).toBeLessThan(1500);
});

test("a kernel's guess grows with its values, survives its tiny passes, and forgets what proved wrong", () => {
  const timing = new KernelTiming();
  expect(timing.msPerItem([1e6])).toBeUndefined();
  timing.record(2, 1e6, [1e6]);
  timing.record(0.01, 10, [10]);
  expect(timing.msPerItem([1e6])).toBe(2e-6);
  expect(timing.msPerItem([4e6])).toBe(32e-6);
  timing.record(500, 1e6, [1e6]);
  expect(timing.msPerItem([1e6])).toBe(500e-6);
});
