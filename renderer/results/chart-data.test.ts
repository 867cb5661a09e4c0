import { expect, test } from "vitest";
import { readItems } from "#shared/table/items";
import { rangeOf } from "../viewer/items";
import { binnedData, MAX_POINT_COUNT, placedData } from "./chart-data";

const items = (values) =>
  readItems({ format: "number", bytes: new Uint8Array(Float32Array.from(values).buffer) });
const binned = (values) => binnedData(items(values), rangeOf(items(values)));

test("points are put in order across, with gaps where a value is missing", () => {
  const { x, y } = placedData("scatter", items([1, Number.NaN, 3, 4]), items([5, 2, Number.NaN, -1]));
  expect([x, y]).toEqual([
    [-1, 2, 5],
    [4, null, 1],
  ]);
});

test("a long line keeps its spikes, and a long scatter says that it is thinned", () => {
  const values = new Array(300_007).fill(0).with(123_457, 9).with(200_001, -4);
  const { x, y } = placedData("line", items(values));
  expect(x.length).toBeLessThanOrEqual(MAX_POINT_COUNT);
  expect([x[y.indexOf(9)], x[y.indexOf(-4)]]).toEqual([123_457, 200_001]);
  expect(placedData("scatter", items(values)).stride).toBe(16);
});

test("bins have round edges, which belong to the bin above", () => {
  const { x, y } = binned([...Array.from({ length: 100 }, (_, index) => index / 100), Number.NaN, Infinity]);
  expect(y).toEqual(Array(10).fill(10));
  expect(x[0]).toBeCloseTo(0.05);
});

test("equal values make one bin, and no values none", () => {
  expect(binned([7, 7, 7]).y).toEqual([3]);
  expect(binned([1e30, 1e30]).y).toEqual([2]);
  expect(binned([Number.NaN]).y).toEqual([]);
});
