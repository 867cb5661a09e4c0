import { expect, test } from "vitest";
import { readItems } from "#shared/table/items";
import { formatItem, paintField, rangeOf } from "./items";

const floats = (format: string, values: number[]) =>
  readItems({ name: "", format, shape: [], bytes: new Uint8Array(Float32Array.from(values).buffer) });

test("values are printed as the shortest decimals that are the same floats", () => {
  expect(formatItem(floats("point", [0.1, 1 / 3, 5, 16_777_216]), 0)).toBe("0.1, 0.33333334");
  expect(formatItem(floats("point", [0.1, 1 / 3, 5, 16_777_216]), 1)).toBe("5, 16777216");
});

test("a range covers every component", () => {
  const items = floats("vector", [1, 2, 3, 4, 5, 6]);
  expect(formatItem(items, 1)).toBe("4, 5, 6");
  expect(rangeOf(items)).toEqual({ min: 1, max: 6, invalidCount: 0 });
});

test("a field goes from black to white over its range, and marks what is not finite", () => {
  const items = floats("number", [-2, 6, Number.NaN, Number.POSITIVE_INFINITY]);
  expect(rangeOf(items)).toEqual({ min: -2, max: 6, invalidCount: 2 });
  expect([...paintField(items, rangeOf(items), 0, 3)]).toEqual([
    0, 0, 0, 255, 255, 255, 255, 255, 255, 0, 255, 255,
  ]);
});
