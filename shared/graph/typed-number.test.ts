import { expect, test } from "vitest";
import { parseTypedNumber } from "./typed-number";

test.each([
  ["0.5", 0.5],
  ["0,5", 0.5],
  [",5", 0.5],
  ["0,125", 0.125],
  ["1.125", 1.125],
  [" −2,5 ", -2.5],
  ["1/3", 1 / 3],
  ["1,5 + 2,25", 3.75],
  ["2*pi", 2 * Math.PI],
  ["2^10", 1024],
  ["1e6", 1e6],
  ["sqrt(2,25)", 1.5],
  ["max(1,2)", 2],
  ["50%", 0.5],
  ["1,000,000", 1e6],
  ["1.000.000", 1e6],
  ["1\u202f000", 1000],
  ["1,234.5", 1234.5],
  ["1.234,5", 1234.5],
  ["1 234,567", 1234.567],
])("%s is read", (text, value) => {
  expect(parseTypedNumber(text)).toEqual({ value });
});

test.each([
  ["1,000", "Type 1000 or 1.000"],
  ["2 * 1,500", "Type 1500 or 1.500"],
  ["", "Type a number"],
  ["red", "not a number"],
  ["1,2,3", "not a number"],
  ["1 2", "not a number"],
  ["0/0", "not a number"],
  ["1/0", "too large"],
])("%s is refused", (text, reason) => {
  expect(parseTypedNumber(text)).toEqual({ error: expect.stringContaining(reason) });
});
