import { type CompiledGraph, describeFailure } from "#shared/plan/compile-plan";
import { evaluateIfKnown } from "#shared/plan/expression";
import type { PlannedGraph } from "#shared/plan/plan-graph";
import { raisedWarnings } from "#shared/plan/warnings";
import { DiagnosticError, fail } from "#shared/protocol/diagnostic-error";
import type { Job, OutputData, RunOutcome, RunReport } from "#shared/protocol/engine";
import type { PreviewReport } from "#shared/protocol/preview";
import type { Diagnostic } from "#shared/scribble/types";
import type { Engine, RunOptions } from "../engine/types";
import type { SourceData } from "./types";

export interface GraphRun {
  outputs: OutputData[];
  /** `totalBuildCount` counts this run's builds alone. */
  report: PreviewReport;
  /** Problems that did not stop the run. */
  warnings: Diagnostic[];
}

type Planned = PlannedGraph<SourceData>;

export function graphJob(
  { parameters, sources }: Planned,
  { plan }: CompiledGraph,
  job: Omit<Job, "plan" | "parameters" | "inputs">,
): Job {
  return { ...job, plan, parameters, inputs: sources };
}

/** Throws a `DiagnosticError` if the run failed or hung. */
export function explainOutcome(
  outcome: Exclude<RunOutcome, { status: "done" }>,
  planned: Planned,
  compiled: CompiledGraph,
): void {
  if (outcome.status === "failed") {
    throw new DiagnosticError([
      ...describeFailure(outcome.failure, planned, compiled),
      ...compiled.diagnostics,
    ]);
  }
  const node = outcome.stuck?.node;
  if (node === undefined) return;
  fail("stuck", `${planned.labels.get(node)} was stopped before it finished. Your graph is unchanged.`, {
    node,
    severity: "warning",
    hint: "If it never finishes, look for a loop that does not end.",
  });
}

/** Gives nothing if the run was cancelled, and throws a `DiagnosticError` if it failed or hung. */
export async function runGraph(
  engine: Engine,
  planned: Planned,
  compiled: CompiledGraph,
  job: Omit<Job, "plan" | "parameters" | "inputs">,
  options: RunOptions,
): Promise<GraphRun | undefined> {
  const outcome = await engine.run(graphJob(planned, compiled, job), options);
  if (outcome.status === "done") return readReport(outcome.report, planned, compiled);
  explainOutcome(outcome, planned, compiled);
  return undefined;
}

/** The engine's report, in the graph's own names. */
export function readReport(run: RunReport, planned: Planned, compiled: CompiledGraph): GraphRun {
  const { poems, wireBuffers } = planned;
  const { outputs, profile, timeline, buildCount, bufferByteLengths, printed } = run;
  const known = run.parameters;
  const poemsByLaunch = new Map(poems.map((poem) => [`${poem.node} ${poem.program} ${poem.kernel}`, poem]));
  const poemsByEvent = new Map(poems.toReversed().map((poem) => [`${poem.node} ${poem.kernel}`, poem]));
  const report: PreviewReport = {
    profile: profile.map((entry) => {
      const { name = entry.kernel, itemCount = 0 } =
        poemsByLaunch.get(`${entry.node} ${entry.program} ${entry.kernel}`) ?? {};
      return {
        ...entry,
        kernel: name,
        node: entry.node ?? "",
        itemCount: evaluateIfKnown(itemCount, known) ?? 0,
      };
    }),
    timeline: timeline.map((event) => {
      const poem = event.node === undefined ? undefined : poemsByEvent.get(`${event.node} ${event.name}`);
      return { ...event, name: poem?.name ?? event.name };
    }),
    totalBuildCount: buildCount,
    wireByteLengths: Object.fromEntries(
      Object.entries(wireBuffers).map(([wire, buffer]) => [wire, bufferByteLengths[buffer] ?? 0]),
    ),
    printed,
    fullSize: planned.fullSize,
  };
  return { outputs, report, warnings: [...compiled.diagnostics, ...raisedWarnings(planned.warnings, known)] };
}
