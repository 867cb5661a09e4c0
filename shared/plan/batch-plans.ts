import type { DeviceInfo } from "../protocol/engine";
import {
  type Accumulation,
  CLEAR_POEM,
  type LaunchGeometry,
  programOf,
  tasksNeededBy,
} from "./accumulations";
import { operate } from "./expression";
import { launchShape } from "./launch";
import type { KernelArgument, Launch, RunPlan, Task } from "./types";

/** Units from `start` up to, but without, `end`. */
export interface Batch {
  start: number;
  end: number;
}

/** Work items that keep one compute unit busy. */
const UNIT_WORK_ITEMS = { cpu: 2, gpu: 2048 };

const kindOf = ({ type }: Pick<DeviceInfo, "type">): "cpu" | "gpu" => (type === "cpu" ? "cpu" : "gpu");
const last = (sizes: number[]): number => sizes.at(-1) as number;
const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));

/** The fewest items that make whole work groups on every kind of device. */
function granuleOf({ cpu, gpu }: Accumulation): number {
  const [a, b] = [last(cpu.local) * cpu.lanes, last(gpu.local) * gpu.lanes];
  return (a * b) / greatestDivisor(a, b);
}

function granuleCountOf(accumulation: Accumulation): number {
  const { global, lanes } = accumulation.cpu;
  return Math.ceil((last(global) * lanes) / granuleOf(accumulation));
}

const writtenBy = ({ buffers, scratch }: Accumulation): string[] => [
  ...buffers.map(({ name }) => name),
  ...scratch,
];

/** The name of the input, and of the output, that holds another device's part of a buffer. */
export const partOf = (buffer: string): string => `${buffer}/part`;

/**
 * The plans that run one device's plan in batches. A device runs `batch` any number of times, then either
 * gives up its sums with `handIn`, or takes the others' with `merge` and completes the run with `finish`.
 */
export class BatchPlans {
  /** A unit is the same items on every device. */
  readonly unitCount: number;

  constructor(private readonly accumulations: readonly Accumulation[]) {
    this.unitCount = Math.max(...accumulations.map(granuleCountOf));
  }

  get bufferNames(): string[] {
    return this.accumulations.flatMap(({ buffers }) => buffers.map(({ name }) => name));
  }

  /** The units that give all of a device work. */
  waveUnits(device: Pick<DeviceInfo, "type" | "computeUnits">): number {
    const kind = kindOf(device);
    const workItems = Math.max(
      ...this.accumulations.map((each) => each[kind].global.reduce((product, size) => product * size)),
    );
    return Math.ceil((this.unitCount * Math.max(1, device.computeUnits) * UNIT_WORK_ITEMS[kind]) / workItems);
  }

  batch(plan: RunPlan, device: Pick<DeviceInfo, "type">, batch: Batch, isFirst: boolean): RunPlan {
    const needed = new Set(this.accumulations.flatMap(({ task }) => tasksNeededBy(plan, task)));
    const ranges = this.accumulations.map((accumulation): Task => {
      const { task, launch } = accumulation;
      const clears = isFirst
        ? writtenBy(accumulation).map((name) => overWords(plan, CLEAR_POEM, launch, name))
        : [];
      const range = this.rangeOf(accumulation, accumulation[kindOf(device)], batch);
      return { ...(plan.tasks[task] as Task), steps: [...clears, { ...launch, ...range }] };
    });
    const tasks = [...plan.tasks.filter((_, index) => needed.has(index)), ...ranges];
    return { ...(isFirst ? plan : this.continued(plan)), tasks, outputs: [] };
  }

  handIn(plan: RunPlan): RunPlan {
    const outputs = this.bufferNames.map((buffer) => ({
      name: partOf(buffer),
      buffer,
      format: "part",
      shape: [],
    }));
    return { ...this.continued(plan), tasks: [], outputs };
  }

  merge(plan: RunPlan): RunPlan {
    const { buffers } = this.continued(plan);
    for (const name of this.bufferNames)
      buffers[partOf(name)] = { byteLength: buffers[name]?.byteLength ?? 0, input: partOf(name) };
    const tasks = this.accumulations.map((accumulation) =>
      merging(plan, accumulation, ({ name }) => partOf(name)),
    );
    return { ...plan, buffers, tasks, outputs: [] };
  }

  finish(plan: RunPlan): RunPlan {
    const tasks = [...plan.tasks];
    for (const accumulation of this.accumulations)
      tasks[accumulation.task] = merging(plan, accumulation, ({ start }) => start);
    return { ...this.continued(plan), tasks };
  }

  private continued(plan: RunPlan): RunPlan {
    const buffers = { ...plan.buffers };
    for (const name of this.accumulations.flatMap(writtenBy))
      buffers[name] = { byteLength: buffers[name]?.byteLength ?? 0, continued: true };
    return { ...plan, buffers };
  }

  private rangeOf(
    accumulation: Accumulation,
    { global, local, lanes }: LaunchGeometry,
    { start, end }: Batch,
  ): Pick<Launch, "global" | "offset"> {
    const workItemsBefore = (unit: number): number =>
      (Math.floor((unit * granuleCountOf(accumulation)) / this.unitCount) * granuleOf(accumulation)) / lanes;
    const padded = local.map((size, axis) => Math.ceil((global[axis] as number) / size) * size);
    return {
      offset: padded.map(() => 0).with(-1, workItemsBefore(start)),
      global: padded.with(-1, workItemsBefore(end) - workItemsBefore(start)),
    };
  }
}

/** Launches a library poem that takes some buffers and the number of words in the first. */
function overWords(
  plan: RunPlan,
  poem: string,
  { node }: Launch,
  target: string,
  ...others: string[]
): Launch {
  const wordCount = operate("/", plan.buffers[target]?.byteLength ?? 0, 4);
  return {
    kind: "launch",
    node,
    program: programOf(poem),
    kernel: poem,
    arguments: [
      ...[target, ...others].map((buffer): KernelArgument => ({ kind: "buffer", buffer })),
      { kind: "value", type: "int", components: [wordCount] },
    ],
    ...launchShape([wordCount], { kind: "rows" }),
  };
}

function merging(
  plan: RunPlan,
  { buffers, launch }: Accumulation,
  sourceOf: (buffer: Accumulation["buffers"][number]) => string | undefined,
): Task {
  return {
    reads: buffers.flatMap((buffer) => sourceOf(buffer) ?? []),
    writes: buffers.map(({ name }) => name),
    steps: buffers.flatMap((buffer) => {
      const source = sourceOf(buffer);
      return source === undefined ? [] : [overWords(plan, buffer.merge, launch, buffer.name, source)];
    }),
  };
}
