import type { Expression } from "#shared/plan/expression";
import type { KernelArgument, Launch, PlanBuffer, RunPlan, Step, Task } from "#shared/plan/types";
import type { Job, OutputData, RunFailure, RunOutcome, RunReport } from "#shared/protocol/engine";

export const buffer = (name: string): KernelArgument => ({ kind: "buffer", buffer: name });
export const int = (value: Expression): KernelArgument => ({
  kind: "value",
  type: "int",
  components: [value],
});
export const ints = (count: Expression): PlanBuffer => ({ byteLength: ["*", 4, count] });

/** A padded launch of the program `main`, on the node that is named like the kernel. */
export function launch(
  kernel: string,
  count: Expression,
  values: KernelArgument[],
  more?: Partial<Launch>,
): Launch {
  return {
    kind: "launch",
    node: kernel,
    program: "main",
    kernel,
    arguments: values,
    global: [count],
    padded: true,
    ...more,
  };
}

export function task(reads: string[], writes: string[], ...steps: Step[]): Task {
  return { reads, writes, steps };
}

export function planOf(
  source: string,
  buffers: RunPlan["buffers"],
  tasks: Task[],
  outputs: string[],
): RunPlan {
  return {
    programs: { main: { source, defines: {}, flags: [] } },
    buffers,
    tasks,
    outputs: outputs.map((name) => ({ name, buffer: name, format: "integer", shape: [] })),
  };
}

export function jobOf(deviceId: string, plan: RunPlan, more?: Partial<Job>): Job {
  return { tag: 0, plan, parameters: {}, inputs: {}, deviceId, ...more };
}

export function reportOf(outcome: RunOutcome): RunReport {
  if (outcome.status !== "done") throw new Error(`The job did not finish: ${JSON.stringify(outcome)}`);
  return outcome.report;
}

export function failureOf(outcome: RunOutcome): RunFailure {
  if (outcome.status !== "failed") throw new Error(`The job was ${outcome.status}.`);
  return outcome.failure;
}

export function intsOf({ outputs }: { outputs: OutputData[] }, index = 0): number[] {
  return [...new Int32Array(outputs[index]!.bytes.buffer)];
}

export const SOURCE = `
  #define ITEM int i = get_global_id(0); if (i >= n) return;
  __kernel void count(__global int *out, int n, int from) { ITEM out[i] = from + i; }
  __kernel void scale(__global const int *in, __global int *out, int n, int by) { ITEM out[i] = in[i] * by; }
  __kernel void add(__global const int *in, __global int *out, int n, int by) { ITEM out[i] = in[i] + by; }
  __kernel void bump(__global int *data, int n) { ITEM data[i] += 1; }
  __kernel void sum(__global const int *a, __global const int *b, __global int *out, int n) { ITEM out[i] = a[i] + b[i]; }
  __kernel void halve(__global const int *in, __global int *out, int n) { ITEM out[i] = in[2 * i] + in[2 * i + 1]; }
  __kernel void churn(__global int *out, int n, int steps) {
    ITEM
    uint x = i + 1;
    for (int step = 0; step < steps; step++) { x ^= x << 13; x ^= x >> 17; x ^= x << 5; }
    out[i] += x != 0;
  }
  __kernel void clear(__global int *out, int n) { ITEM out[i] = 0; }
  __kernel void spin(__global volatile int *out, int forever) { do out[0] = 1; while (forever); }
  __kernel void stray(__global int *out, int far) { out[(long)far << 40] = 1; }
`;

/** Sets each of `n` items to 1, slowly: the parameters are `n` and `steps`. */
export function churnPlan(more?: Partial<Launch>): RunPlan {
  const steps = [
    launch("clear", "n", [buffer("out"), int("n")]),
    launch("churn", "n", [buffer("out"), int("n"), int("steps")], more),
  ];
  return planOf(SOURCE, { out: ints("n") }, [task([], ["out"], ...steps)], ["out"]);
}

/** Never ends while the parameter `forever` is 1. */
export function spinPlan(): RunPlan {
  const spin = launch("spin", 1, [buffer("out"), int("forever")], { padded: false });
  return planOf(SOURCE, { out: ints(1) }, [task([], ["out"], spin)], ["out"]);
}

/** One item of the kernel `one`, whose body writes `out[0]`. */
export function bodyPlan(body: string): RunPlan {
  const source = `__kernel void one(__global int *out) {\n${body}\n}`;
  const one = launch("one", 1, [buffer("out")], { padded: false });
  return planOf(source, { out: ints(1) }, [task([], ["out"], one)], ["out"]);
}
