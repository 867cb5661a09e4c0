import { differenceOf, pictureIn } from "#shared/profiling/differences";
import { median } from "#shared/profiling/statistics";
import type { DeviceRun } from "#shared/protocol/analysis";
import { DiagnosticError } from "#shared/protocol/diagnostic-error";
import type { GraphRun } from "../pipeline/run-graph";
import { msOf, Workbench, type WorkbenchParts } from "./workbench";

/** A simulator may need hours for what a graphics card does at once. */
const PATIENCE_MS = 30_000;
const BUDGET_MS = 1000;
const MOST_RUNS = 9;

/** The first run warms up, unless it is so slow that warming up cannot matter. */
async function runsOn(bench: Workbench): Promise<GraphRun[]> {
  const variant = await bench.variant();
  const first = await bench.run(variant, { fresh: true });
  if (msOf(first) > 3 * BUDGET_MS) return [first];
  const runs: GraphRun[] = [];
  const startMs = performance.now();
  while (runs.length === 0 || (runs.length < MOST_RUNS && performance.now() - startMs < BUDGET_MS))
    runs.push(await bench.run(variant, { fresh: true }));
  return runs;
}

/** Runs the graph on every device, the one in use first. One that fails or is too slow holds up no other. */
export async function compareDevices(parts: WorkbenchParts, patienceMs = PATIENCE_MS): Promise<DeviceRun[]> {
  const { devices } = await parts.engine.listDevices();
  const ordered = [parts.device, ...devices.filter(({ id }) => id !== parts.device.id)];
  const results: DeviceRun[] = [];
  let reference: GraphRun | undefined;
  for (const [index, device] of ordered.entries()) {
    parts.report(index / ordered.length, `Running on ${device.name}`);
    const timeout = AbortSignal.timeout(patienceMs);
    try {
      const runs = await runsOn(
        new Workbench({ ...parts, device, signal: AbortSignal.any([parts.signal, timeout]) }),
      );
      const [run] = runs as [GraphRun];
      const medianMs = (node?: string): number => median(runs.map((each) => msOf(each, node)));
      const nodes = new Set(run.report.profile.map(({ node }) => node));
      results.push({
        device,
        totalMs: medianMs(),
        poems: [...nodes].map((node) => ({ node, ms: medianMs(node) })),
        picture: pictureIn(run.outputs),
        difference: reference && differenceOf(reference.outputs, run.outputs),
      });
      reference ??= run;
    } catch (error) {
      parts.signal.throwIfAborted();
      if (!timeout.aborted && !(error instanceof DiagnosticError)) throw error;
      const failure =
        error instanceof DiagnosticError
          ? error.diagnostics[0]?.message
          : `It had not finished after ${patienceMs / 1000} seconds.`;
      results.push({ device, failure });
    }
  }
  return results;
}
