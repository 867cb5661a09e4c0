import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ownEngine, scratchDirectory } from "./testing/lifetime";
import {
  bodyPlan,
  buffer,
  churnPlan,
  int,
  ints,
  intsOf,
  launch,
  planOf,
  reportOf,
  SOURCE,
  task,
} from "./testing/plans";

test("programs come from the disk in a new process, and a damaged entry is rebuilt", async () => {
  const cacheDirectory = scratchDirectory();
  const buildCount = async (plan = bodyPlan("out[0] = 3;")) => {
    const engine = await ownEngine({ cacheDirectory });
    const report = reportOf(await engine.runPlan(plan));
    await engine.dispose();
    expect(intsOf(report)).toEqual([3]);
    return report.buildCount;
  };
  expect(await Promise.all([buildCount(), buildCount()])).toContain(1);
  expect(await buildCount()).toBe(0);

  const files = readdirSync(join(cacheDirectory, "programs"));
  expect(files).toHaveLength(1);
  expect(readdirSync(join(cacheDirectory, "pocl"))).toEqual([]);
  const path = join(cacheDirectory, "programs", files[0]!);
  writeFileSync(path, readFileSync(path).fill(0xff, 100, 200));
  expect([await buildCount(), await buildCount()]).toEqual([1, 0]);

  const flagged = bodyPlan("out[0] = 3;");
  flagged.programs.main!.flags = ["-cl-denorms-are-zero"];
  expect(await buildCount(flagged)).toBe(1);
});

test("a cache folder that cannot be made fails no run", async () => {
  const file = join(scratchDirectory(), "file");
  writeFileSync(file, "");
  const engine = await ownEngine({ cacheDirectory: file, warm: true });
  expect(intsOf(reportOf(await engine.runPlan(bodyPlan("out[0] = 3;"))))).toEqual([3]);
});

test("OpenCL objects level off, and go when plans stop using them", async () => {
  const engine = await ownEngine();
  const move = async (count: number) => {
    for (let steps = 0; steps < count; steps++) {
      reportOf(await engine.runPlan(churnPlan(), { parameters: { n: 100 + steps, steps } }));
    }
    return (await engine.statistics()).objects;
  };
  const objects = await move(2);
  expect(objects).toEqual({ context: 1, queue: 1, program: 1, kernel: 2, memory: 1, sampler: 0, event: 0 });
  expect(await move(300)).toEqual(objects);
  await engine.runPlan(planOf("", {}, [], []));
  expect(await engine.statistics()).toMatchObject({ bufferBytes: 0, objects: { memory: 0 } });
});

test("the programs in memory are bounded", async () => {
  const engine = await ownEngine({ oclgrind: true });
  for (let value = 0; value < 135; value++) reportOf(await engine.runPlan(bodyPlan(`out[0] = ${value};`)));
  expect((await engine.statistics()).objects).toMatchObject({ program: 128, kernel: 128 });
});

test("after many programs, the next edit in a preview gets a new process, and a slider does not", async () => {
  const engine = await ownEngine({ maxProgramCount: 2 });
  const pids = [];
  for (const value of [1, 2, 2, 3]) {
    reportOf(await engine.runPlan(bodyPlan(`out[0] = ${value};`), { toViewer: true }));
    pids.push(await engine.pid());
  }
  expect(pids.map((pid) => pid === pids[0])).toEqual([true, true, true, false]);
});

test("large inputs arrive whole, and old ones are let go", async () => {
  const engine = await ownEngine();
  const n = 25 * 2 ** 20 + 3;
  const last = launch("add", 1, [buffer("photo"), buffer("out"), int(1), int(0)]);
  const plan = planOf(
    SOURCE,
    { photo: { ...ints(n), input: "photo" }, out: ints(1) },
    [task(["photo"], ["out"], last)],
    ["out", "photo"],
  );
  for (let index = 0; index < 5; index++) {
    const data = new Int32Array(n).fill(index).fill(77, -1);
    const inputs = { photo: { key: `photo ${index}`, load: async () => new Uint8Array(data.buffer) } };
    const report = reportOf(
      await engine.runPlan({ ...plan, outputs: plan.outputs.slice(0, index === 1 ? 2 : 1) }, { inputs }),
    );
    expect(intsOf(report)).toEqual([index]);
    if (index === 1) expect(Buffer.compare(report.outputs[1]!.bytes, new Uint8Array(data.buffer))).toBe(0);
  }
  expect((await engine.statistics()).inputBytes).toBe(3 * 4 * n);
});

test("the compiler is warmed in idle time only when asked for", async () => {
  const workOf = async (warm: boolean) => {
    const cacheDirectory = scratchDirectory();
    const engine = await ownEngine({ cacheDirectory, warm, device: "cpu" });
    await engine.runPlan(planOf("", {}, [], []));
    const files = () => readdirSync(join(cacheDirectory, "pocl"), { recursive: true, encoding: "utf8" });
    return () => files().some((name) => name.endsWith("program.bc"));
  };
  const [cold, warmed] = [await workOf(false), await workOf(true)];
  await expect.poll(warmed, { timeout: 60_000 }).toBe(true);
  expect(cold()).toBe(false);
});
