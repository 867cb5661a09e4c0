import { DEFAULT_TIMELINE } from "#shared/graph/schema";
import { isFramePending } from "../preview/driver";
import { useRun } from "../preview/state";
import { currentTraits, isAnimated } from "../preview/traits";
import { currentDocument, useDocument } from "../state/document";
import { usePlayback } from "../state/playback";
import { useScope } from "../state/scope";

let timer: ReturnType<typeof setTimeout> | undefined;
/** When the frame on the time bar was due. */
let dueAt = 0;

function timeline(): { frameCount: number; framesPerSecond: number } {
  return currentDocument().timeline ?? DEFAULT_TIMELINE;
}

/** A simulation goes one frame at a time, without end. Anything else skips frames to keep to the clock. */
function advance(): void {
  clearTimeout(timer);
  const { frame, playing, looping } = usePlayback.getState();
  // While a frame is being made, its result calls again. So does a hidden window when it is back in sight.
  if (!playing || document.hidden || isFramePending()) return;
  const { frameCount, framesPerSecond } = timeline();
  const frameMs = 1000 / framesPerSecond;
  const now = performance.now();
  const framesDue = Math.floor((now - dueAt) / frameMs);
  if (framesDue > 0) {
    dueAt += framesDue * frameMs;
    if (currentTraits().simulation) usePlayback.setState({ frame: frame + 1 });
    else if (looping || frame + framesDue < frameCount) {
      usePlayback.setState({ frame: (frame + framesDue) % frameCount });
    } else usePlayback.setState({ frame: frameCount - 1, playing: false });
  }
  timer = setTimeout(advance, Math.ceil(dueAt + frameMs - now));
}

export function togglePlaying(): void {
  const { playing, frame } = usePlayback.getState();
  const isAtEnd = !currentTraits().simulation && frame >= timeline().frameCount - 1;
  if (!playing) useRun.setState({ live: true });
  usePlayback.setState({ playing: !playing, frame: !playing && isAtEnd ? 0 : frame });
}

export function seek(frame: number): void {
  // A keyframe may lie between two frames.
  usePlayback.setState({ frame: Math.round(frame), playing: false });
}

export function step(by: 1 | -1): void {
  const { frameCount } = timeline();
  const frame = usePlayback.getState().frame + by;
  if (!currentTraits().simulation) seek((frame + frameCount) % frameCount);
  // The engine takes one step for each request, so a frame must not be counted without being run.
  else if (by === 1 && !isFramePending()) seek(frame);
}

export function rewind(): void {
  usePlayback.setState(({ epoch }) => ({ frame: 0, epoch: epoch + 1 }));
}

/** Goes to the start, and plays the document if it moves by itself. */
export function cue(): void {
  const isWanted = useRun.getState().live && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  rewind();
  usePlayback.setState({ playing: isWanted && isAnimated(currentTraits()) });
}

export function startPlayer(): void {
  document.addEventListener("visibilitychange", () => {
    dueAt = performance.now();
    advance();
  });
  usePlayback.subscribe((now, before) => {
    if (now.playing && (!before.playing || now.epoch !== before.epoch)) {
      dueAt = performance.now();
      clearTimeout(timer);
      timer = setTimeout(advance);
    }
  });
  useRun.subscribe((now, before) => {
    if (!now.live) usePlayback.setState({ playing: false });
    else if (now.settledRevision === before.settledRevision) return;
    else if (now.outcome === "done") advance();
    else usePlayback.setState({ playing: false });
  });
  useDocument.subscribe((now, before) => {
    if (now.opening !== before.opening || now.document === before.document) return;
    if (!isAnimated(currentTraits())) usePlayback.setState({ playing: false });
    const isPastEnd = usePlayback.getState().frame >= timeline().frameCount;
    if (isPastEnd && !currentTraits().simulation) usePlayback.setState({ frame: 0 });
  });
  // A drag on an animated value sets a keyframe at the current frame, which must therefore stand still.
  useScope.subscribe(({ scope, path }, before) => {
    if (!usePlayback.getState().playing || path !== before.path) return;
    const isRekeyed = Object.entries(scope.nodes).some(
      ([id, { keyframes }]) => keyframes && keyframes !== before.scope.nodes[id]?.keyframes,
    );
    if (isRekeyed) usePlayback.setState({ playing: false });
  });
}
