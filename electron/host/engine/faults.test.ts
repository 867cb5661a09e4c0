import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { expect, test, vi } from "vitest";
import type { RunProgress } from "#shared/protocol/engine";
import { nodeProcess } from "./node-process";
import { engineEntry } from "./testing/engine";
import { ownEngine, scratchDirectory } from "./testing/lifetime";
import {
  bodyPlan,
  buffer,
  failureOf,
  int,
  ints,
  intsOf,
  jobOf,
  launch,
  planOf,
  reportOf,
  SOURCE,
  spinPlan,
  task,
} from "./testing/plans";

const PATIENTLY = { timeout: 60_000 };
const FOREVER = { parameters: { forever: 1 } };

// On a GPU these faults would freeze or reset the display.
const cpuEngine: typeof ownEngine = (options) => ownEngine({ device: "cpu", ...options });

async function expectWorking(engine: Awaited<ReturnType<typeof ownEngine>>) {
  expect(intsOf(reportOf(await engine.runPlan(spinPlan(), { parameters: { forever: 0 } })))).toEqual([1]);
}

/** `reached` resolves once the job reports this phase on a node. */
function watchFor(phase: RunProgress["phase"]) {
  let onProgress!: (progress: RunProgress) => void;
  const reached = new Promise<void>((resolve) => {
    onProgress = (progress) => progress.phase === phase && progress.node && resolve();
  });
  return { reached, onProgress };
}

/** A program whose build waits, inside the driver, until `release` is called. */
function stalledBuild() {
  const header = join(scratchDirectory(), "stall.h");
  execFileSync("mkfifo", [header]);
  const release = async () => {
    const pipe = await open(header, "w");
    writeFileSync(`${header}.plain`, "");
    renameSync(`${header}.plain`, header);
    await pipe.close();
  };
  return { plan: bodyPlan(`#include "${header}"\nout[0] = 7;`), release };
}

function strayPlan() {
  const step = (name: string, from: string) =>
    task([from], [name], launch("add", 4, [buffer(from), buffer(name), int(4), int(1)]));
  const stray = launch("stray", 1, [buffer("b"), int("far")], { padded: false });
  const tasks = [
    task([], ["a"], launch("clear", 4, [buffer("a"), int(4)])),
    task(["a"], ["b"], stray),
    step("c", "b"),
  ];
  return planOf(SOURCE, { a: ints(4), b: ints(4), c: ints(4) }, tasks, ["c"]);
}

test("stop ends an endless loop and the jobs behind it, names the kernel, and the next run works", async () => {
  const engine = await cpuEngine();
  const { reached, onProgress } = watchFor("running");
  const endless = engine.runPlan(spinPlan(), FOREVER, { onProgress });
  const queued = engine.runPlan(spinPlan(), FOREVER);
  await reached;
  await engine.stop();
  expect(await endless).toEqual({ status: "cancelled", stuck: { node: "spin", kernel: "spin" } });
  expect(await queued).toEqual({ status: "cancelled" });
  await expectWorking(engine);
});

test("an abort replaces a process that does not come back, and its inputs are sent again", async () => {
  const engine = await cpuEngine();
  const data = { key: "data", load: vi.fn(async () => new Uint8Array(Int32Array.of(9).buffer)) };
  const echo = planOf("", { a: { byteLength: 4, input: "data" } }, [], ["a"]);
  await engine.runPlan(echo, { inputs: { data } });

  const aborter = new AbortController();
  const { reached, onProgress } = watchFor("running");
  const endless = engine.runPlan(spinPlan(), FOREVER, { onProgress, signal: aborter.signal });
  const next = engine.runPlan(echo, { inputs: { data } });
  await reached;
  aborter.abort();
  expect(await endless).toMatchObject({ status: "cancelled", stuck: { node: "spin" } });
  expect(intsOf(reportOf(await next))).toEqual([9]);
  expect(data.load).toHaveBeenCalledTimes(2);
});

test("a wild pointer is blamed on its own kernel among several that were queued together", async () => {
  const engine = await cpuEngine();
  reportOf(await engine.runPlan(strayPlan(), { parameters: { far: 0 } }));
  expect(failureOf(await engine.runPlan(strayPlan(), { parameters: { far: 1 << 20 } }))).toMatchObject({
    kind: "crash",
    node: "stray",
    kernel: "stray",
    message: expect.stringContaining('stopped while running "stray"'),
  });
  await expectWorking(engine);
});

test("an exhausted stack is a crash of that kernel", async () => {
  const engine = await cpuEngine();
  const plan = bodyPlan(
    "volatile int big[1 << 26]; for (int i = 0; i < 1 << 26; i++) big[i] = i; out[0] = big[5];",
  );
  expect(failureOf(await engine.runPlan(plan))).toMatchObject({ node: "one" });
  await expectWorking(engine);
});

test("a crash starts no process by itself, and costs at most two for each job", async () => {
  const counted = vi.fn(nodeProcess(engineEntry()));
  const engine = await cpuEngine({ spawn: counted });
  for (let job = 1; job <= 3; job++) {
    expect(failureOf(await engine.runPlan(strayPlan(), { parameters: { far: 1 << 20 } })).kind).toBe("crash");
    await sleep(100);
    expect(counted).toHaveBeenCalledTimes(2 * job);
  }
});

test("an engine that died while idle is replaced without a failure", async () => {
  const engine = await cpuEngine();
  process.kill(await engine.pid(), "SIGKILL");
  await expectWorking(engine);
});

test("an engine that dies between two frames of a simulation fails the next, unless it is a preview", async () => {
  const engine = await cpuEngine();
  const plan = planOf(
    SOURCE,
    { start: ints(1), state: ints(1) },
    [
      task([], ["start"], launch("clear", 1, [buffer("start"), int(1)])),
      task(["start"], ["state"], { kind: "recall", buffer: "state", initial: "start" }),
    ],
    ["state"],
  );
  const run = (frame: number, toViewer = false) =>
    engine.runPlan(plan, { state: { epoch: "one", frame }, toViewer });
  reportOf(await run(0));
  process.kill(await engine.pid(), "SIGKILL");
  await expect(engine.statistics()).rejects.toThrow("stopped");
  expect(failureOf(await run(1)).message).toContain("between two frames");
  reportOf(await run(1, true));
});

test("a flood of printf is capped, and stays out of the next job", async () => {
  const engine = await cpuEngine();
  const source =
    '__kernel void flood(int lines) { for (int i = 0; i < lines; i++) printf("line %d\\n", i); }';
  const flood = launch("flood", "n", [int("lines")], { padded: false, local: [1] });
  const printed = async (n: number, lines: number) =>
    reportOf(
      await engine.runPlan(planOf(source, {}, [task([], [], flood)], []), { parameters: { n, lines } }),
    ).printed;
  const text = await printed(2000, 1000);
  expect(text.length).toBeLessThan(66_000);
  expect(text).toMatch(/^line 0\n.*left out\.\n$/s);
  expect(await printed(5000, 1)).toBe("line 0\n".repeat(5000));
});

test("a compiler that crashes is named as such", async () => {
  const engine = await cpuEngine();
  expect(failureOf(await engine.runPlan(bodyPlan("#pragma clang __debug crash")))).toMatchObject({
    kind: "crash",
    node: "one",
    message: expect.stringContaining('compiler crashed on "one"'),
  });
  await expectWorking(engine);
});

test("a compiler that hangs is given up on", async () => {
  const engine = await cpuEngine({ buildTimeoutMs: 500 });
  expect(failureOf(await engine.runPlan(stalledBuild().plan))).toMatchObject({
    node: "one",
    message: expect.stringContaining('did not finish "one" within 0.5 s'),
  });
});

test("an abort spares a build that the next job needs, however long it takes", async () => {
  const engine = await cpuEngine();
  const pid = await engine.pid();
  const { plan, release } = stalledBuild();
  const aborter = new AbortController();
  const { reached, onProgress } = watchFor("building");
  const first = engine.runPlan(plan, {}, { onProgress, signal: aborter.signal });
  await reached;
  aborter.abort();
  expect(await first).toEqual({ status: "cancelled" });
  const second = engine.runPlan(plan);
  await sleep(2500);
  await release();
  expect(reportOf(await second)).toMatchObject({ buildCount: 0 });
  expect(await engine.pid()).toBe(pid);
});

test.each(["abort", "stop"])("after %s, a hung build does not hold up a different graph", async (how) => {
  const engine = await cpuEngine();
  const aborter = new AbortController();
  const { reached, onProgress } = watchFor("building");
  const hung = engine.runPlan(stalledBuild().plan, {}, { onProgress, signal: aborter.signal });
  await reached;
  if (how === "stop") await engine.stop();
  else aborter.abort();
  expect(await hung).toEqual({ status: "cancelled" });
  await expectWorking(engine);
});

test("a plan that needs too much memory is refused with the node and the figure, before any build", async () => {
  const engine = await cpuEngine();
  const { maxBufferBytes, globalMemoryBytes } = engine.device;
  const planWith = (sizes: number[]) =>
    planOf(
      "not a program",
      Object.fromEntries(sizes.map((byteLength, index) => [index, { byteLength }])),
      [
        ...sizes.map((_, index) => task([], [`${index}`], launch(`poem${index}`, 1, [buffer(`${index}`)]))),
        task(Object.keys(sizes), []),
      ],
      [],
    );
  expect(failureOf(await engine.runPlan(planWith([4, 2 ** 42])))).toMatchObject({
    kind: "memory",
    node: "poem1",
    message: expect.stringContaining("needs a buffer of 4 TiB"),
  });
  const many = Array(Math.ceil(globalMemoryBytes / maxBufferBytes) + 1).fill(maxBufferBytes);
  expect(failureOf(await engine.runPlan(planWith([4, ...many])))).toMatchObject({
    kind: "memory",
    node: "poem1",
    message: expect.stringMatching(/The run needs [\d.]+ GiB of memory/),
  });
  expect(failureOf(await engine.runPlan(planWith([Number.NaN])))).toMatchObject({
    kind: "launch",
    node: "poem0",
  });
  const output = { name: "all", buffer: "0", format: "integer", shape: [] };
  expect(
    failureOf(await engine.runPlan({ ...planWith([2 ** 28]), outputs: Array(8).fill(output) })),
  ).toMatchObject({ node: "poem0", message: expect.stringContaining("The results take 2 GiB") });
  expect((await engine.statistics()).bufferBytes).toBe(0);
});

test("more local memory than the device has is refused", async () => {
  const engine = await cpuEngine();
  const source = "__kernel void tile(__local int *scratch) { scratch[0] = 1; }";
  const tile = launch("tile", 1, [{ kind: "local", byteLength: 2 ** 30 }]);
  expect(failureOf(await engine.runPlan(planOf(source, {}, [task([], [], tile)], [])))).toMatchObject({
    kind: "memory",
    message: expect.stringContaining("1 GiB of local memory"),
  });
});

test("a device that is gone is a failure that says so", async () => {
  const engine = await cpuEngine();
  expect(failureOf(await engine.run(jobOf("Old/Card", spinPlan())))).toMatchObject({
    kind: "device",
    message: expect.stringContaining('"Old/Card" is not available'),
  });
});

test.each([
  ["SIGKILL", "cpu"],
  ["SIGINT", "cpu"],
  ["SIGKILL", "oclgrind"],
] as const)(
  "an engine in an endless loop does not outlive a host ended by %s (%s device)",
  async (signal, device) => {
    const script = fileURLToPath(new URL("fixtures/abandoning-host.ts", import.meta.url));
    const env = { ...process.env, TMPDIR: scratchDirectory() };
    const host = spawn(process.execPath, ["--import", "tsx", script, device], {
      env,
      stdio: ["ignore", "pipe", "inherit"],
    });
    const pid = Number(String(await once(host.stdout, "data")));
    const isRunning = () => {
      try {
        return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
      } catch {
        return false;
      }
    };
    expect(isRunning()).toBe(true);
    host.kill(signal);
    await expect.poll(isRunning, PATIENTLY).toBe(false);
  },
);
