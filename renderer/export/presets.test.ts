import { expect, test } from "vitest";
import { presetSize, usualSize } from "./presets";

const size = (width, height) => ({ width, height });

test.each([
  [size(1920, 1080), size(3840, 2160)],
  [size(1080, 1920), size(2160, 3840)],
  [size(500, 500), size(2160, 2160)],
  [size(400, 100), size(3840, 960)],
])("%o at 4K is %o", (full, fitted) => expect(presetSize(full, "4K").size).toEqual(fitted));

test("only the video of a large photo starts smaller than its picture", () => {
  const [photo, canvas, large] = [size(4032, 3024), size(1920, 1080), size(3840, 2160)];
  expect(usualSize("animation", photo, canvas).size).toEqual(size(1440, 1080));
  expect(usualSize("picture", photo, canvas).size).toBeUndefined();
  expect(usualSize("animation", size(640, 480), canvas).size).toBeUndefined();
  expect(usualSize("animation", large, large).size).toBeUndefined();
});
