import type { AnalysisProgress, AnalysisRequest, AnalysisResult } from "#shared/protocol/analysis";
import { chooseDevice } from "../engine/devices";
import { TuningStore } from "../engine/tunings";
import type { Engine } from "../engine/types";
import { cacheDirectory as userCacheDirectory } from "../paths";
import type { Project } from "../pipeline/types";
import { measureBandwidth } from "./bandwidth";
import { compareDevices } from "./compare-devices";
import { explainCost } from "./explain-cost";
import { findCauses, summariseProbe } from "./inspect-values";
import { tune, untune } from "./tune";
import { Workbench, withPlan } from "./workbench";

/** An engine holds a copy of the graph's buffers, so one that has nothing to do is let go. */
const IDLE_MS = 30_000;
const MEASURE_BUDGET_MS = 1000;

export interface AnalystOptions {
  /** Gives an engine of the analyst's own, so that the preview's caches and Feedback state are left alone. */
  startEngine(): Engine;
  onProgress(progress: AnalysisProgress): void;
  /** The engines' cache folder, where tunings are kept. */
  cacheDirectory?: string;
}

/** Runs a window's analyses, one at a time, since each would disturb another's timings. */
export interface Analyst {
  /** Gives nothing if it was cancelled. Throws a `DiagnosticError` if the graph cannot run. */
  run(request: AnalysisRequest, project: Project): Promise<AnalysisResult | undefined>;
  /** Without an id, all that are running or waiting. */
  cancel(id?: number): void;
  dispose(): Promise<void>;
}

async function analyse(
  request: AnalysisRequest,
  bench: Workbench,
  tunings: TuningStore,
): Promise<AnalysisResult> {
  switch (request.kind) {
    case "measure": {
      const variant = withPlan(await bench.variant(), (plan) => ({ ...plan, outputs: [] }));
      const [runs = []] = await bench.race([() => bench.run(variant, { fresh: true })], MEASURE_BUDGET_MS);
      return { runs: runs.map(({ report }) => report.profile) };
    }
    case "bandwidth":
      return { bytesPerSecond: await measureBandwidth(bench) };
    case "explain":
      return explainCost(bench, request.poem);
    case "tune":
      return tune(bench, request.poem, tunings);
    case "untune":
      await untune(bench, request.poem, tunings);
      return { poem: request.poem };
    case "compare":
      return { runs: await compareDevices(bench.parts) };
    case "diagnose":
      return { findings: await findCauses(bench) };
    case "probe":
      return summariseProbe(bench, request.probe);
  }
}

export function createAnalyst({
  startEngine,
  onProgress,
  cacheDirectory = userCacheDirectory(),
}: AnalystOptions): Analyst {
  const tunings = new TuningStore(cacheDirectory);
  const pending = new Map<AbortController, number>();
  let engine: Engine | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  let idleTimer: NodeJS.Timeout | undefined;

  async function release(): Promise<void> {
    clearTimeout(idleTimer);
    const idle = engine;
    engine = undefined;
    await idle?.dispose();
  }

  async function perform(
    request: AnalysisRequest,
    project: Project,
    signal: AbortSignal,
  ): Promise<AnalysisResult> {
    signal.throwIfAborted();
    engine ??= startEngine();
    const own = engine;
    const list = await own.listDevices();
    const device = list.devices.find(({ id }) => id === request.deviceId) ?? chooseDevice(list);
    const report = (fraction: number, activity: string): void =>
      onProgress({ id: request.id, fraction, activity });
    return analyse(
      request,
      new Workbench({ engine: own, device, project, view: request, signal, report }),
      tunings,
    );
  }

  function cancel(id?: number): void {
    for (const [abort, each] of pending) if (id === undefined || id === each) abort.abort();
  }

  return {
    async run(request, project): Promise<AnalysisResult | undefined> {
      const abort = new AbortController();
      pending.set(abort, request.id);
      clearTimeout(idleTimer);
      const work = queue.then(() => perform(request, project, abort.signal));
      queue = work.catch(() => {});
      try {
        return await work;
      } catch (error) {
        if (abort.signal.aborted) return undefined;
        throw error;
      } finally {
        pending.delete(abort);
        if (pending.size === 0) idleTimer = setTimeout(release, IDLE_MS).unref();
      }
    },
    cancel,
    dispose(): Promise<void> {
      cancel();
      return release();
    },
  };
}
