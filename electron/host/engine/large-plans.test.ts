import { expect, test } from "vitest";
import type { RunProgress } from "#shared/protocol/engine";
import { type NodeSketch, render, sketch } from "../pipeline/testing/graphs";
import { ownEngine } from "./testing/lifetime";
import {
  buffer,
  failureOf,
  int,
  ints,
  intsOf,
  launch,
  planOf,
  reportOf,
  SOURCE,
  task,
} from "./testing/plans";

const MIB = 2 ** 20;
const output = (label: string, value: string): NodeSketch => ["@output", "", { value }, { label }];

/** Each link adds 1 to the one before. The first is read again at the end, and a short one breaks the chain's sizes. */
function chainPlan(linkCount: number, mib: number) {
  const n = (mib * MIB) / 4;
  const links = Array.from({ length: linkCount }, (_, index) =>
    task(
      [`${index}`],
      [`${index + 1}`],
      launch("add", n, [buffer(`${index}`), buffer(`${index + 1}`), int(n), int(1)]),
    ),
  );
  const tasks = [
    task([], ["0"], launch("count", n, [buffer("0"), int(n), int(100)])),
    ...links,
    task(
      [`${linkCount}`],
      ["half"],
      launch("halve", n / 2, [buffer(`${linkCount}`), buffer("half"), int(n / 2)]),
    ),
    task(["0", "half"], ["end"], launch("sum", 2, [buffer("0"), buffer("half"), buffer("end"), int(2)])),
  ];
  const buffers = Object.fromEntries(Array.from({ length: linkCount + 1 }, (_, index) => [index, ints(n)]));
  const plan = planOf(SOURCE, { ...buffers, half: ints(n / 2), end: ints(2) }, tasks, ["end"]);
  return { plan, end: [301 + 2 * linkCount, 306 + 2 * linkCount] };
}

test("a job that runs once holds only the buffers in use, and one that may run again holds all", async () => {
  const engine = await ownEngine();
  const { plan, end } = chainPlan(20, 16);
  const held: Promise<number>[] = [];
  const onProgress = (_: RunProgress) =>
    held.push(engine.statistics().then(({ bufferBytes }) => bufferBytes));
  const report = reportOf(await engine.runPlan(plan, { once: true }, { onProgress }));
  onProgress({ phase: "running", fraction: 1 });
  expect(intsOf(report)).toEqual(end);
  expect(report.bufferByteLengths[7]).toBe(16 * MIB);
  expect(Math.max(...(await Promise.all(held)))).toBeLessThanOrEqual(48 * MIB);

  expect(intsOf(reportOf(await engine.runPlan(plan)))).toEqual(end);
  expect(reportOf(await engine.runPlan(plan)).profile.every(({ cached }) => cached)).toBe(true);
});

test("a plan larger than the device runs if the buffers in use at once fit, and else is refused with their size", async () => {
  const engine = await ownEngine({ device: "cpu", environment: { POCL_MEMORY_LIMIT: "1" } });
  expect(engine.device.globalMemoryBytes).toBe(1024 * MIB);
  const { plan, end } = chainPlan(20, 64);
  for (let run = 0; run < 2; run++) expect(intsOf(reportOf(await engine.runPlan(plan)))).toEqual(end);
  plan.tasks.at(-1)!.reads.push(...Object.keys(plan.buffers).filter((name) => Number(name) < 17));
  expect(failureOf(await engine.runPlan(plan)).message).toContain("The run needs 1.19 GiB of memory");
});

test.each([
  ["list", { domain: 2, count: 2e9 }],
  ["grid", { domain: 3, width: 50_000, height: 40_000 }],
])("the last items of the largest %s have their own indices", async (_, domain) => {
  const engine = await ownEngine();
  const scribbles = {
    "end.qbl":
      "__verse from_end(int index, float *left){ *left = index >= 1999999995 ? 2000000000 - index : index < 0; }",
  };
  const nodes: Record<string, NodeSketch> = {
    poem: ["@poem", "", domain],
    end: ["from_end", "poem", { index: "<poem.index" }],
    sum: ["reduce", "poem", { value: "<end.left" }],
    out: output("sum", "<sum.result"),
  };
  expect((await render(engine, sketch(nodes, { scribbles }))).values.sum).toEqual([15]);
});

test("a grid whose size the device computes is refused past the limit, though it fills no buffer", async () => {
  const engine = await ownEngine();
  const document = sketch({
    once: ["@poem", "", { domain: 5 }],
    side: ["add", "once", { a: "<once.index", b: 70_000 }],
    length: ["@length", "", { value: "<side.result" }],
    grid: ["@poem", "", { domain: 3, width: "<length.length", height: "<length.length" }, { label: "Vast" }],
    sum: ["reduce", "grid", { value: "<grid.index" }],
    out: output("sum", "<sum.result"),
  });
  await expect(render(engine, document)).rejects.toThrow(
    '"Vast" would need 4,900,000,000 items; the most is 2,000,000,000.',
  );
});

test("large results arrive whole beside small ones, and the viewer refuses more than one message holds", async () => {
  const engine = await ownEngine();
  const tasks = ["few", "many"].map((name) =>
    task([], [name], launch("count", name, [buffer(name), int(name), int(5)])),
  );
  const plan = planOf(SOURCE, { few: ints("few"), many: ints("many") }, tasks, ["many", "few"]);
  const many = 33 * MIB + 3;
  const report = reportOf(await engine.runPlan(plan, { parameters: { few: 2, many } }));
  const items = new Int32Array(report.outputs[0]!.bytes.buffer);
  expect([items.length, items.findIndex((item, index) => item !== index + 5)]).toEqual([many, -1]);
  expect(intsOf(report, 1)).toEqual([5, 6]);
  const refused = await engine.runPlan(plan, { parameters: { few: 2, many: 256 * MIB }, toViewer: true });
  expect(failureOf(refused)).toMatchObject({
    node: "count",
    message: expect.stringContaining("The results take 1 GiB"),
  });
});
