import { readdirSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchDirectory } from "../../host/engine/testing/lifetime";
import { BinaryStore } from "./binary-store";

const key = (index: number) => String(index).padStart(64, "0");

test.each([0, 10, 40])("an entry cut to %i bytes is a miss", async (length) => {
  const directory = scratchDirectory();
  const store = new BinaryStore(directory);
  await store.write(key(1), Buffer.alloc(100, 1));
  expect(await store.read(key(1))).toEqual(Buffer.alloc(100, 1));
  truncateSync(join(directory, `${key(1)}.bin`), length);
  expect(await store.read(key(1))).toBeUndefined();
});

test("past its cap it drops the oldest entries, and no file that is not its own", async () => {
  const directory = scratchDirectory();
  writeFileSync(join(directory, "notes.txt"), Buffer.alloc(5000));
  const store = new BinaryStore(directory, 4000);
  for (let index = 0; index < 8; index++) {
    await store.write(key(index), Buffer.alloc(1000));
    utimesSync(join(directory, `${key(index)}.bin`), index, index);
  }
  expect(readdirSync(directory).sort()).toEqual([
    ...[5, 6, 7].map((index) => `${key(index)}.bin`),
    "notes.txt",
  ]);
});
