import { poemOf } from "#shared/graph/checks/structure";
import { scopeOf } from "#shared/graph/edits/edit";
import { fusePoems } from "#shared/graph/edits/poems";
import { libraryFor } from "#shared/library/library";
import { sum, undisturbed } from "#shared/profiling/statistics";
import type { AnalysisRequest, FuseSuggestion } from "#shared/protocol/analysis";
import { DiagnosticError } from "#shared/protocol/diagnostic-error";
import type { GraphRun } from "../pipeline/run-graph";
import { fingerprintOf, msOf, type Workbench } from "./workbench";

const BUDGET_MS = 600;

const bytesOf = ({ report }: GraphRun): number => sum(report.profile.map(({ bufferBytes }) => bufferBytes));

/** Fuses the poem with each that it is wired to, and keeps those that save a pass and time, and change nothing. */
export async function suggestFuse(
  bench: Workbench,
  poem: string,
  display: AnalysisRequest["size"],
  [from, to]: readonly [number, number],
): Promise<FuseSuggestion[]> {
  const { document, library } = bench.parts.project;
  const target = { document, library: libraryFor(library, document) };
  const scope = scopeOf(target);
  const pairs = new Map<string, [string, string]>();
  for (const [id, { wires = {} }] of Object.entries(document.nodes)) {
    for (const source of Object.values(wires)) {
      const [writer, reader] = [poemOf(scope, source.node), poemOf(scope, id)];
      if (writer && reader && writer !== reader && [writer, reader].includes(poem))
        pairs.set(`${writer} ${reader}`, [writer, reader]);
    }
  }

  const suggestions: FuseSuggestion[] = [];
  const step = (to - from) / pairs.size;
  for (const [index, poems] of [...pairs.values()].entries()) {
    const fused = fusePoems(target, poems);
    if (!fused.ok) continue;
    try {
      const variants = [
        await bench.variant({ display }),
        await bench.variant({ display, document: fused.document }),
      ];
      const runs: GraphRun[] = [];
      for (const variant of variants) runs.push(await bench.run(variant));
      const [before, after] = runs as [GraphRun, GraphRun];
      if (after.report.profile.length >= before.report.profile.length) continue;
      if (fingerprintOf(before) !== fingerprintOf(after)) continue;
      const contenders = variants.map(
        (variant) => async () => msOf(await bench.run(variant, { fresh: true })),
      );
      const times = await bench.race(contenders, BUDGET_MS, [from + index * step, from + (index + 1) * step]);
      const [beforeMs = 0, afterMs = 0] = times.map((each) => undisturbed(each).ms);
      if (afterMs < beforeMs)
        suggestions.push({ poems, beforeMs, afterMs, savedBytes: bytesOf(before) - bytesOf(after) });
    } catch (error) {
      // Two poems that cannot run as one are simply not suggested.
      if (!(error instanceof DiagnosticError)) throw error;
    }
  }
  return suggestions;
}
