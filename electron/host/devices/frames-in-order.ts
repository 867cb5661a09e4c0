import { randomUUID } from "node:crypto";
import type { RenderedFrame, RenderOptions } from "../pipeline/types";
import { type Film, runJob } from "./frame-work";
import { isAbort, type Team } from "./team";

/**
 * Runs frames one after another on the team's first device, and on the next if that drops out. State is
 * built up from the very first frame, whichever frames are wanted, and again on each new device.
 */
export async function* framesInOrder(
  film: Film,
  frames: readonly number[],
  team: Team,
  { signal, onProgress, onActivity, fresh }: RenderOptions,
): AsyncGenerator<RenderedFrame> {
  const steps = film.hasFeedback
    ? Array.from({ length: (frames.at(-1) ?? -1) + 1 }, (_, frame) => frame)
    : frames;
  let doneCount = 0;
  let epoch = randomUUID();
  for (let step = 0; step < steps.length; step++) {
    const frame = steps[step] as number;
    const [planned, member] = [await film.plan(frame), await team.leader(signal)];
    const isWanted = frame === frames[doneCount];
    const progress = (fraction: number): void => onProgress?.((step + fraction) / steps.length);
    let rendered: RenderedFrame;
    try {
      const work = planned.on(member.device);
      const plan = isWanted ? work.job.plan : { ...work.job.plan, outputs: [] };
      const change = { plan, state: { epoch, frame }, once: steps.length === 1 && !fresh };
      rendered = work.read(
        await runJob(member, work, change, {
          signal,
          onActivity,
          onProgress: ({ fraction }) => progress(fraction),
        }),
      );
    } catch (error) {
      signal?.throwIfAborted();
      if (isAbort(error)) throw error;
      team.noteFailure(member, error);
      epoch = randomUUID();
      step = film.hasFeedback ? -1 : step - 1;
      continue;
    }
    team.noteSuccess();
    progress(1);
    if (!isWanted) continue;
    team.credit(member, 1);
    doneCount++;
    yield rendered;
  }
}
