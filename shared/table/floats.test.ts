import { expect, test } from "vitest";
import { formatFloat, nearestFloat, printsBack } from "./floats";

test.each([
  // 1 + 2^-24 lies halfway between 1 and the next float, and these all round to it as doubles.
  ["1.000000059604644775390625", 1],
  ["1.00000005960464477539062500001", 1 + 2 ** -23],
  ["-1.00000005960464477539062500001", -1 - 2 ** -23],
  ["1.00000017881393432617187499999", 1 + 2 ** -23],
  ["1.000000178813934326171875", 1 + 2 ** -22],
  ["16777217", 16777216],
  ["1677721700000000000001e-14", 16777218],
  ["9007199791611905", 2 ** 53 + 2 ** 30],
  ["7.0064923216240853547e-46", 2 ** -149],
  ["7.0064923216240853546e-46", 0],
  ["0.1", Math.fround(0.1)],
])("%s is rounded once, to the nearest float", (decimal, float) => {
  expect(nearestFloat(decimal)).toBe(float);
});

test.each([
  ["16777216", true],
  ["16777217", false],
  ["1735689601", false],
  ["3000000000", true],
  ["1234567890123456789", false],
  ["1500000.75", true],
  ["99999.9", true],
  ["3.14159265", false],
  ["2.500000000", true],
  ["1e20", true],
  ["1e-60", false],
  ["00501", false],
  ["0.000000", true],
])("whether %s prints back is %s", (decimal, expected) => {
  expect(printsBack(decimal, nearestFloat(decimal))).toBe(expected);
});

test("any six digits print back as the same number", () => {
  for (let digits = 100_003; digits < 1_000_000; digits += 997) {
    for (let power = -12; power <= 1; power++) {
      const decimal = `${digits}e${power}`;
      expect(Number(formatFloat(nearestFloat(decimal)))).toBe(Number(decimal));
    }
  }
});
