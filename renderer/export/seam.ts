import { useEffect, useState } from "react";
import type { RenderRequest } from "#shared/protocol/bridge";
import { fitScale, scaleSize } from "../preview/sizes";
import { chosenDeviceId } from "../state/devices";
import { currentDocument } from "../state/document";

type Seam = "seamless" | "jumps";
type Frames = RenderRequest["frames"];

const SAMPLE_SIZE = { width: 160, height: 160 };
/** A step across the seam may be this many times its neighbours, and this many levels more, and pass unseen. */
const TOLERANCE = { ratio: 2.5, levels: 0.25 };

function meanDifference(a: Uint8Array, b: Uint8Array): number {
  return a.reduce((sum, level, index) => sum + Math.abs(level - (b[index] ?? 0)), 0) / a.length;
}

/** Draws the two frames at each end small, and compares the step from last to first with those beside it. */
async function judgeSeam({ first, last }: Frames, signal: AbortSignal): Promise<Seam | undefined> {
  const document = currentDocument();
  const size = scaleSize(document, fitScale(document, SAMPLE_SIZE));
  const steps: number[] = [];
  let previous: Uint8Array | undefined;
  for (const frame of [last - 1, last, first, first + 1]) {
    const frames = { first: frame, last: frame };
    const drawn = await window.quibble.renderPicture({ document, size, frames, deviceId: chosenDeviceId() });
    if (drawn.status !== "done" || signal.aborted) return undefined;
    if (previous) steps.push(meanDifference(previous, drawn.picture.bytes));
    previous = drawn.picture.bytes;
  }
  const [before = 0, across = 0, after = 0] = steps;
  return across > TOLERANCE.ratio * Math.max(before, after) + TOLERANCE.levels ? "jumps" : "seamless";
}

/** Whether these frames, played again and again, show where they start. Nothing until that is known. */
export function useSeam(frames: Frames | undefined): Seam | undefined {
  const [judged, setJudged] = useState<{ frames: Frames; seam: Seam | undefined }>();
  useEffect(() => {
    if (!frames || frames.last - frames.first < 3) return;
    const judging = new AbortController();
    void judgeSeam(frames, judging.signal).then(
      (seam) => judging.signal.aborted || setJudged({ frames, seam }),
    );
    return () => judging.abort();
  }, [frames]);
  return judged?.frames === frames ? judged?.seam : undefined;
}
