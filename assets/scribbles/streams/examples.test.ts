import { describe, expect, test } from "vitest";
import { setControls } from "../../../electron/cli/controls";
import { faultsIn, render, sketchNodes } from "../../../electron/host/pipeline/testing/graphs";
import { readExample } from "../../../electron/host/pipeline/testing/workloads";
import { suiteEngine } from "../../../electron/host/testing/suite-engine";
import { outputs } from "./testing/streams";

const device = suiteEngine();

/** Runs an example with some of its wires read out. */
async function inspect(name, wires, controls = [], options = {}, engine = device()) {
  const document = setControls(readExample(name), controls);
  const nodes = { ...document.nodes, ...sketchNodes(outputs(wires)) };
  return (await render(engine, { ...document, nodes, width: 16, height: 9 }, options)).values;
}

test("monte-carlo-pi finds π within four standard errors", async () => {
  const { pi } = await inspect("monte-carlo-pi", {}, [["darts", "20000000"]]);
  expect(Math.abs(pi[0] - Math.PI)).toBeLessThan(4 * Math.sqrt((Math.PI * (4 - Math.PI)) / 2e7));
});

test("depth-compositing gives the alpha of the deepest disk", async () => {
  const values = await inspect("depth-compositing", { depths: "<depth.value", alphas: "<alpha.value" });
  expect(values["deepest alpha"]).toEqual([values.alphas[values.depths.indexOf(Math.max(...values.depths))]]);
});

async function checkProduct(engine, size) {
  const wires = { a: "<a.result", b: "<b.result", product: "<tiles.value" };
  const { a, b, product } = await inspect("matrix-product", wires, [["size", String(size)]], {}, engine);
  expect(product).toHaveLength(size * size);
  for (const [index, entry] of product.entries()) {
    const [row, column] = [Math.floor(index / size), index % size];
    let sum = 0;
    for (let k = 0; k < size; k++) sum += a[row * size + k] * b[k * size + column];
    expect(entry).toBeCloseTo(sum, 5);
  }
}

test("matrix-product multiplies matrices whose size is no multiple of a tile's", () =>
  checkProduct(device(), 53));

describe("under Oclgrind", () => {
  const checker = suiteEngine({ oclgrind: true });
  test("matrix-product has no races", async () => {
    await checkProduct(checker(), 19);
    expect(faultsIn(checker().oclgrindReport())).toEqual([]);
  });
});

test("heat-flow averages each cell with its six neighbours", async () => {
  const { before, after } = await inspect("heat-flow", { before: "<feedback.state", after: "<passes.heat" }, [
    ["steps per frame", "1"],
  ]);
  const cell = (10 * 54 + 25) * 96 + 40;
  const around = [0, -1, 1, -96, 96, -96 * 54, 96 * 54].reduce((sum, step) => sum + before[cell + step], 0);
  expect(before[cell]).toBeGreaterThan(0.5);
  expect(after[cell]).toBeCloseTo(around / 7, 6);
});

test("auto-levels stretches each channel from 0 to 1", async () => {
  const { result } = await inspect("auto-levels", { result: "<blend.result" });
  for (const channel of [0, 1, 2]) {
    const levels = result.filter((_, index) => index % 4 === channel);
    expect(levels.reduce((a, b) => Math.min(a, b))).toBeCloseTo(0, 5);
    expect(levels.reduce((a, b) => Math.max(a, b))).toBeCloseTo(1, 5);
  }
});
