import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { temporaryFolder } from "../testing/temporary-folder";
import { openPhoto } from "./photo";
import { writePng } from "./png";
import { pngChunk } from "./png-chunks";

const fixture = (name: string) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
const RED = [200, 40, 40, 255];
const BLUE = [40, 40, 200, 255];

async function channels(path: string) {
  const photo = await openPhoto(path);
  const bytes = await photo.load();
  return { ...photo, values: [...(photo.format === "srgb16" ? new Uint16Array(bytes.buffer) : bytes)] };
}

// Each is 32 × 16 as stored, with one colour on the left and another on the right.
test.each([
  ["lossless.webp", [32, 16], RED, BLUE, 0],
  ["turned.jpg", [16, 32], RED, BLUE, 2],
  ["turned.tiff", [16, 32], RED, BLUE, 0],
  ["display-p3.png", [32, 16], RED, BLUE, 2],
  ["palette.png", [32, 16], RED, [40, 40, 200, 128], 0],
  ["grey-alpha.png", [32, 16], [50, 50, 50, 255], [180, 180, 180, 64], 0],
  ["grey-16.png", [32, 16], [1000, 1000, 1000, 65535], [60001, 60001, 60001, 65535], 0],
  ["one-bit.tiff", [32, 16], [0, 0, 0, 255], [255, 255, 255, 255], 0],
  ["cmyk.jpg", [32, 16], [255, 255, 255, 255], [0, 165, 230, 255], 20],
])("%s opens as upright sRGB", async (name, shape, first, last, tolerance) => {
  const photo = await channels(fixture(name));
  expect(photo.shape).toEqual(shape);
  expect(photo.values).toHaveLength(32 * 16 * 4);
  const ends = [...photo.values.slice(0, 4), ...photo.values.slice(-4)];
  const errors = [...first, ...last].map((wanted, index) => Math.abs(wanted - ends[index]!));
  expect(Math.max(...errors), `${ends}`).toBeLessThanOrEqual(tolerance);
});

test("a file is known by its content, whatever its name", async () => {
  const path = join(temporaryFolder(), "Été 1 [page=2].PNG[x]");
  copyFileSync(fixture("two-pages.tiff"), path);
  const photo = await channels(path);
  expect(photo.values.slice(0, 4)).toEqual(RED);
  expect(photo.warnings).toEqual([expect.stringContaining("holds 2 pictures")]);
});

test("16-bit colour under no alpha survives writing and reading", async () => {
  const path = join(temporaryFolder(), "deep.png");
  const values = [1, 258, 65534, 0, 40000, 3, 255, 32768, 9, 8, 7, 6, 65535, 0, 256, 1];
  await writePng(path, {
    format: "srgb16",
    shape: [2, 2],
    bytes: new Uint8Array(Uint16Array.from(values).buffer),
  });
  expect(await channels(path)).toMatchObject({ format: "srgb16", values });
});

test("a header is remembered until the file changes", async () => {
  const path = join(temporaryFolder(), "photo");
  copyFileSync(fixture("palette.png"), path);
  const first = await openPhoto(path);
  expect(await openPhoto(path)).toBe(first);
  copyFileSync(fixture("turned.jpg"), path);
  const second = await openPhoto(path);
  expect(second.key).not.toBe(first.key);
  expect(second.shape).toEqual([16, 32]);
});

test("what is missing, foreign, cut short or too large is refused in words", async () => {
  const folder = temporaryFolder();
  const open = (name: string, bytes: Uint8Array | string) => {
    writeFileSync(join(folder, name), bytes);
    return channels(join(folder, name));
  };
  await expect(openPhoto(join(folder, "absent.png"))).rejects.toThrow(/no such file/);
  await expect(openPhoto(folder)).rejects.toThrow(/not a file/);
  await expect(open("words.png", "hello")).rejects.toThrow(
    "words.png is not a PNG, JPEG, WebP or TIFF picture.",
  );
  await expect(open("empty.png", "")).rejects.toThrow(/empty.png is not a PNG/);
  await expect(open("cut.jpg", readFileSync(fixture("turned.jpg")).subarray(0, -20))).rejects.toThrow(
    /cut.jpg is damaged/,
  );
  const png = readFileSync(fixture("grey-alpha.png"));
  await expect(open("cut.png", png.subarray(0, -30))).rejects.toThrow(/cut.png is damaged/);

  const header = Buffer.from(png.subarray(16, 29));
  header.writeUInt32BE(60_000, 0);
  header.writeUInt32BE(50_000, 4);
  const huge = Buffer.concat([png.subarray(0, 8), pngChunk("IHDR", header), png.subarray(33)]);
  await expect(open("huge.png", huge)).rejects.toThrow(
    "huge.png is 60000 × 50000; the limit is 268 megapixels.",
  );
  expect((await open("whole.png", png)).shape).toEqual([32, 16]);
});
