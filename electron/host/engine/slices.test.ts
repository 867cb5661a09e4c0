import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import type { RunOutcome, RunProgress, ViewerMessage } from "#shared/protocol/engine";
import { ownEngine } from "./testing/lifetime";
import {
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

/** An engine, and the parameters with which the plan of `churnPlan` takes about a given time on it. */
async function calibrated() {
  const engine = await ownEngine();
  const n = engine.device.computeUnits * 2 ** (engine.device.type === "cpu" ? 13 : 17) + 1;
  const times = [];
  for (let run = 0; run < 3; run++) {
    const { profile } = reportOf(
      await engine.runPlan(churnPlan(), { parameters: { n, steps: 1000 }, fresh: true }),
    );
    times.push(profile[1]!.ms);
  }
  const msPerStep = Math.min(...times) / 1000;
  return { engine, n, lasting: (ms: number) => ({ n, steps: Math.ceil(ms / msPerStep) }) };
}

/** A later task turns each finished item into the percentage done. */
function progressivePlan() {
  const plan = churnPlan({ progress: "done" });
  plan.buffers.shown = ints("n");
  const show = launch("scale", "n", [
    buffer("out"),
    buffer("shown"),
    int("n"),
    int(["ceil", ["*", "done", 100]]),
  ]);
  plan.tasks.push(task(["out"], ["shown"], show));
  plan.outputs[0]!.buffer = "shown";
  return plan;
}

test("a kernel known to be quick is one launch, until a value grows; slices do each item once", async () => {
  const { engine, lasting } = await calibrated();
  const run = async (parameters: Record<string, number>) =>
    reportOf(await engine.runPlan(churnPlan(), { parameters, fresh: true }));
  await run(lasting(0.5));
  await expect
    .poll(async () => (await run(lasting(0.5))).profile[1]!.launchCount, { timeout: 20_000 })
    .toBe(1);

  const progress: RunProgress[] = [];
  const start = performance.now();
  const onProgress = (update: RunProgress) => progress.push(update);
  const long = reportOf(await engine.runPlan(churnPlan(), { parameters: lasting(800) }, { onProgress }));
  const wallMs = performance.now() - start;
  expect(new Set(intsOf(long))).toEqual(new Set([1]));
  expect(long.profile[1]!.launchCount).toBeGreaterThan(7);
  expect(long.timeline.filter(({ name }) => name === "churn")).toHaveLength(long.profile[1]!.launchCount);
  expect(progress.map(({ fraction }) => fraction)).toEqual(
    progress.map(({ fraction }) => fraction).sort((a, b) => a - b),
  );
  expect(progress).toContainEqual(expect.objectContaining({ phase: "running", node: "churn" }));

  // The device's clock agrees with the wall's.
  expect(long.profile[1]!.ms / wallMs).toBeGreaterThan(0.5);
  expect(long.profile[1]!.ms).toBeLessThan(wallMs);
  expect(long.timeline.at(-1)).toMatchObject({ kind: "read-back" });
  expect(long.timeline.at(-1)!.endMs).toBeLessThan(wallMs);
});

test("an abort lands between slices, in the same process, and leaves nothing half done as valid", async () => {
  const { engine, lasting } = await calibrated();
  const pid = await engine.pid();
  const parameters = lasting(1000);
  const aborter = new AbortController();
  const onProgress = ({ node }: RunProgress) => node === "churn" && aborter.abort();
  expect(await engine.runPlan(churnPlan(), { parameters }, { signal: aborter.signal, onProgress })).toEqual({
    status: "cancelled",
  });
  const report = reportOf(await engine.runPlan(churnPlan(), { parameters }));
  expect(new Set(intsOf(report))).toEqual(new Set([1]));
  expect(await engine.pid()).toBe(pid);
});

test.each([
  ["quick launches", [launch("bump", 1, [buffer("a"), int(1)])]],
  ["no launches", []],
])("an abort ends a very long repeat of %s in the same process", async (_, steps) => {
  const engine = await ownEngine();
  const pid = await engine.pid();
  const repeat = task([], ["a"], { kind: "repeat", count: 1e12, index: "pass", steps, swaps: [] });
  const aborter = new AbortController();
  const onProgress = ({ phase, fraction }: RunProgress) =>
    phase === "running" && (fraction > 0 || steps.length === 0) && aborter.abort();
  const outcome = await engine.runPlan(
    planOf(SOURCE, { a: ints(1) }, [repeat], []),
    {},
    { signal: aborter.signal, onProgress },
  );
  expect(outcome).toEqual({ status: "cancelled" });
  expect(await engine.statistics()).toMatchObject({ pid, objects: { event: 0 } });
});

test("the viewer gets growing partial results, then the whole; other jobs get none", async () => {
  const { engine, n, lasting } = await calibrated();
  const shown: ViewerMessage[] = [];
  const onViewer = (message: ViewerMessage) => shown.push(message);
  const job = { parameters: lasting(1000), tag: 7 };
  const report = reportOf(await engine.runPlan(progressivePlan(), { ...job, toViewer: true }, { onViewer }));
  expect(report.outputs).toEqual([]);
  expect(report.profile.at(-1)).toMatchObject({ kernel: "scale", cached: false, bufferBytes: 8 * n });
  expect(shown.length).toBeGreaterThan(2);
  expect(shown.at(-1)).toMatchObject({ tag: 7, fraction: 1 });
  for (const [index, message] of shown.entries()) {
    expect(message.fraction).toBeGreaterThan(shown[index - 1]?.fraction ?? 0);
    const finished = intsOf(message).filter((value) => value !== 0);
    expect(new Set(finished)).toEqual(new Set([Math.ceil(message.fraction * 100)]));
    expect(finished.length / n).toBeCloseTo(message.fraction, 1);
  }

  shown.length = 0;
  const plain = reportOf(await engine.runPlan(progressivePlan(), { parameters: lasting(300) }, { onViewer }));
  expect(new Set(intsOf(plain))).toEqual(new Set([100]));
  expect(shown).toEqual([]);
});

test.each([
  ["a slow picture with partial results", progressivePlan(), 20_000],
  ["a quick picture without them", churnPlan(), 100],
])("a slider that never rests still shows %s", async (_, plan, ms) => {
  const { engine, lasting } = await calibrated();
  const { n, steps } = lasting(ms);
  const tags: number[] = [];
  const outcomes: Promise<RunOutcome>[] = [];
  const deadline = performance.now() + 60_000;
  for (let tag = 0; new Set(tags).size < 5 && performance.now() < deadline; tag++) {
    const aborter = new AbortController();
    const job = { parameters: { n, steps: steps + tag }, tag, toViewer: true };
    outcomes.push(
      engine.runPlan(plan, job, { signal: aborter.signal, onViewer: (message) => tags.push(message.tag) }),
    );
    await sleep(16);
    aborter.abort();
  }
  expect((await Promise.all(outcomes)).map(({ status }) => status)).not.toContain("failed");
  expect(new Set(tags).size).toBeGreaterThanOrEqual(5);
  expect(tags).toEqual(tags.toSorted((a, b) => a - b));
});

test("independent branches give the results of running in order", async () => {
  const engine = await ownEngine();
  const names = ["a", "b", "c", "d"];
  const branches = names.map((name, index) =>
    task([], [name], launch("count", "n", [buffer(name), int("n"), int(["+", "x", index])]), {
      kind: "repeat",
      count: 20,
      index: "pass",
      steps: [launch("bump", "n", [buffer(name), int("n")])],
      swaps: [],
    }),
  );
  const join = (a: string, b: string) =>
    task([a, b], [a + b], launch("sum", "n", [buffer(a), buffer(b), buffer(a + b), int("n")]));
  const buffers = Object.fromEntries([...names, "ab", "cd", "abcd"].map((name) => [name, ints("n")]));
  const plan = planOf(
    SOURCE,
    buffers,
    [...branches, join("a", "b"), join("c", "d"), join("ab", "cd")],
    ["abcd"],
  );
  for (let x = 0; x < 20; x++) {
    const values = intsOf(reportOf(await engine.runPlan(plan, { parameters: { n: 50_000, x } })));
    expect(values.findIndex((value, index) => value !== 4 * (index + x + 20) + 6)).toBe(-1);
  }
});

test("small work-group limits shrink a launch's groups", async () => {
  const engine = await ownEngine({ oclgrind: true, environment: { OCLGRIND_MAX_WGSIZE: "8" } });
  const report = reportOf(
    await engine.runPlan(churnPlan({ local: [256] }), { parameters: { n: 100, steps: 1 } }),
  );
  expect(report.profile[1]!.local).toEqual([8]);
  expect(intsOf(report)).toEqual(Array(100).fill(1));
});
