import { describe, expect, test } from "vitest";
import { faultsIn, render, sketch } from "../../../electron/host/pipeline/testing/graphs";
import { suiteEngine } from "../../../electron/host/testing/suite-engine";

const SIZE = { width: 37, height: 5 };
const output = (value: string, label: string) => ["@output", undefined, { value }, { label }];

// Oclgrind takes the GPU's path, which skips the plots that it knows to change nothing.
describe.each([
  ["the device", false],
  ["Oclgrind", true],
])("on %s", (_, oclgrind) => {
  const engine = suiteEngine({ oclgrind });

  test.each([1, 3, 1000])("each pixel keeps the brightest of its dots, among %i greys", async (greys) => {
    const nodes = {
      p: ["@poem", undefined, { domain: 2, count: 4000 }],
      at: ["random_point", "p", { size: 2.2 }],
      dice: ["random_number", "p", { seed: 5 }],
      grey: ["@formula", "p", { formula: `ceil(x * ${greys}) / ${greys}`, x: "<dice.value" }],
      pixel: ["find_pixel", "p", { point: "<at.point", ...SIZE }],
      plot: ["plot", "p", { point: "<at.point", color: "<grey.result" }],
      pixels: output("<pixel.pixel", "pixels"),
      greys: output("<grey.result", "greys"),
      picture: output("<plot.picture", "picture"),
    };
    const { values } = await render(engine(), sketch(nodes, SIZE));
    const brightest = Array(SIZE.width * SIZE.height).fill(0);
    for (const [item, pixel] of values.pixels.entries())
      if (pixel >= 0) brightest[pixel] = Math.max(brightest[pixel], values.greys[item]);
    expect(brightest.filter(Boolean).length).toBeGreaterThan(150);
    for (const [pixel, grey] of brightest.entries())
      expect(Math.abs(values.picture[4 * pixel + 1] - grey)).toBeLessThan(0.0011);
    expect(faultsIn(engine().oclgrindReport())).toEqual([]);
  });
});
