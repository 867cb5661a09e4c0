import { expect, test } from "vitest";
import { FIT, panBy, placePicture, toFractions, toPosition, zoomAbout } from "./camera";

const PICTURE = { width: 2000, height: 1000 };
const STAGE = { width: 400, height: 300 };

test("a fitted picture is centred", () => {
  expect(placePicture(PICTURE, STAGE, FIT)).toEqual({ left: 0, top: 50, width: 400, height: 200 });
});

test("zooming keeps the point under the pointer in its place", () => {
  const before = placePicture(PICTURE, STAGE, FIT);
  const after = placePicture(PICTURE, STAGE, zoomAbout(before, STAGE, 1, 8, [100, 200]));
  expect([(100 - after.left) / after.width, (200 - after.top) / after.height]).toEqual([0.25, 0.75]);
});

test("panning stops at the picture's edges", () => {
  const zoomed = placePicture(PICTURE, STAGE, { ...FIT, zoom: 4 });
  expect(placePicture(PICTURE, STAGE, panBy(zoomed, STAGE, 4, 9999, -9999))).toMatchObject({
    left: 0,
    top: -500,
  });
});

test("the view is four units wide, with y growing downward", () => {
  expect(toPosition([0, 1], PICTURE)).toEqual([-2, 1]);
  expect(toFractions([1, -0.5], PICTURE)).toEqual([0.75, 0.25]);
});
