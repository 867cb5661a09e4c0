import { expect, test } from "vitest";
import { recentMarks, secondsLeft } from "./pace";

const after = (fractions) =>
  secondsLeft(fractions.map((fraction, second) => ({ ms: second * 1000, fraction })).reduce(recentMarks, []));

test("a leap at the start does not count toward the time left", () => {
  const steady = Array.from({ length: 10 }, (_, second) => 0.41 + second / 100);
  expect(after([0.01, ...steady])).toBeCloseTo(50);
  expect(after([0.01, 0.41, 0.42])).toBeUndefined();
});
