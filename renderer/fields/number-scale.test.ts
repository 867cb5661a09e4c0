import { expect, test } from "vitest";
import { dragged, fillOf, formatNumber, stepped } from "./number-scale";

const unit = { type: "number", min: 0, max: 1 } as const;
const count = { type: "integer", min: 1, max: 10_000, logarithmic: true } as const;

test("a drag gives round values and stops at the ends", () => {
  expect(dragged(unit, 0.1, 41.3, false)).toBe(0.31);
  expect(dragged(unit, 0.1, 41.3, true)).toBeCloseTo(0.3065, 2);
  expect(dragged(unit, 0.1, 900, false)).toBe(1);
});

test("a value typed beyond an end does not jump when dragged", () => {
  expect(dragged(unit, 5, -2, false)).toBe(4.99);
});

test("a logarithmic slider moves by ratios", () => {
  expect(dragged(count, 10, 50, false)).toBe(100);
  expect(fillOf(count, 100)).toBeCloseTo(0.5);
});

test("an arrow key always moves a whole number, within its ends", () => {
  expect(stepped(count, 1, 1, false)).toBe(2);
  expect(stepped(count, 1, -1, false)).toBe(1);
  expect(stepped(count, 5000, 1, true)).toBe(5001);
  expect(stepped(unit, 0.5, 1, true)).toBe(0.501);
});

test("numbers are shown short", () => {
  expect([1 / 3, 100_000, -2, 0].map(formatNumber)).toEqual(["0.3333", "100\u202f000", "-2", "0"]);
});
