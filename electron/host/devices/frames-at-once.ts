import type { RenderedFrame, RenderOptions } from "../pipeline/types";
import { Dispatcher, PATIENCE_MS, RunError } from "./dispatcher";
import { type Film, runJob } from "./frame-work";
import type { Member, Team } from "./team";

/** How far devices may run ahead of the frame that is to be written next. Each may always have one. */
const MAX_AHEAD_BYTES = 2 ** 29;
const MAX_AHEAD_COUNT = 64;
/** An idle device starts a frame that another has worked on this many times as long as it would need. */
const OVERDUE_RATIO = 1.5;

interface Attempt {
  /** In the list of frames. */
  index: number;
  startMs: number;
  fraction: number;
}

const byteLengthOf = ({ picture, outputs }: RenderedFrame): number =>
  outputs.reduce((sum, { bytes }) => sum + bytes.length, picture?.bytes.length ?? 0);

/** Gives each frame to whichever device is free, and yields them in order. */
export async function* framesAtOnce(
  film: Film,
  frames: readonly number[],
  team: Team,
  { signal, onProgress, onActivity }: RenderOptions,
): AsyncGenerator<RenderedFrame> {
  const attempts = new Map<Member, Attempt>();
  const finished = new Map<number, RenderedFrame>();
  const lastFrameMs = new Map<Member, number>();
  let next = 0;
  let frameBytes = MAX_AHEAD_BYTES;
  let shownFraction = 0;

  const othersOn = (index: number): [Member, Attempt][] =>
    [...attempts].filter(([, each]) => each.index === index);

  function showProgress(): void {
    const fractions = new Map<number, number>();
    for (const { index, fraction } of attempts.values())
      fractions.set(index, Math.max(fraction, fractions.get(index) ?? 0));
    const done = [...fractions.values()].reduce((sum, fraction) => sum + fraction, next + finished.size);
    shownFraction = Math.max(shownFraction, done / frames.length);
    onProgress?.(shownFraction);
  }

  /** The first frame that nobody has. With none in reach, one that a slow or hanging device holds up. */
  function choose(member: Member): number | undefined {
    const reach = Math.max(
      team.members.length,
      Math.min(MAX_AHEAD_COUNT, Math.floor(MAX_AHEAD_BYTES / frameBytes)),
    );
    const open = Array.from(
      { length: Math.min(reach, frames.length - next) },
      (_, ahead) => next + ahead,
    ).filter((index) => !finished.has(index));
    const dueMs = performance.now() - OVERDUE_RATIO * (lastFrameMs.get(member) ?? PATIENCE_MS);
    return (
      open.find((index) => othersOn(index).length === 0) ??
      open.find((index) => othersOn(index).every(([, { startMs }]) => startMs < dueMs))
    );
  }

  async function draw(member: Member, attempt: Attempt, stop: AbortSignal): Promise<void> {
    const planned = await film.plan(frames[attempt.index] as number).catch((cause: unknown) => {
      throw new RunError("The frame could not be planned.", { cause });
    });
    const work = planned.on(member.device);
    const onRunProgress = ({ fraction }: { fraction: number }): void => {
      attempt.fraction = fraction;
      showProgress();
    };
    const rendered = work.read(
      await runJob(member, work, {}, { signal: stop, onActivity, onProgress: onRunProgress }),
    );
    if (!attempts.delete(member)) return;
    for (const [rival] of othersOn(attempt.index)) dispatcher.cancel(rival);
    finished.set(attempt.index, rendered);
    lastFrameMs.set(member, performance.now() - attempt.startMs);
    frameBytes = byteLengthOf(rendered);
    team.credit(member, 1);
    showProgress();
  }

  const dispatcher = new Dispatcher(team, signal, (member) => {
    const index = choose(member);
    if (index === undefined) return;
    const attempt = { index, startMs: performance.now(), fraction: 0 };
    attempts.set(member, attempt);
    dispatcher.start(
      member,
      (stop) => draw(member, attempt, stop),
      () => attempts.delete(member),
    );
  });
  try {
    while (next < frames.length) {
      const rendered = await dispatcher.until(() => finished.get(next));
      finished.delete(next++);
      dispatcher.offer();
      yield rendered;
    }
  } finally {
    dispatcher.close();
  }
}
