import equal from "fast-deep-equal";
import type { RunProgress } from "#shared/protocol/engine";

/** An engine repeats its progress while a kernel or a driver is stuck. The result calls `notice` only on a change. */
export function onAdvance(notice: () => void): (progress: RunProgress) => void {
  let last: RunProgress | undefined;
  return (progress) => {
    if (!equal(progress, last)) notice();
    last = progress;
  };
}
