import { expect, test } from "vitest";
import { parseServerAddress } from "./servers";

test.each([
  ["studio:11000", "studio:11000"],
  [" Studio.Local : 011000 ", "studio.local:11000"],
  ["tcp://127.0.0.1:11000/", "127.0.0.1:11000"],
  ["studio", "studio:10998"],
])("%j is the address %s", (text, address) => expect(parseServerAddress(text)).toBe(address));

test.each([
  "",
  ":11000",
  "studio:0",
  "studio:65534",
  "studio:1/2",
  "studio:1#peer",
  "vsock:3:1",
  "[::1]:1",
  "a b",
])("%j is no address", (text) => expect(parseServerAddress(text)).toBeUndefined());
