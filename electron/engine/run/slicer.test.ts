import * as fc from "fast-check";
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

const slicerOf = (global: number[], local: number[], type, { launchLimitMs, ...more } = {}) =>
  new Slicer(
    { global, local },
    { info: { type, computeUnits: 8 }, launchLimitMs },
    { steps: 1, isWatched: true, ...more },
  );
const longestMs = (slicer: Slicer, timeOf: (slice: Slice) => number) =>
  Math.max(...slicesOf(slicer, timeOf).map(({ ms }) => ms));

test("slices are whole work groups that tile the launch, whatever the times", async () => {
  const axis = fc.record({ groups: fc.integer({ min: 1, max: 24 }), local: fc.integer({ min: 1, max: 32 }) });
  const cases = fc.record({
    axes: fc.array(axis, { minLength: 1, maxLength: 3 }),
    rate: fc.constantFrom(0, 1e-6, 1e-3, 10),
    type: fc.constantFrom("cpu", "gpu"),
    steps: fc.constantFrom(1, 1e5, 1e9),
    launchLimitMs: fc.constantFrom(undefined, 2000),
  });
  await fc.assert(
    fc.property(cases, ({ axes, rate, type, ...more }) => {
      const global = axes.map(({ groups, local }) => groups * local);
      const local = axes.map(({ local }) => local);
      const groupsIn = ({ offset, global }: Omit<Slice, "itemCount">) =>
        local.reduce(
          (places, size, axis) =>
            Array.from(
              { length: Math.ceil(global[axis]! / size) },
              (_, group) => offset[axis]! + group * size,
            ).flatMap((start) => places.map((place) => `${place} ${start}`)),
          [""],
        );
      const slicer = slicerOf(global, local, type, more);
      const all = groupsIn({ offset: [0, 0, 0], global });
      expect(all).toEqual(expect.arrayContaining(slicer.samples().flatMap(groupsIn)));
      const slices = slicesOf(slicer, ({ itemCount }) => itemCount * rate);
      expect(slices.flatMap(groupsIn).join()).toBe(all.join());
      expect(slices.reduce((sum, slice) => sum + volume(slice.global), 0)).toBe(volume(global));
    }),
  );
});

test("slices of even work settle near 40 ms", () => {
  const times = slicesOf(slicerOf([2 ** 20], [4], "cpu"), ({ itemCount }) => itemCount / 200).map(
    ({ ms }) => ms,
  );
  for (const ms of times.slice(1, -1)) expect(ms).toBeCloseTo(40, 0);
});

test("a grid of a few very long rows is sliced within them", () => {
  expect(longestMs(slicerOf([1e9, 8], [32, 8], "gpu"), ({ itemCount }) => itemCount / 1e6)).toBeLessThan(50);
});

/** Rows from 200 on cost this much, and those before next to nothing. */
const dearFromRow200 =
  (msPerItem: number, cheapMsPerItem: number) =>
  ({ offset, global }: Slice) =>
    Array.from({ length: global[1]! }, (_, row) =>
      offset[1]! + row < 200 ? cheapMsPerItem : msPerItem,
    ).reduce((sum, ms) => sum + ms * global[0]!, 0);

test("a picture whose first rows are a thousand times cheaper gets no long slice", () => {
  expect(longestMs(slicerOf([1920, 1080], [32, 8], "gpu"), dearFromRow200(5e-3, 5e-6))).toBeLessThan(1500);
});

test.each([undefined, 1e-6])(
  "loops that ended early so far, at %s ms an item, may yet run to their limit",
  (msPerItem) => {
    const slicer = slicerOf([3840, 2160], [32, 8], "gpu", { steps: 1e5, msPerItem, launchLimitMs: 2000 });
    expect(slicer.isWorthSlicing).toBe(true);
    expect(longestMs(slicer, dearFromRow200(1e5 * 2e-7, 1e-6))).toBeLessThan(500);
  },
);

test("a wave that would reset the device is divided, and on a device with no limit it is not", () => {
  const waveItems = 8 * 2048;
  const longest = (launchLimitMs?: number) =>
    longestMs(
      slicerOf([4 * waveItems], [256], "gpu", { steps: 1e5, launchLimitMs }),
      ({ itemCount }) => (3000 * itemCount) / waveItems,
    );
  expect(longest(2000)).toBeLessThanOrEqual(500);
  expect(longest()).toBe(3000);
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
