import { chooseDevice } from "../engine/devices";
import type { Engine } from "../engine/types";
import type { RenderedFrame, RenderOptions } from "../pipeline/types";
import type { Film } from "./frame-work";
import { framesAtOnce } from "./frames-at-once";
import { framesInOrder } from "./frames-in-order";
import { drawInBatches } from "./sample-batches";
import { Team } from "./team";

function wantedFrames({ frames: { first, last } = { first: 0, last: 0 }, skip }: RenderOptions): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index).filter(
    (frame) => !skip?.(frame),
  );
}

/** Draws frames in order, on the options' team or else on one device of the engine. */
export async function* drawFilm(
  engine: Engine,
  film: Film,
  options: RenderOptions,
): AsyncGenerator<RenderedFrame> {
  const { deviceId, onProgress, signal } = options;
  const team =
    options.team ??
    new Team([engine.listDevices().then((list) => [{ engine, device: chooseDevice(list, deviceId) }])]);
  const frames = wantedFrames(options);
  await team.leader(signal);
  if (film.hasFeedback || team.size < 2) return yield* framesInOrder(film, frames, team, options);

  // Whole frames cost nothing to merge, so batches are only for when some device would have no frame.
  let doneCount = 0;
  for (const frame of frames.length < team.size ? frames : []) {
    const batched = (await film.plan(frame)).inBatches?.();
    if (!batched) break;
    yield await drawInBatches(batched.work, batched.accumulations, team, {
      ...options,
      onProgress: (fraction) => onProgress?.((doneCount + fraction) / frames.length),
    });
    doneCount++;
  }
  yield* framesAtOnce(film, frames.slice(doneCount), team, options);
}
