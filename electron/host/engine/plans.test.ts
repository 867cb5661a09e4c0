import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import type { Expression } from "#shared/plan/expression";
import type { KernelArgument, RunPlan } from "#shared/plan/types";
import type { Job } from "#shared/protocol/engine";
import { startTestEngine, type TestEngine } from "./testing/engine";
import {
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
  task,
} from "./testing/plans";

const count = (name: string, from: Expression) =>
  task([], [name], launch("count", "n", [buffer(name), int("n"), int(from)]));
const input = (key: string, values: number[]) => ({
  key,
  load: async () => new Uint8Array(Int32Array.from(values).buffer),
});

describe.each([
  ["the default device", false],
  ["Oclgrind", true],
])("plans on %s", (_, oclgrind) => {
  let engine: TestEngine;
  beforeAll(async () => {
    engine = await startTestEngine({ oclgrind });
  });
  afterAll(() => engine.dispose());

  const outcome = (plan: RunPlan, more?: Partial<Job>) => engine.run(jobOf(engine.deviceId, plan, more));
  async function run(plan: RunPlan, more?: Partial<Job>) {
    const report = reportOf(await outcome(plan, more));
    expect(engine.oclgrindReport()).toBe("");
    return report;
  }

  test.each([0, 1, 255, 257, 10_007])("a padded launch covers %i items", async (n) => {
    const report = await run(planOf(SOURCE, { a: ints("n") }, [count("a", 5)], ["a"]), { parameters: { n } });
    expect(intsOf(report)).toEqual(Array.from({ length: n }, (_, index) => index + 5));
    expect(report.bufferByteLengths).toEqual({ a: 4 * n });
  });

  test("only the tasks after a change run again, and nothing is built", async () => {
    const tasks = [
      count("a", "x"),
      count("b", ["floor", "y"]),
      task(["a", "b"], ["c"], launch("sum", "n", [buffer("a"), buffer("b"), buffer("c"), int("n")])),
    ];
    Object.assign(tasks[1]!.steps[0]!, { node: "second" });
    const plan = planOf(SOURCE, { a: ints("n"), b: ints("n"), c: ints("n") }, tasks, ["c"]);
    const ran = async (x: number, y: number, fresh = false) => {
      const report = await run(plan, { parameters: { n: 3, x, y }, fresh });
      expect(intsOf(report)).toEqual([0, 2, 4].map((value) => value + x + Math.floor(y)));
      expect(report.buildCount).toBe(0);
      expect(report.profile).toHaveLength(3);
      return report.profile.filter(({ cached }) => !cached).map(({ node }) => node);
    };
    expect(await ran(1, 10)).toEqual(["count", "second", "sum"]);
    expect(await ran(1, 10.5)).toEqual([]);
    expect(await ran(1, 20)).toEqual(["second", "sum"]);
    expect(await ran(1, 20, true)).toEqual(["count", "second", "sum"]);
  });

  test("an input is loaded once, and work in place starts from it each time", async () => {
    const data = { key: "three", load: vi.fn(input("", [1, 2, 3]).load) };
    const tasks = [task([], ["a"], launch("bump", "n", [buffer("a"), int("n")]))];
    const plan = planOf(SOURCE, { a: { byteLength: 12, input: "data" } }, tasks, ["a"]);
    expect(intsOf(await run(plan, { parameters: { n: 3 }, inputs: { data } }))).toEqual([2, 3, 4]);
    expect(intsOf(await run(plan, { parameters: { n: 2 }, inputs: { data } }))).toEqual([2, 3, 3]);
    expect(data.load).toHaveBeenCalledOnce();
    const other = { data: input("other", [7, 8, 9]) };
    expect(intsOf(await run(plan, { parameters: { n: 2 }, inputs: other }))).toEqual([8, 9, 9]);
  });

  test("an input that does not load rejects the run with its error", async () => {
    const plan = planOf(SOURCE, { a: { byteLength: 4, input: "data" } }, [], ["a"]);
    const data = { key: "missing", load: () => Promise.reject(new Error("no such photo")) };
    await expect(outcome(plan, { inputs: { data } })).rejects.toThrow("no such photo");
    expect(intsOf(await run(plan, { inputs: { data: input("found", [4]) } }))).toEqual([4]);
  });

  test("a measured length sizes later buffers, also when its task is cached", async () => {
    const tasks = [
      task([], ["length"], launch("count", 1, [buffer("length"), int(1), int("wanted")]), {
        kind: "measure",
        buffer: "length",
        parameter: "n",
      }),
      count("a", "from"),
    ];
    const plan = planOf(SOURCE, { length: ints(1), a: ints("n") }, tasks, ["a"]);
    plan.outputs[0]!.shape = ["n"];
    for (const [wanted, from] of [
      [3, 0],
      [3, 1],
      [0, 1],
      [5, 1],
    ] as const) {
      const report = await run(plan, { parameters: { wanted, from } });
      expect(intsOf(report)).toEqual(Array.from({ length: wanted }, (_, index) => index + from));
      expect(report.outputs[0]!.shape).toEqual([wanted]);
    }
  });

  test.each([0, 1, 2, 1501])("a repeat of %i passes trades its buffers", async (passes) => {
    const pass = launch("add", "n", [buffer("a"), buffer("b"), int("n"), int("pass")], { local: [2] });
    const work = count("a", 0);
    work.writes.push("b");
    work.steps.push({ kind: "repeat", count: passes, index: "pass", steps: [pass], swaps: [["a", "b"]] });
    const report = await run(planOf(SOURCE, { a: ints("n"), b: ints("n") }, [work], ["a"]), {
      parameters: { n: 2 },
    });
    const total = Math.abs((passes * (passes - 1)) / 2);
    expect(intsOf(report)).toEqual([total, total + 1]);
    expect(report.profile.find(({ kernel }) => kernel === "add")?.launchCount ?? 0).toBe(passes);
  });

  test("a buffer's size may follow the pass", async () => {
    const half = ["/", "n", ["pow", 2, ["+", "pass", 1]]] as const;
    const work = count("a", 1);
    const pass = launch("halve", half, [buffer("a"), buffer("b"), int(half)]);
    work.steps.push({
      kind: "repeat",
      count: ["log2", "n"],
      index: "pass",
      steps: [pass],
      swaps: [["a", "b"]],
    });
    const plan = planOf(SOURCE, { a: ints("n"), b: ints(half) }, [work], ["a"]);
    expect(intsOf(await run(plan, { parameters: { n: 64 } }))).toEqual([2080]);
    expect((await run(plan, { parameters: { n: 64 } })).profile.every(({ cached }) => cached)).toBe(true);
  });

  test("feedback advances once a frame, and starts again in a new epoch or size", async () => {
    const tasks = [
      count("initial", 100),
      task(["initial"], ["state"], { kind: "recall", buffer: "state", initial: "initial" }),
      task(["state"], ["next"], launch("add", "n", [buffer("state"), buffer("next"), int("n"), int("by")])),
      task(["next"], [], { kind: "remember", buffer: "state", next: "next" }),
    ];
    const plan = planOf(SOURCE, { initial: ints("n"), state: ints("n"), next: ints("n") }, tasks, ["next"]);
    const at = async (epoch: string, frame: number, by: number, n = 1) =>
      intsOf(await run(plan, { parameters: { n, by }, state: { epoch, frame } }))[0];
    expect([await at("a", 0, 1), await at("a", 1, 1), await at("a", 1, 1), await at("a", 1, 10)]).toEqual([
      101, 102, 102, 111,
    ]);
    expect([await at("a", 2, 1), await at("a", 3, 1), await at("b", 3, 1), await at("b", 4, 1)]).toEqual([
      112, 113, 101, 102,
    ]);
    expect(await at("b", 5, 1, 2)).toBe(101);
  });

  test("every kind of argument and define reaches the kernel", async () => {
    const source = `
      typedef struct { char small; int large; } Mixed;
      __kernel void kinds(__global float *out, float3 vector, __constant int *words, Mixed mixed,
                          __local int *scratch, __read_only image2d_t image, sampler_t sampler) {
        int i = get_local_id(0);
        scratch[i] = i;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i > 0) return;
        out[0] = vector.z; out[1] = words[0]; out[2] = as_float(words[1]); out[3] = mixed.small + mixed.large;
        out[4] = scratch[3]; out[5] = read_imagef(image, sampler, (float2)(1, 0.5f)).x; out[6] = DEFINED;
      }`;
    const values: KernelArgument[] = [
      buffer("out"),
      { kind: "value", type: "float", components: [1, 2, 2.5], byteLength: 16 },
      {
        kind: "values",
        words: [
          { type: "int", value: -7 },
          { type: "float", value: "x" },
        ],
      },
      { kind: "bytes", bytes: [1, 0, 0, 0, 0, 1, 0, 0] },
      { kind: "local", byteLength: 16 },
      buffer("image"),
      { kind: "sampler", normalized: false, addressing: "clamp-to-edge", filter: "linear" },
    ];
    const buffers: RunPlan["buffers"] = {
      out: ints(7),
      image: { byteLength: 32, input: "pixels", image: { width: 2, height: 1, channelType: "float" } },
    };
    const step = launch("kinds", 4, values, { local: [4], exactLocal: true, padded: false });
    const plan = planOf(source, buffers, [task(["image"], ["out"], step)], ["out", "image"]);
    plan.programs.main!.defines = { DEFINED: ["*", "x", 8] };
    const pixels = Float32Array.of(2, 0, 0, 1, 4, 0, 0, 1);
    const inputs = { pixels: { key: "pixels", load: async () => new Uint8Array(pixels.buffer) } };
    const { outputs } = await run(plan, { parameters: { x: 0.25 }, inputs });
    expect([...new Float32Array(outputs[0]!.bytes.buffer)]).toEqual([2.5, -7, 0.25, 257, 3, 3, 2]);
    expect(new Float32Array(outputs[1]!.bytes.buffer)).toEqual(pixels);
  });

  test("an unpadded launch gets work groups that divide it, and exact ones are never changed", async () => {
    const plan = (n: number, more: object) =>
      planOf(
        SOURCE,
        { a: ints(n) },
        [task([], ["a"], launch("count", n, [buffer("a"), int(n), int(0)], { padded: false, ...more }))],
        ["a"],
      );
    expect(intsOf(await run(plan(1009, {})))).toHaveLength(1009);
    expect((await run(plan(30, { local: [16] }))).profile[0]!.local).toEqual([15]);
    expect(failureOf(await outcome(plan(30, { local: [16], exactLocal: true })))).toMatchObject({
      kind: "launch",
      node: "count",
      message: '"count" needs work groups of 16, which do not divide its 30 items.',
    });
    expect(failureOf(await outcome(plan(2 ** 20, { local: [2 ** 20], exactLocal: true })))).toMatchObject({
      message: expect.stringContaining(`at most ${engine.device.maxWorkGroupSize} items`),
    });
  });

  test("a build error returns the driver's log", async () => {
    const source = "__kernel void bad(__global int *out) {\n  out[0] = angel;\n}";
    const plan = planOf(source, { a: ints(1) }, [task([], ["a"], launch("bad", 1, [buffer("a")]))], []);
    expect(failureOf(await outcome(plan))).toEqual({
      kind: "build",
      program: "main",
      log: expect.stringMatching(/:2:12.*angel/),
    });
  });

  test("a missing kernel or a wrong argument is refused by name", async () => {
    const failure = async (kernel: string, values: KernelArgument[]) =>
      failureOf(
        await outcome(planOf(SOURCE, { a: ints(1) }, [task([], ["a"], launch(kernel, 1, values))], [])),
      );
    expect(await failure("absent", [])).toMatchObject({
      kind: "launch",
      message: expect.stringContaining('no kernel "absent"'),
    });
    expect(await failure("bump", [buffer("a")])).toMatchObject({
      message: '"bump" takes 2 arguments, but was given 1.',
    });
  });

  test("what a kernel prints comes back with its own job", async () => {
    const source = '__kernel void say(int n) { printf("got %d\\n", n); }';
    const plan = planOf(source, {}, [task([], [], launch("say", 1, [int("n")], { padded: false }))], []);
    for (const n of [1, 2]) expect((await run(plan, { parameters: { n } })).printed).toBe(`got ${n}\n`);
  });
});

test("Oclgrind reports overruns and races", async () => {
  const engine = await startTestEngine({ oclgrind: true });
  onTestFinished(() => engine.dispose());
  const outcome = (plan: RunPlan) => engine.run(jobOf(engine.deviceId, plan));
  const source = "__kernel void clash(__global int *out) { out[0] = get_global_id(0); out[9] = 1; }";
  await outcome(
    planOf(
      source,
      { a: ints(1) },
      [task([], ["a"], launch("clash", 2, [buffer("a")], { padded: false }))],
      [],
    ),
  );
  const report = engine.oclgrindReport();
  expect(report).toMatch(/Invalid write/);
  expect(report).toMatch(/data race/);
});
