import equal from "fast-deep-equal";
import { evaluate } from "#shared/plan/expression";
import type { Launch, RunPlan } from "#shared/plan/types";
import { sum, undisturbed } from "#shared/profiling/statistics";
import { isTunable, lanesToTry, withTunings, workGroupsToTry } from "#shared/profiling/tuning";
import type { TuneResult, TuningTrial } from "#shared/protocol/analysis";
import { DiagnosticError } from "#shared/protocol/diagnostic-error";
import type { Tuning } from "#shared/protocol/engine";
import { launchesIn } from "#shared/protocol/plan-steps";
import type { TuningStore } from "../engine/tunings";
import type { GraphRun } from "../pipeline/run-graph";
import { suggestFuse } from "./suggest-fuse";
import { fingerprintOf, upTo, type Variant, type Workbench, withPlan } from "./workbench";

const BUDGET_MS = 1500;
/** A smaller gain is not worth a second build of the poem, and may be luck. */
const LEAST_GAIN = 0.03;

/** The launches of the poem itself, without those that clear or copy its buffers. */
function ownLaunches({ planned, compiled }: Variant, poem: string): Launch[] {
  const programs = planned.poems.filter(({ node }) => node === poem).map(({ program }) => program);
  return launchesIn(compiled.plan.tasks.flatMap(({ steps }) => steps)).filter(
    ({ node, program }) => node === poem && programs.includes(program),
  );
}

const sourceOf = ({ compiled }: Variant, { program }: Launch): string =>
  compiled.plan.programs[program]?.source ?? "";

/** Reads back all that the plan's last task writes. */
function readingWrites(plan: RunPlan): RunPlan {
  const writes = plan.tasks.at(-1)?.writes ?? [];
  return {
    ...plan,
    outputs: writes.map((buffer) => ({ name: buffer, buffer, format: "integer", shape: [] })),
  };
}

class Search {
  private readonly trials = new Map<string, TuningTrial>();
  readonly standard: Tuning;

  constructor(
    private readonly bench: Workbench,
    private readonly variant: Variant,
    private readonly launch: Launch,
  ) {
    const gpu = Number(bench.parts.device.type !== "cpu");
    this.standard = {
      lanes: evaluate(variant.compiled.plan.programs[launch.program]?.defines.QB_LANES ?? 1, { gpu }),
      local: (launch.local ?? []).map((size) => evaluate(size, { gpu })),
    };
  }

  private run(tuning: Tuning, finish = (plan: RunPlan): RunPlan => plan): Promise<GraphRun> {
    const { program, node } = this.launch;
    const tuned = withPlan(this.variant, (plan) => finish(withTunings(plan, new Map([[program, tuning]]))));
    return this.bench.run(tuned, { freshNode: node, untuned: true });
  }

  async fingerprint(tuning: Tuning): Promise<string> {
    return fingerprintOf(await this.run(tuning, readingWrites));
  }

  /** Quickest first. Those that the device refuses, or shrinks to another size, are left out. */
  async time(tunings: readonly Tuning[], span: [number, number]): Promise<TuningTrial[]> {
    const refused = new Set<Tuning>();
    const contenders = tunings.map((tuning) => async (): Promise<number> => {
      const run = refused.has(tuning)
        ? undefined
        : await this.run(tuning).catch((error: unknown) => {
            if (!(error instanceof DiagnosticError)) throw error;
          });
      const kernels = run?.report.profile.filter(({ program }) => program === this.launch.program) ?? [];
      if (!equal(kernels[0]?.local, tuning.local) && !equal(tuning, this.standard)) refused.add(tuning);
      return sum(kernels.filter(({ node }) => node === this.launch.node).map(({ ms }) => ms));
    });
    const times = await this.bench.race(contenders, BUDGET_MS, span);
    const trials = tunings
      .map((tuning, index): TuningTrial => ({ tuning, ...undisturbed(times[index] ?? []) }))
      .filter(({ tuning }) => !refused.has(tuning));
    for (const trial of trials) this.trials.set(JSON.stringify(trial.tuning), trial);
    return trials.sort((a, b) => a.ms - b.ms);
  }

  /** The latest figures for all that has been tried. */
  get all(): TuningTrial[] {
    return [...this.trials.values()].sort((a, b) => a.ms - b.ms);
  }
}

/** Lanes first, then work groups, then a rematch, since the best of many is often just the luckiest. */
async function searchSizes(bench: Workbench, search: Search, expected: string): Promise<TuningTrial[]> {
  const { device, report } = bench.parts;
  const { standard } = search;
  const changed = new Set<string>();
  const firstUnchanged = async (trials: readonly TuningTrial[]): Promise<TuningTrial | undefined> => {
    for (const trial of trials) {
      if (equal(trial.tuning, standard) || (await search.fingerprint(trial.tuning)) === expected)
        return trial;
      changed.add(JSON.stringify(trial.tuning));
    }
    return undefined;
  };

  const byLanes = await search.time(
    lanesToTry(device).map((lanes) => ({ ...standard, lanes })),
    [0, 0.4],
  );
  const { lanes } = (await firstUnchanged(byLanes))?.tuning ?? standard;
  const groups = workGroupsToTry(device, standard.local.length);
  const byGroups = await search.time(
    groups.map((local) => ({ lanes, local })),
    [0.4, 0.65],
  );
  report(0.65, "Checking that the result is unchanged");
  const finalist = (await firstUnchanged(byGroups))?.tuning ?? standard;
  const rematch = equal(finalist, standard) ? [] : await search.time([standard, finalist], [0.65, 0.8]);
  const [winner, loser] = rematch;
  const isClear =
    winner?.tuning === finalist &&
    loser !== undefined &&
    loser.ms - winner.ms > Math.max(LEAST_GAIN * loser.ms, winner.noiseMs + loser.noiseMs);
  return search.all.map((trial) => {
    if (equal(trial.tuning, standard)) return { ...trial, verdict: "standard" };
    if (changed.has(JSON.stringify(trial.tuning))) return { ...trial, verdict: "changed" };
    return isClear && trial === winner ? { ...trial, verdict: "best" } : trial;
  });
}

/** Finds the quickest lanes and work groups that leave every bit of a poem's result as it was, and keeps them. */
export async function tune(bench: Workbench, poem: string, store: TuningStore): Promise<TuneResult> {
  const display = await bench.measurableSize(poem);
  const variant = upTo(await bench.variant({ display }), poem);
  const launch = ownLaunches(variant, poem).find((each) => isTunable(each, variant.compiled.plan));
  const search = launch && new Search(bench, variant, launch);
  const expected = await search?.fingerprint(search.standard);
  let outcome: Pick<TuneResult, "trials" | "obstacle">;
  if (!launch || !search) {
    outcome = {
      trials: [],
      obstacle: "Its items work together, as in a sum or a sort, so its work groups are fixed.",
    };
  } else if (expected !== (await search.fingerprint(search.standard))) {
    outcome = {
      trials: [],
      obstacle: "Its result differs from run to run, so no other size could be shown to be safe.",
    };
  } else {
    outcome = { trials: await searchSizes(bench, search, expected) };
    const best = outcome.trials.find(({ verdict }) => verdict === "best");
    await store.keep(bench.parts.device, sourceOf(variant, launch), best?.tuning);
  }
  return { poem, ...outcome, fuse: await suggestFuse(bench, poem, display, [0.8, 1]) };
}

export async function untune(bench: Workbench, poem: string, store: TuningStore): Promise<void> {
  const variant = await bench.variant();
  for (const launch of ownLaunches(variant, poem))
    await store.keep(bench.parts.device, sourceOf(variant, launch), undefined);
}
