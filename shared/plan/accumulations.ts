import { bufferBinding } from "../graph/flat/extents";
import { type FlatNode, poemOf, portKey } from "../graph/flat/flat-graph";
import { Buffers } from "../graph/to-scribble/buffers";
import { Definitions } from "../graph/to-scribble/definitions";
import { Scribble } from "../graph/to-scribble/scribble";
import { flattenSteps } from "../protocol/plan-steps";
import { evaluateIfKnown } from "./expression";
import { buildOptions } from "./launch";
import type { PlannedGraph } from "./plan-graph";
import type { Launch, RunPlan, Task } from "./types";

/** How a launch is laid out on one kind of device. It is cut along its last dimension. */
export interface LaunchGeometry {
  global: number[];
  local: number[];
  /** The items that one work item takes along that dimension. */
  lanes: number;
}

/**
 * A task whose one poem only adds to buffers, in any order. Ranges of its items can therefore run on
 * different devices, each into buffers of zeros, which are then merged.
 */
export interface Accumulation {
  /** Its index in the plan. */
  task: number;
  launch: Launch;
  /** `start` is the buffer that it would begin as a copy of. `merge` names a poem. */
  buffers: { name: string; merge: string; start?: string }[];
  /** Buffers that only speed the poem up. Each device keeps its own. */
  scratch: string[];
  cpu: LaunchGeometry;
  gpu: LaunchGeometry;
}

export const CLEAR_POEM = "clear_buffer";
/** In place of a merging poem, for a scratch buffer. */
const NO_MERGE = "none";

/** The merging poem of each buffer, for the poems whose every effect is to add to such a buffer. */
function mergesIn({ flat, wireBuffers }: PlannedGraph<unknown>): Map<string, string> {
  const buffers = new Buffers(flat.extents);
  const merges = new Map<string, { merge: string; poem?: FlatNode }>();
  const unfit = new Set<FlatNode | undefined>();
  for (const node of flat.live) {
    if (!node.definition.effect) continue;
    const poem = poemOf(node);
    const ports = node.outputs.filter(({ whole }) => whole).map((socket) => ({ node, socket }));
    if (ports.length === 0) unfit.add(poem);
    for (const port of ports) {
      const merge = bufferBinding(port)?.options.merge;
      const name = merge && wireBuffers[portKey(buffers.of(port).port)];
      const isKnown = merge === NO_MERGE || flat.graph.library.items.has(`poem ${merge}`);
      if (merge && name && isKnown && (merges.get(name)?.merge ?? merge) === merge)
        merges.set(name, { merge, poem });
      else unfit.add(poem);
    }
  }
  return new Map([...merges].flatMap(([name, { merge, poem }]) => (unfit.has(poem) ? [] : [[name, merge]])));
}

/** Nothing where the launch's size is computed on the device. */
function geometryOf(launch: Launch, planned: PlannedGraph<unknown>, gpu: number): LaunchGeometry | undefined {
  const { QB_LANES = 1 } = planned.builds.get(launch.program)?.defines ?? {};
  const count = launch.global.length;
  const sizes = [count === 1 ? QB_LANES : 1, ...launch.global, ...(launch.local ?? [])]
    .map((size) => evaluateIfKnown(size, { ...planned.parameters, gpu }))
    .filter((size) => size !== undefined);
  const [lanes = 1, ...rest] = sizes;
  if (rest.length !== 2 * count || sizes.some((size) => !(size >= 1))) return undefined;
  return { lanes, global: rest.slice(0, count), local: rest.slice(count) };
}

/** The indices of the tasks that must have run before this one. */
export function tasksNeededBy(
  { tasks, buffers }: Pick<RunPlan, "tasks" | "buffers">,
  index: number,
): number[] {
  const needed: number[] = [];
  const reads = new Set<string>();
  let expressions = "";
  for (let each = index; each >= 0; each--) {
    const task = tasks[each] as Task;
    const isNeeded =
      task.writes.some((name) => reads.has(name)) ||
      flattenSteps(task.steps).some(
        (step) => step.kind === "measure" && expressions.includes(JSON.stringify(step.parameter)),
      );
    if (!isNeeded && each < index) continue;
    if (isNeeded) needed.unshift(each);
    for (const name of task.reads) reads.add(name);
    expressions += JSON.stringify([task.steps, task.writes.map((name) => buffers[name])]);
  }
  return needed;
}

/** Those that need no other's result, so that one job can run a range of each. */
export function findAccumulations(planned: PlannedGraph<unknown>): Accumulation[] {
  const merges = mergesIn(planned);
  const all = planned.tasks.flatMap(({ steps, writes }, task): Accumulation[] => {
    const launches = steps.filter((step) => step.kind === "launch");
    const launch = launches.at(-1);
    if (!launch?.padded || launches.length < steps.length) return [];
    const written = writes.flatMap((name) => {
      const merge = merges.get(name);
      const isSized = evaluateIfKnown(planned.buffers[name]?.byteLength ?? 0, planned.parameters);
      // The launches before the poem's own clear a buffer, or copy into it from their second argument.
      const [, from] =
        launches.slice(0, -1).find(({ arguments: [to] }) => to?.kind === "buffer" && to.buffer === name)
          ?.arguments ?? [];
      return merge && isSized
        ? [{ name, merge, start: from?.kind === "buffer" ? from.buffer : undefined }]
        : [];
    });
    const isUnread = (name: string): boolean =>
      !planned.tasks.some(({ reads }) => reads.includes(name)) &&
      !planned.outputs.some(({ buffer }) => buffer === name);
    const buffers = written.filter(({ merge }) => merge !== NO_MERGE);
    const scratch = written.flatMap(({ name, merge, start }) =>
      merge === NO_MERGE && !start && isUnread(name) ? name : [],
    );
    if (buffers.length === 0 || buffers.length + scratch.length < writes.length) return [];
    const [cpu, gpu] = [geometryOf(launch, planned, 0), geometryOf(launch, planned, 1)];
    return cpu && gpu ? [{ task, launch, buffers, scratch, cpu, gpu }] : [];
  });
  return all.filter(({ task }) => {
    const needed = tasksNeededBy(planned, task);
    return !all.some((other) => needed.includes(other.task));
  });
}

/** The plan with a program for each poem that clears or merges these buffers. */
export function withMergePrograms<Source>(
  planned: PlannedGraph<Source>,
  accumulations: readonly Accumulation[],
): PlannedGraph<Source> {
  const [scribbles, builds] = [new Map(planned.scribbles), new Map(planned.builds)];
  const merges = accumulations.flatMap(({ buffers }) => buffers.map(({ merge }) => merge));
  for (const poem of new Set([CLEAR_POEM, ...merges])) {
    const definitions = new Definitions(planned.flat.graph.library);
    definitions.useKey(`poem ${poem}`);
    const name = programOf(poem);
    scribbles.set(name, new Scribble(`${poem}.qbl`, definitions.used, []));
    builds.set(name, { scribble: name, ...buildOptions({ kind: "rows" }) });
  }
  return { ...planned, scribbles, builds };
}

/** No poem of a graph can have this name. */
export const programOf = (poem: string): string => `${poem}.batches`;
