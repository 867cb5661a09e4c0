import { afterAll, expect, test } from "vitest";
import { COLOUR_REFERENCES } from "./testing/colour-references";
import { GEOMETRY_REFERENCES } from "./testing/geometry-references";
import { NUMBER_REFERENCES } from "./testing/number-references";
import { drawn, inBatches, largestError, library, menuChoices, read, startTestEngine } from "./testing/probe";

const REFERENCES = { ...NUMBER_REFERENCES, ...COLOUR_REFERENCES, ...GEOMETRY_REFERENCES };
/** Not a whole number of vectors, so that the lanes' scalar tail runs too. */
const SIZE = { width: 37, height: 3 };

/** Inputs are drawn from their sliders' ranges. These are in place of that: a range, or one value. */
const INPUTS = {
  color_ramp: {
    value: { range: [-1.5, 2.5] },
    ramp: [0.1, 1, 0, 0, 1, 0.4, 0, 1, 0.5, 0.2, 0.4, 0.2, 0.2, 1, 1, 0.9, 1, 1, 0, 0.6],
  },
  curve: { value: { range: [-0.5, 1.5] }, curve: [0.2, 0.9, 0.5, 0.1, 0.5, 0.4, 0.8, 0.7] },
  trigonometry: { value: { range: [-80, 80] } },
  compare: { a: { range: [0, 0.0005] }, b: { range: [0, 0.0005] } },
  brush: { point: { range: [-0.5, 0.5] }, centre: { range: [-0.2, 0.2] } },
  fill: { shape: { range: [-0.1, 0.1] }, grow: { range: [-0.05, 0.05] }, softness: 0 },
  // Few steps, since a float and a double part ways on a long orbit.
  mandelbrot: { centre: [-0.5, 0.1], zoom: 1.5, steps: 10 },
  julia: { c: [-0.4, 0.3], zoom: 1.5, steps: 9 },
};

const TYPE_RANGES = { color: [0.002, 1], toggle: [0, 1], point: [-2, 2], vector: [-2, 2] };

const outputsOf = ({ type }) => {
  const { outputs, distorts } = library.definitions.get(type);
  return outputs.map(({ key }) => key).filter((key) => !(distorts && key === "picture"));
};

/** Adds a node to the graph with its inputs drawn, and returns those inputs for each item. */
function addCase(nodes, id, { type, menus }) {
  const inputs = {};
  const sources = library.definitions.get(type).inputs.flatMap((socket, index) => {
    const { key, min, max } = socket;
    const given = menus[key] ?? INPUTS[type]?.[key] ?? (socket.host ? socket.default : undefined);
    if (socket.wireOnly) return [];
    if (given !== undefined && !given.range) {
      inputs[key] = given;
      return [[key, () => given]];
    }
    const kind = socket.type === "any" ? "number" : socket.type;
    const range = given?.range ?? (min === undefined ? TYPE_RANGES[kind] : [min, max]);
    const source = drawn(kind, range, 7 + 1009 * index);
    const sourceId = `${type}-${key}`;
    nodes[sourceId] = source.node;
    inputs[key] = `<${sourceId}.value`;
    return [[key, source.at]];
  });
  nodes[id] = [type, "poem", inputs];
  return (item) => Object.fromEntries(sources.map(([key, at]) => [key, at(item)]));
}

const engine = await startTestEngine();
afterAll(() => engine.dispose());

const cases = Object.keys(REFERENCES).flatMap((type) => menuChoices(type).map((menus) => ({ type, menus })));
const batches = inBatches(cases);

test.each(batches.map((batch) => [batch[0].type, batch.at(-1).type, batch]))(
  "from %s to %s, nodes agree with their mathematics",
  async (_first, _last, batch) => {
    const nodes = {};
    const inputsAt = batch.map((entry, index) => addCase(nodes, `case${index}`, entry));
    const reads = batch.flatMap((entry, index) => outputsOf(entry).map((key) => `case${index}.${key}`));
    const results = await read(engine, nodes, reads, SIZE);
    const mistakes = batch.flatMap((entry, index) =>
      outputsOf(entry).flatMap((key) => {
        const compared = results[reads.indexOf(`case${index}.${key}`)].map((actual, item) => {
          const inputs = inputsAt[index](item);
          const all = REFERENCES[entry.type](inputs, SIZE);
          return { type: entry.type, key, inputs, actual, expected: all[key] ?? all };
        });
        expect(compared).toHaveLength(SIZE.width * SIZE.height);
        const isClose = ({ actual, expected }) =>
          largestError(actual, expected) <= 1e-4 * Math.max(1, ...[expected].flat().map(Math.abs));
        return compared
          .filter((item) => !isClose(item))
          .slice(0, 1)
          .map((item) => JSON.stringify(item));
      }),
    );
    expect(mistakes).toEqual([]);
  },
);
