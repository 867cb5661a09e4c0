import { existsSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { setControls } from "../../cli/controls";
import { startTestEngine } from "../engine/testing/engine";
import { renderToFile } from "../media/render-to-file";
import { library, render, sketch } from "../pipeline/testing/graphs";
import { readExample } from "../pipeline/testing/workloads";
import { temporaryFolder } from "../testing/temporary-folder";
import { MAX_TABLE_BYTE_LENGTH, numericHeaders, openColumn } from "./open-table";

const engine = await startTestEngine();
afterAll(() => engine.dispose());

function saved(text, name = "table.csv") {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, text);
  return path;
}

const statistics = (table, column) =>
  render(engine, setControls(readExample("table-stats"), Object.entries({ table, column })));

test("table-stats gives a column's statistics, without its empty cells", async () => {
  const cells = Array.from({ length: 10_007 }, (_, row) =>
    row % 100 === 3 ? "" : (5000 + 40 * Math.sin(row)).toFixed(2),
  );
  const rows = cells.map((cell, row) => `r${row};${cell.replace(".", ",")}`);
  const path = saved(`\uFEFFReadings\r\n\r\nName;Größe\r\n${rows.join("\r\n")}`, "My table.CSV");
  const { values, warnings } = await statistics(path, "größe");
  const numbers = cells.filter(Boolean).map(Number);
  const sum = numbers.reduce((total, value) => total + value);
  const mean = sum / numbers.length;
  const deviation = Math.sqrt(
    numbers.reduce((total, value) => total + (value - mean) ** 2, 0) / numbers.length,
  );
  const expected = {
    count: numbers.length,
    sum,
    min: Math.min(...numbers),
    max: Math.max(...numbers),
    mean,
    deviation,
  };
  for (const [name, value] of Object.entries(expected))
    expect(values[name][0] / value, name).toBeCloseTo(1, 5);
  expect(warnings).toMatchObject([{ node: "table-2", message: expect.stringContaining("101 empty cells") }]);
});

test("a table with no rows counts nothing, and text in the column is an error on its node", async () => {
  const { values } = await statistics(saved("a,b\n"), "b");
  expect([values.count, values.sum, values.mean]).toEqual([[0], [0], [Number.NaN]]);
  await expect(statistics(saved("a,b\n1,2\n3,x\n5,6"), "b")).rejects.toMatchObject({
    diagnostics: [{ node: "table-2", message: expect.stringContaining('"x" in row 3') }],
  });
});

test("a file is parsed once until it changes", async () => {
  const path = saved("name,a,b\nx,1,oops");
  expect(await numericHeaders(path)).toEqual(["a"]);
  writeFileSync(path, "name,a,b\nx,1,2\ny,3,4");
  expect(await numericHeaders(path)).toEqual(["a", "b"]);
  const empty = saved("");
  const [first, second] = await Promise.all([1, 2].map(() => openColumn(empty, "").catch((error) => error)));
  expect(second).toBe(first);
});

test("a missing file and one past the limit are refused", async () => {
  const path = saved("a\n1\n");
  await expect(openColumn(`${path}.gone`, "")).rejects.toThrow("there is no such file");
  truncateSync(path, MAX_TABLE_BYTE_LENGTH + 1);
  await expect(openColumn(path, "")).rejects.toThrow("the limit is 256 MB");
});

async function exported(nodes, options) {
  const directory = temporaryFolder();
  const path = join(directory, "out.CSV");
  const project = { document: sketch(nodes), library, directory };
  await renderToFile(engine, project, path, { deviceId: engine.deviceId, ...options }).catch((error) => {
    expect(existsSync(path)).toBe(false);
    throw error;
  });
  return readFileSync(path, "utf8").split("\r\n");
}

test("a column that only passes through is written unchanged, beside what was worked out", async () => {
  const file = saved("id;price\n9007199254740993;1,50\n1735689601;\n00042;-0,1\n");
  expect(
    await exported({
      ids: ["@table", "", { file, column: "ID" }],
      prices: ["@table", "", { file, column: "price" }],
      poem: ["@poem", "", { domain: 1 }],
      point: ["make_point", "poem", { x: "<prices.values", y: 2 }],
      a: ["@output", "", { value: "<ids.values" }, { label: "id" }],
      b: ["@output", "", { value: "<point.point" }, { label: "=p" }],
    }),
  ).toEqual(["id,'=p x,'=p y", "9007199254740993,1.5,2", "1735689601,,2", "00042,-0.1,2", ""]);
});

test("frames follow each other, and a graph with no outputs writes nothing", async () => {
  const nodes = { time: ["@time"], out: ["@output", "", { value: "<time.seconds" }, { label: "t" }] };
  expect(await exported(nodes, { frames: { first: 29, last: 30 } })).toEqual([
    "frame,t",
    "29,0.96666664",
    "30,1",
    "",
  ]);
  const picture = {
    poem: ["@poem"],
    checks: ["checks", "poem"],
    viewer: ["@viewer", "", { picture: "<checks.value" }],
  };
  await expect(exported(picture)).rejects.toThrow("nothing is wired into an Output node");
});
