import {
  applyCostVariant,
  type CostVariant,
  costShares,
  costVariants,
} from "#shared/profiling/cost-variants";
import { undisturbed } from "#shared/profiling/statistics";
import type { CostEstimate } from "#shared/protocol/analysis";
import { msOf, upTo, type Workbench } from "./workbench";

const BUDGET_MS = 4000;

/** Estimates each node's share of a poem's time, by timing the poem with that node run twice or left out. */
export async function explainCost(bench: Workbench, poem: string): Promise<CostEstimate> {
  const display = await bench.measurableSize(poem);
  let changes: CostVariant[] = [];
  const plain = await bench.variant({
    display,
    instrument: (flat) => {
      changes = costVariants(flat, poem);
      return [];
    },
  });
  const contenders = [undefined, ...changes].map((change) => {
    // Each is written in its first turn, so that the window stays responsive between them.
    let variant = change ? undefined : plain;
    return async (): Promise<number> => {
      variant ??= await bench.variant({
        display,
        instrument: (flat) => {
          applyCostVariant(flat, poem, change as CostVariant);
          return [];
        },
      });
      // A tuning belongs to the plain poem's text, so it would favour that one alone.
      const run = await bench.run(upTo(variant, poem), { freshNode: poem, untuned: true });
      // A variant may have one more buffer to clear, which is no part of the poem's cost.
      const profile = run.report.profile.filter(({ kernel }) => kernel !== "clear_buffer");
      return msOf({ ...run, report: { ...run.report, profile } }, poem);
    };
  });
  const [plainTimes = [], ...others] = await bench.race(contenders, BUDGET_MS);
  const timed = changes.map((change, index) => ({ ...change, ...undisturbed(others[index] ?? []) }));
  return { poem, ...costShares(undisturbed(plainTimes), timed) };
}
