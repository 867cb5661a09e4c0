import { randomUUID } from "node:crypto";
import type { SocketRef } from "#shared/graph/schema";
import type { Parameters } from "#shared/plan/expression";
import { diagnose } from "#shared/profiling/diagnose";
import type { Finished } from "#shared/profiling/instruments";
import { findUnwired } from "#shared/profiling/unwired";
import {
  binParameters,
  binsOf,
  forTallies,
  partNames,
  type Reading,
  readingOf,
  type Watched,
  watchEverything,
  watchProbed,
} from "#shared/profiling/watch";
import type { Finding, ProbeSummary } from "#shared/protocol/analysis";
import { fail } from "#shared/protocol/diagnostic-error";
import type { OutputData, RunProgress } from "#shared/protocol/engine";
import { hasFeedback, type Workbench, withPlan } from "./workbench";

interface WatchedFrame {
  frame: number;
  /** As it was before the instruments went in. */
  flat: Finished;
  watched: Watched[];
  /** Runs this frame, or runs it again, and gives the tallies. */
  run(parameters?: Parameters): Promise<OutputData[]>;
}

/** The frame on show, instrumented. A simulation's earlier frames come first, and each must be run. */
async function* watchedFrames(
  bench: Workbench,
  watch: typeof watchEverything,
  probe?: SocketRef,
): AsyncGenerator<WatchedFrame> {
  const { view, report } = bench.parts;
  const epoch = randomUUID();
  const first = hasFeedback(await bench.variant({ probe })) ? 0 : view.frame;
  for (let frame = first; frame <= view.frame; frame++) {
    const onProgress = ({ phase, fraction }: RunProgress): void => {
      const watching = frame === first ? "Watching the values" : `Watching frame ${frame}`;
      const done = (frame - first + fraction) / (view.frame - first + 1);
      report(done, phase === "building" ? "Building a copy with instruments" : watching);
    };
    onProgress({ phase: "running", fraction: 0 });
    let found: Pick<WatchedFrame, "flat" | "watched"> | undefined;
    const variant = await bench.variant({
      frame,
      probe,
      instrument: (flat) => {
        const before = { ...flat, live: new Set(flat.live), results: [...flat.results] };
        const { results, watched } = watch(flat);
        found = { flat: before, watched };
        return results;
      },
    });
    const { planned, compiled } = withPlan(variant, forTallies);
    const run = async (parameters: Parameters = {}): Promise<OutputData[]> => {
      const given = { ...planned, parameters: { ...planned.parameters, ...parameters } };
      return (await bench.run({ planned: given, compiled }, { state: { epoch, frame } }, onProgress)).outputs;
    };
    yield { frame, ...(found as NonNullable<typeof found>), run };
  }
}

/** Why a result is empty, uniform or not a number. None means that nothing was found amiss. */
export async function findCauses(bench: Workbench): Promise<Finding[]> {
  const { project, view } = bench.parts;
  let findings: Finding[] = [];
  for await (const { frame, flat, watched, run } of watchedFrames(bench, watchEverything)) {
    const outputs = watched.length > 0 ? await run() : [];
    const readings = new Map(watched.map((each): [string, Reading] => [each.key, readingOf(each, outputs)]));
    findings = [...findUnwired(flat, project.document), ...diagnose(flat, project.document, readings)];
    // In later frames the state itself is spoilt, which hides where that began.
    const spoilt = findings.filter(({ code }) => code === "not-a-number");
    if (spoilt.length > 0 && frame < view.frame)
      return spoilt.map((each) => ({ ...each, message: `${each.message} It begins in frame ${frame}.` }));
  }
  return findings;
}

/** The range and histogram of all that passes through an output, at every step of the stanzas around it. */
export async function summariseProbe(bench: Workbench, probe: SocketRef): Promise<ProbeSummary> {
  let last: (WatchedFrame & { outputs: OutputData[] }) | undefined;
  for await (const frame of watchedFrames(bench, watchProbed, probe))
    last = { ...frame, outputs: await frame.run() };
  const watched = last?.watched[0];
  if (!last || !watched) return fail("nothing-to-probe", "Nothing comes out of this socket yet.");
  const reading = readingOf(watched, last.outputs);
  const { parameters, sampled } = binParameters(reading);
  const binned = await last.run(parameters);
  const { count, nanCount, infiniteCount, ranges } = reading;
  const parts = partNames(watched.port).map((name, part) => ({
    name,
    range: ranges[part],
    bins: binsOf(watched, binned, part),
  }));
  return { count, nanCount, infiniteCount, parts, sampled };
}
