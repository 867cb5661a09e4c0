import { createHash, randomUUID } from "node:crypto";
import { PlanCompiler } from "#shared/plan/compile-plan";
import { type PlanOptions, planGraph } from "#shared/plan/plan-graph";
import type { RunPlan } from "#shared/plan/types";
import { sum } from "#shared/profiling/statistics";
import type { AnalysisRequest } from "#shared/protocol/analysis";
import { fail } from "#shared/protocol/diagnostic-error";
import type { DeviceInfo, Job } from "#shared/protocol/engine";
import { flattenSteps, launchesIn } from "#shared/protocol/plan-steps";
import type { Engine, RunOptions } from "../engine/types";
import { type GraphRun, runGraph } from "../pipeline/run-graph";
import { sourceOpener } from "../pipeline/sources";
import type { Project, SourceData } from "../pipeline/types";
import { resolveInclude } from "../scribbles/includes";

/** A graph that is ready to run. */
export interface Variant {
  planned: Parameters<typeof runGraph>[1];
  compiled: Parameters<typeof runGraph>[2];
}

export type VariantOptions = Partial<
  Pick<PlanOptions<SourceData>, "instrument" | "probe" | "display" | "frame">
> & {
  document?: Project["document"];
};

export interface WorkbenchParts {
  engine: Engine;
  device: DeviceInfo;
  project: Project;
  view: Pick<AnalysisRequest, "size" | "frame" | "pointer">;
  signal: AbortSignal;
  report(fraction: number, activity: string): void;
}

/** Below this a launch is mostly overhead, and differences between variants are lost in it. */
const MEASURABLE_MS = 5;

export const withPlan = ({ planned, compiled }: Variant, change: (plan: RunPlan) => RunPlan): Variant => ({
  planned,
  compiled: { ...compiled, plan: change(compiled.plan) },
});

export const hasFeedback = ({ planned }: Variant): boolean =>
  flattenSteps(planned.tasks.flatMap(({ steps }) => steps)).some(({ kind }) => kind === "recall");

export const msOf = ({ report }: GraphRun, node?: string): number =>
  sum(report.profile.filter((kernel) => node === undefined || kernel.node === node).map(({ ms }) => ms));

export const fingerprintOf = ({ outputs }: GraphRun): string =>
  outputs.reduce((hash, { bytes }) => hash.update(bytes), createHash("sha256")).digest("hex");

/** Without the tasks after a node's last, and with nothing read back. */
export function upTo(variant: Variant, node: string): Variant {
  return withPlan(variant, (plan) => {
    const last = plan.tasks.findLastIndex(({ steps }) =>
      launchesIn(steps).some((launch) => launch.node === node),
    );
    if (last < 0)
      fail("idle-poem", "This poem does not run: no Viewer or Output needs its result.", { node });
    return { ...plan, tasks: plan.tasks.slice(0, last + 1), outputs: [] };
  });
}

/** Plans, runs and times variants of one graph on one device. Once `signal` fires, its calls throw. */
export class Workbench {
  private readonly compiler = new PlanCompiler(resolveInclude);
  private readonly epoch = randomUUID();

  constructor(readonly parts: WorkbenchParts) {}

  async variant({ document, ...options }: VariantOptions = {}): Promise<Variant> {
    const { project, view, device, signal } = this.parts;
    signal.throwIfAborted();
    const planned = await planGraph(project.library, document ?? project.document, {
      frame: view.frame,
      pointer: view.pointer,
      display: view.size,
      pictureFormat: "srgb8",
      bake: false,
      openSource: sourceOpener(project.directory),
      ...options,
    });
    return { planned, compiled: this.compiler.compile(planned, device.target) };
  }

  /** Unless the job has a `state`, Feedback nodes give their starting state. */
  async run(
    { planned, compiled }: Variant,
    job: Partial<Job> = {},
    onProgress?: RunOptions["onProgress"],
  ): Promise<GraphRun> {
    const { engine, device, signal } = this.parts;
    const whole = { tag: 0, deviceId: device.id, state: { epoch: this.epoch, frame: 0 }, ...job };
    const run = await runGraph(engine, planned, compiled, whole, { signal, onProgress }).finally(() =>
      signal.throwIfAborted(),
    );
    if (!run) throw new DOMException("The analysis was stopped.", "AbortError");
    return run;
  }

  /** The preview's size, or the document's where a poem is too quick to time at that. */
  async measurableSize(poem: string): Promise<AnalysisRequest["size"]> {
    const { project, view } = this.parts;
    const { width, height } = project.document;
    const variant = upTo(await this.variant(), poem);
    const isMeasurable = async (): Promise<boolean> =>
      msOf(await this.run(variant, { freshNode: poem }), poem) >= MEASURABLE_MS;
    // The first run also pays for fresh memory.
    return width <= view.size.width || ((await isMeasurable()) && (await isMeasurable()))
      ? view.size
      : { width, height };
  }

  /**
   * Runs the contenders in turns, so that a busy moment hits them alike, for about `budgetMs`. The first
   * turn builds and warms up, and is left out.
   */
  async race<Result>(
    contenders: readonly (() => Promise<Result>)[],
    budgetMs: number,
    [from, to]: readonly [number, number] = [0, 1],
  ): Promise<Result[][]> {
    const [leastRounds, mostRounds] = [4, 40];
    const report = (fraction: number, activity: string): void =>
      this.parts.report(from + fraction * (to - from), activity);
    for (const [index, contender] of contenders.entries()) {
      report(
        index / contenders.length / 2,
        contenders.length > 1 ? `Building variant ${index + 1} of ${contenders.length}` : "Building",
      );
      await contender();
    }
    const results = contenders.map((): Result[] => []);
    const startMs = performance.now();
    for (let round = 0; ; round++) {
      const spent = Math.min((performance.now() - startMs) / budgetMs, round / leastRounds);
      const done = Math.max(spent, round / mostRounds);
      if (done >= 1) return results;
      report(0.5 + done / 2, "Timing");
      for (const [index, contender] of contenders.entries()) results[index]?.push(await contender());
    }
  }
}
