import { expect, test } from "vitest";
import { suiteEngine } from "../testing/suite-engine";
import { library, render, sketchNodes } from "./testing/graphs";
import { differingPixels, MAX_DIFFERING_PIXELS, readExample } from "./testing/workloads";

const engine = suiteEngine();

test.each(["gradient", "sierpinski", "swirled-square", "smear"])(
  "%s matches the original's picture",
  async (name) => {
    const { picture } = await render(engine(), readExample(name));
    expect(differingPixels(name, picture)).toBeLessThan(MAX_DIFFERING_PIXELS);
  },
);

// Takes the place of the verse in Plot that writes a dot.
const COUNTING_PLOT = `
/** @inout picture [type integer; size canvas; clear] */
__verse keep_brightest(int pixel, int packed, __global int *picture, int picture_count){
    if (!_muted && (uint)pixel < (uint)picture_count) atomic_inc(picture + pixel);
}`;

test.each([
  ["sierpinski", 89],
  ["swirled-square", 79],
  ["smear", 29],
])("%s plots as many points as the original, after at least 20 steps", async (name, pointsPerPixel) => {
  const example = readExample(name);
  const { viewer, over, finish, ...game } = example.nodes;
  const nodes = {
    ...game,
    ...sketchNodes({ density: ["@output", undefined, { value: "<plot.picture" }, { label: "density" }] }),
  };
  const plot = structuredClone(library.definitions.get("plot").group);
  for (const socket of [...plot.inputs, ...plot.outputs]) if (socket.whole) socket.type = "integer";
  const { values } = await render(engine(), {
    ...example,
    nodes,
    groups: { plot },
    scribbles: { "count.qbl": COUNTING_PLOT },
  });
  expect(values.density.reduce((sum, count) => sum + count, 0)).toBe(1920 * 1080 * pointsPerPixel);
  expect(example.nodes.game.values.warm_up).toBeGreaterThanOrEqual(20);
});
