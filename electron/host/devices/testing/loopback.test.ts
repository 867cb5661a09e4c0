import { expect, test } from "vitest";
import { requireOnlyLoopback } from "./loopback";

const HEADING = "Inter-|   Receive\n face |bytes    packets\n";

test("pocld is refused wherever it would see more than loopback", () => {
  expect(() => requireOnlyLoopback(`${HEADING}    lo: 0 0\n`)).not.toThrow();
  expect(() => requireOnlyLoopback(`${HEADING}    lo: 0 0\n  eth0: 5 1\n`)).toThrow("would see: lo, eth0");
  expect(() => requireOnlyLoopback("")).toThrow();
});
