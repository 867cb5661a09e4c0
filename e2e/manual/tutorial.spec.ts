import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { readGraph } from "../support/documents";
import { expect, test } from "../support/test";
import { Reader, STEPS } from "./tutorial";

test("the tutorial, followed with its page open, makes a flower that moves", async ({ launch, folder }) => {
  const app = await launch({ size: { width: 1280, height: 720 } });
  await app.clickMenu("help.tutorial");
  const headings = app.page.getByRole("article").getByRole("heading", { name: /^\d\./ });
  await expect(headings).toHaveText(Object.keys(STEPS));

  const reader = new Reader(app);
  for (const [heading, step] of Object.entries(STEPS)) await test.step(heading, () => step(reader));

  const types = Object.values(readGraph(join(folder, "flower.qgraph")).nodes).map(({ type }) => type);
  expect(types.sort()).toEqual(["@poem", "@viewer", "clouds", "kaleidoscope", "palette"]);

  // Eight petals look the same after a quarter turn, and plain clouds would not.
  const { width, height, data } = PNG.sync.read(readFileSync(join(folder, "flower.png")));
  expect([width, height]).toEqual([1920, 1080]);
  const green = (x: number, y: number) => data[4 * ((539.5 + y) * width + 959.5 + x) + 1]!;
  const spots = Array.from({ length: 50 }, (_, index) => [10 * index + 0.5, 3 * index + 20.5] as const);
  expect(new Set(spots.map(([x, y]) => green(x, y))).size).toBeGreaterThan(20);
  for (const [x, y] of spots) expect(Math.abs(green(x, y) - green(-y, x))).toBeLessThan(4);
  expect(app.errors).toEqual([]);
});
