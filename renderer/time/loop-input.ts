import { loopInput, type Motion } from "#shared/graph/edits/loop";
import type { SocketRef } from "#shared/graph/schema";
import { applyAndShow, probe } from "../canvas/selection";
import { hasResult } from "../canvas/viewer-link";
import { currentDocument } from "../state/document";
import { useScope } from "../state/scope";
import { cue } from "./player";

export const MOTIONS: Record<Motion, { label: string; detail: string }> = {
  swing: { label: "Back and forth", detail: "Eases away and back. It loops without a jump." },
  cycle: { label: "Round and round", detail: "Runs through its whole range. For angles and shifts." },
};

/** Makes a number move, and plays the result. */
export function startLoop(ref: SocketRef, motion: Motion): void {
  const before = currentDocument();
  applyAndShow((target) => loopInput(target, ref, motion), "Loop");
  if (currentDocument() === before) return;
  if (hasResult(useScope.getState().scope)) probe(undefined);
  cue();
}
