import { type CompiledGraph, describeFailure } from "#shared/plan/compile-plan";
import { evaluateIfKnown } from "#shared/plan/expression";
import type { PlannedGraph } from "#shared/plan/plan-graph";
import { raisedWarnings } from "#shared/plan/warnings";
import { DiagnosticError, fail } from "#shared/protocol/diagnostic-error";
import type { Job, OutputData } from "#shared/protocol/engine";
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

/** Gives nothing if the run was cancelled, and throws a `DiagnosticError` if it failed or hung. */
export async function runGraph(
  engine: Engine,
  planned: PlannedGraph<SourceData>,
  compiled: CompiledGraph,
  job: Omit<Job, "plan" | "parameters" | "inputs">,
  options: RunOptions,
): Promise<GraphRun | undefined> {
  const { parameters, sources, poems, wireBuffers, labels } = planned;
  const outcome = await engine.run({ ...job, plan: compiled.plan, parameters, inputs: sources }, options);
  if (outcome.status === "failed") {
    throw new DiagnosticError([
      ...describeFailure(outcome.failure, planned, compiled),
      ...compiled.diagnostics,
    ]);
  }
  if (outcome.status === "cancelled") {
    const node = outcome.stuck?.node;
    if (node === undefined) return undefined;
    return fail("stuck", `${labels.get(node)} was stopped before it finished. Your graph is unchanged.`, {
      node,
      severity: "warning",
      hint: "If it never finishes, look for a loop that does not end.",
    });
  }
  const { outputs, profile, timeline, buildCount, bufferByteLengths, printed } = outcome.report;
  const known = outcome.report.parameters;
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
