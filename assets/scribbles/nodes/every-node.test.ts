import { afterAll, describe, expect, test } from "vitest";
import { drawn, faultsIn, inBatches, library, menuChoices, read, startTestEngine } from "./testing/probe";

const NODES = [...library.definitions.values()].filter(
  ({ type, category }) => category && !type.startsWith("@"),
);
/** These need poems of their own, and are run by the tests beside them in ../streams. */
const STREAM_CATEGORIES = ["Totals", "Lists", "Work groups"];
const RUN_NODES = NODES.filter(({ category }) => !STREAM_CATEGORIES.includes(category));
const SIZE = { width: 5, height: 3 };

const [device, checker] = await Promise.all([startTestEngine(), startTestEngine({ oclgrind: true })]);
afterAll(() => Promise.all([device.dispose(), checker.dispose()]));

test("the library reads without complaint", () => {
  expect(library.diagnostics).toEqual([]);
});

test("every node has a label of its own, help, search words, and help on each socket", () => {
  const lacking = NODES.flatMap(({ type, help, search, inputs, outputs }) => [
    ...(help && search.length > 1 ? [] : [type]),
    ...[...inputs, ...outputs].filter((socket) => !socket.help).map(({ key }) => `${type}.${key}`),
  ]);
  expect(lacking).toEqual([]);
  const labels = [...library.definitions.values()]
    .filter(({ category }) => category)
    .map(({ label }) => label);
  expect(labels.filter((label, index) => labels.indexOf(label) !== index)).toEqual([]);
});

test("every slider starts within its range", () => {
  const outside = NODES.flatMap(({ type, inputs }) =>
    inputs
      .filter((input) => input.default !== undefined && input.min !== undefined)
      .filter(({ default: initial, min, max }) =>
        [initial].flat().some((value) => value < min || value > max),
      )
      .map(({ key }) => `${type}.${key}`),
  );
  expect(outside).toEqual([]);
});

const resultsOf = ({ type }) => {
  const { outputs, carries } = library.definitions.get(type);
  return [...outputs.filter(({ inner }) => !inner).map(({ key }) => key), ...(carries ? ["value"] : [])];
};

/** Each node as it is dropped on the canvas, with a picture in the sockets that need one. */
function graphOf(cases, feed = {}, source = {}) {
  const nodes = { source: ["@poem", "", source], ...feed.nodes };
  for (const type of ["color", "number", "point"]) nodes[type] = drawn(type, [0, 1], 1, "source").node;
  const reads = cases.flatMap(({ type, menus }, index) => {
    const { inputs, group, distorts } = library.definitions.get(type);
    const wires = inputs.flatMap((input) => {
      if (input.whole)
        return input.type === "integer"
          ? []
          : [[input.key, `<${nodes[input.type] ? input.type : "color"}.value`]];
      if (distorts && input.key === "picture") return [[input.key, "<color.value"]];
      return feed.suits?.(input) ? [[input.key, "<extreme.value"]] : [];
    });
    const standsAlone = group && Object.values(group.nodes).some((node) => node.type === "@poem");
    nodes[`${type}-${index}`] = [type, standsAlone ? "" : "poem", { ...menus, ...Object.fromEntries(wires) }];
    return resultsOf({ type }).map((key) => `${type}-${index}.${key}`);
  });
  return [nodes, reads];
}

const casesOf = (nodes) => nodes.flatMap(({ type }) => menuChoices(type).map((menus) => ({ type, menus })));

describe.each(inBatches(casesOf(RUN_NODES)).map((cases) => [cases[0].type, cases.at(-1).type, cases]))(
  "from %s to %s, with each menu option",
  (_first, _last, cases) => {
    test("the defaults give finite numbers, and no fault under Oclgrind", async () => {
      const [nodes, reads] = graphOf(cases);
      // Oclgrind would take minutes over Resize's default picture.
      const [smaller] = graphOf(
        cases.map(({ type, menus }) => ({
          type,
          menus: type === "resize" ? { ...menus, width: 37 } : menus,
        })),
      );
      for (const results of await Promise.all([
        read(device, nodes, reads, SIZE),
        read(checker, smaller, reads, SIZE),
      ])) {
        const isSound = (items) => items.length > 0 && items.flat().every(Number.isFinite);
        expect(reads.filter((_, index) => !isSound(results[index]))).toEqual([]);
      }
      expect(faultsIn(checker.oclgrindReport())).toEqual([]);
    });
  },
);

describe("nodes that index a buffer stay inside it", () => {
  const cases = casesOf(RUN_NODES.filter(({ inputs }) => inputs.some(({ whole }) => whole)));
  const feed = {
    nodes: { extreme: ["extreme", "poem"] },
    suits: ({ type, host, inner }) => !host && !inner && (type === "number" || type === "point"),
  };
  const verses = cases.filter(({ type }) => library.definitions.get(type).kind === "verse");
  const drawing = cases.filter(({ type }) => type === "plot" || type === "count_visits");

  test("given NaN, infinities and huge numbers, with many lanes as on a CPU", async () => {
    const asCpu = {
      ...checker,
      run: (job, options) => checker.run({ ...job, parameters: { ...job.parameters, gpu: 0 } }, options),
    };
    await read(asCpu, ...graphOf([...verses, ...drawing], feed, { domain: 3, width: 3, height: 2 }), SIZE);
    expect(faultsIn(checker.oclgrindReport())).toEqual([]);
  });

  test("given an empty list", async () => {
    await read(checker, ...graphOf(verses, {}, { domain: 2, count: 0 }), SIZE);
    expect(faultsIn(checker.oclgrindReport())).toEqual([]);
  });

  test.each([-1, 0, 1e30])("given a radius of %d", async (radius) => {
    const filters = ["blur", "dilate_erode"].map((type) => ({ type, menus: { radius } }));
    const results = await read(checker, ...graphOf(filters), SIZE);
    expect(results.flat(2).every(Number.isFinite)).toBe(true);
    expect(faultsIn(checker.oclgrindReport())).toEqual([]);
  });
});
