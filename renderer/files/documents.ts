import { toast } from "sonner";
import type { OpenedDocument, Outcome } from "#shared/protocol/bridge";
import { resetPreview } from "../preview/driver";
import { currentDocument, endGesture, replaceDocument, useDocument } from "../state/document";
import { closeDialog, openDialog } from "../state/layout";
import { useSession } from "../state/session";
import { cue } from "../time/player";
import { FIT } from "../viewer/camera";
import { setCamera } from "../viewer/stage-state";
import { attempt } from "./outcome";

export function showDocument({
  document,
  status,
  recovered,
  paused,
  warnings,
  faulty,
}: OpenedDocument): void {
  useSession.setState({ status, recovered, paused, warnings, faulty, saveError: undefined });
  closeDialog();
  resetPreview(paused === undefined);
  replaceDocument(document);
  setCamera(FIT);
  cue();
  if (faulty) openDialog({ kind: "faulty-scribble" });
}

/** Waits for a call that ends by opening a document, and says so if it fails. */
export async function openWith(call: Promise<Outcome>): Promise<void> {
  await attempt("Could not open the file", call);
}

/** A failure stays in a banner until a save works, since missing it could cost the user their work. */
export async function save(how: "save" | "saveAs"): Promise<void> {
  endGesture();
  const outcome = await window.quibble[how](currentDocument());
  if (outcome.status === "failed") useSession.setState({ saveError: outcome.message });
  if (outcome.status !== "done") return;
  useSession.setState({ saveError: undefined, recovered: false });
  toast.success("Saved", { id: "saved", duration: 1500 });
}

/** Gives the main process every undo step, for the recovery copy and the question on closing. */
export function reportEdits(): void {
  let reported = currentDocument();
  useDocument.subscribe(({ document, history, opening }, before) => {
    if (opening !== before.opening) reported = document;
    if (history.mark || document === reported) return;
    reported = document;
    // After the preview request, which the user is waiting for.
    queueMicrotask(() => void window.quibble.updateDocument(document));
  });
}
