import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { afterEach, expect, test, vi } from "vitest";
import { temporaryFolder } from "../testing/temporary-folder";
import { checkSize } from "./formats";
import { framePath } from "./frame-names";
import { openPhoto } from "./photo";
import { writePng } from "./png";
import { type FrameSource, type WriteFramesOptions, writeFrames } from "./write-frames";

afterEach(() => vi.unstubAllEnvs());

const [WIDTH, HEIGHT] = [33, 17];
const colorOf = (frame: number) => [200, 40 * frame, 60];

/** Frames of one colour each, but for a clear lower half in the odd ones. */
function frames(onFrame?: (frame: number) => void): FrameSource {
  return async function* ({ first, last }, signal, skip) {
    for (let frame = first; frame <= last; frame++) {
      if (skip?.(frame)) continue;
      onFrame?.(frame);
      signal.throwIfAborted();
      const bytes = Buffer.alloc(WIDTH * HEIGHT * 4, Buffer.from([...colorOf(frame), 255]));
      if (frame % 2) bytes.fill(Buffer.of(0, 255, 0, 0), WIDTH * 8 * 4);
      yield { frame, picture: { format: "srgb8", shape: [WIDTH, HEIGHT], bytes } };
    }
  };
}

const range = (first: number, last: number, more?: Partial<WriteFramesOptions>): WriteFramesOptions => {
  return { frames: { first, last }, framesPerSecond: 30, ...more };
};

function expectNear(actual: Uint8Array, wanted: number[], tolerance: number) {
  const errors = wanted.map((value, index) => Math.abs(value - actual[index]!));
  expect(Math.max(...errors), `${actual.slice(0, 4).join()} for ${wanted}`).toBeLessThanOrEqual(tolerance);
}

test("another decoder reads back every byte of a PNG that spans several bands", async () => {
  const path = join(temporaryFolder(), "new folder", "noise.png");
  const bytes = randomBytes(1001 * 700 * 4 + 1).subarray(1);
  await writePng(path, { format: "srgb8", shape: [1001, 700], bytes });
  const png = PNG.sync.read(readFileSync(path));
  expect([png.width, png.height, png.data.equals(bytes)]).toEqual([1001, 700, true]);
});

test.each([
  ["a.JPG", [255, 255, 255, 255]],
  ["a.webp", undefined],
])("%s has the picture's colour, and white or nothing where it is clear", async (name, clear) => {
  const path = join(temporaryFolder(), name);
  expect(await writeFrames(path, frames(), range(1, 1))).toEqual([path]);
  const bytes = await (await openPhoto(path)).load();
  expectNear(bytes, [...colorOf(1), 255], 6);
  if (clear) expectNear(bytes.subarray(-4), clear, 6);
  else expect(bytes.at(-1)).toBe(0);
});

test("frames are numbered where the name says, or before the extension", () => {
  const names = ["a.png", "a_###.png", "%05d.png", "%d.png", "take #2.png"].map((name) =>
    framePath(name, 12),
  );
  expect(names).toEqual(["a-0012.png", "a_012.png", "00012.png", "12.png", "take #2-0012.png"]);
});

test("resuming renders only the frames that are missing", async () => {
  const folder = temporaryFolder();
  const path = join(folder, "f.png");
  await writeFrames(path, frames(), range(0, 3));
  rmSync(join(folder, "f-0001.png"));
  const rendered: number[] = [];
  await writeFrames(
    path,
    frames((frame) => rendered.push(frame)),
    range(0, 5, { resume: true }),
  );
  expect(rendered).toEqual([1, 4, 5]);
  const greens = readdirSync(folder).map((name) => PNG.sync.read(readFileSync(join(folder, name))).data[1]);
  expect(greens).toEqual([0, 40, 80, 120, 160, 200]);
});

test.each(["png", "jpg", "webp"])("resuming draws a .%s again that is empty or cut short", async (kind) => {
  const path = join(temporaryFolder(), `f.${kind}`);
  await writeFrames(path, frames(), range(0, 3));
  const whole = readFileSync(framePath(path, 2));
  writeFileSync(framePath(path, 1), "");
  writeFileSync(framePath(path, 2), whole.subarray(0, -1));
  const { length } = await writeFrames(path, frames(), range(0, 3, { resume: true }));
  expect(length).toBe(2);
  expect(readFileSync(framePath(path, 2))).toEqual(whole);
});

test.each([
  ["gif", [WIDTH, HEIGHT], 2, "gif"],
  ["mp4", [WIDTH + 1, HEIGHT + 1], 6, "h264"],
  ["webm", [WIDTH + 1, HEIGHT + 1], 6, "vp9"],
])(
  "ffmpeg plays the .%s with every frame in its colour, for the right time",
  async (kind, size, tolerance, codec) => {
    const path = join(temporaryFolder(), `-a film: 1.${kind}`);
    await writeFrames(path, frames(), range(0, 5));
    const probe = JSON.parse(
      `${execFileSync("ffprobe", [..."-v error -of json -show_streams -show_format".split(" "), path])}`,
    );
    expect(probe.streams[0]).toMatchObject({ codec_name: codec, width: size[0], height: size[1] });
    expect(Number(probe.format.duration)).toBeCloseTo(0.2, 1);
    const pixels = execFileSync("ffmpeg", [
      "-v",
      "error",
      "-i",
      path,
      ..."-vsync 0 -f rawvideo -pix_fmt rgba -".split(" "),
    ]);
    const [width, height] = size as [number, number];
    expect(pixels.length).toBe(6 * width * height * 4);
    for (let frame = 0; frame < 6; frame++) {
      const at = (row: number) => pixels.subarray(((frame * height + row) * width + 4) * 4);
      expectNear(at(2), colorOf(frame), tolerance);
      if (frame % 2 && kind === "gif") expect(at(13)[3]).toBe(0);
      else expectNear(at(13), frame % 2 ? [0, 0, 0] : colorOf(frame), tolerance);
    }
  },
);

test.each(["gif", "mp4"])("a cancelled or failed .%s leaves the old file and nothing else", async (kind) => {
  const folder = temporaryFolder();
  const path = join(folder, `a.${kind}`);
  writeFileSync(path, "old");
  const controller = new AbortController();
  const cancelling = frames((frame) => frame === 3 && controller.abort(new Error("cancelled")));
  await expect(writeFrames(path, cancelling, range(0, 5, { signal: controller.signal }))).rejects.toThrow(
    "cancelled",
  );
  const failing = frames((frame) => {
    if (frame === 3) throw new Error("failed");
  });
  await expect(writeFrames(path, failing, range(0, 5))).rejects.toThrow("failed");
  expect([readdirSync(folder), readFileSync(path, "utf8")]).toEqual([[`a.${kind}`], "old"]);
});

test("what cannot be written is refused before a frame is rendered", async () => {
  const folder = temporaryFolder();
  const onFrame = vi.fn();
  const write = (name: string) => writeFrames(join(folder, name), frames(onFrame), range(0, 0));
  writeFileSync(join(folder, "file"), "");
  await expect(write("file/a.png")).rejects.toThrow(/not a folder/);
  await expect(write("a.bmp")).rejects.toThrow(/Cannot tell what kind/);
  vi.stubEnv("PATH", folder);
  await expect(write("a.mp4")).rejects.toMatchObject({
    diagnostics: [{ code: "no-ffmpeg", hint: expect.stringContaining(".gif") }],
  });
  expect(onFrame).not.toHaveBeenCalled();
  expect(() => checkSize("webp", { width: 16_384, height: 2 })).toThrow(/16383 pixels a side/);
  expect(() => checkSize("png", { width: 16_384, height: 16_384 })).not.toThrow();
  expect(() => checkSize("png", { width: 16_384, height: 16_384 }, 16)).toThrow(/250 megapixels/);
});
