import { toast } from "sonner";
import { create } from "zustand";
import type { EditResult, Target } from "#shared/graph/edits/edit";
import * as steps from "#shared/graph/history/history";
import { canvasCode } from "#shared/graph/own-code";
import type { GraphDocument } from "#shared/graph/schema";
import { libraryFor, readLibrary } from "#shared/library/library";
import type { LibraryFile } from "#shared/library/types";
import { useLibrary } from "./library";
import { setProbe } from "./probe";
import { followDocument, setPath, useScope } from "./scope";
import { select } from "./selection";

interface DocumentState {
  document: GraphDocument;
  history: steps.History;
  /** Grows each time another document is opened. */
  opening: number;
}

export const useDocument = create<DocumentState>(() => {
  const { document } = useScope.getState().target;
  return { document, history: steps.createHistory(document), opening: 0 };
});

export function currentDocument(): GraphDocument {
  return useDocument.getState().document;
}

function derive(document: GraphDocument, base = useLibrary.getState().base): void {
  const library = libraryFor(base, document);
  if (library !== useLibrary.getState().library) useLibrary.setState({ base, library });
  followDocument({ library: base, document });
}

function changeHistory(change: (history: steps.History) => steps.History): void {
  const history = change(useDocument.getState().history);
  if (history.present !== currentDocument()) derive(history.present);
  useDocument.setState({ history, document: history.present });
}

export function setLibraryFiles(files: readonly LibraryFile[]): void {
  derive(currentDocument(), readLibrary(files));
}

/** Starts a new history. */
export function replaceDocument(document: GraphDocument): void {
  setPath([]);
  select([]);
  setProbe(undefined);
  derive(document);
  useDocument.setState(({ opening }) => ({
    document,
    history: steps.createHistory(document),
    opening: opening + 1,
  }));
}

export type Edit = (target: Target) => EditResult;
type Applied = Extract<EditResult, { ok: true }>;

/** What the user makes of imported code or of a library group may run if that could. */
function keepTrust(before: GraphDocument, after: GraphDocument): void {
  const [old, made] = [before, after].map((each) => canvasCode(each, useLibrary.getState().base)) as [
    string[],
    string[],
  ];
  if (made.some((text) => !old.includes(text))) void window.quibble.trustEdit(old, made);
}

/**
 * Makes an edit on the canvas being edited, as one undo step named `label`, and selects what it
 * created. A refusal is shown, and gives nothing.
 */
export function apply(edit: Edit, label = "Edit"): Applied | undefined {
  const result = edit(useScope.getState().target);
  if (!result.ok) {
    toast.warning(result.reason, { id: "refusal" });
    return undefined;
  }
  if (!result.isFromElsewhere) keepTrust(currentDocument(), result.document);
  changeHistory((history) => steps.record(history, result.document, label));
  if (result.created.length > 0) select(result.created);
  for (const notice of result.notices) toast.info(notice, { id: notice });
  return result;
}

/** The same edit, made on the document's own canvas whichever group is open. */
export function atRoot(edit: Edit): Edit {
  return ({ library, document }) => edit({ library, document });
}

/** Every edit from here to `endGesture` is one undo step. */
export function beginGesture(label = "Edit"): void {
  changeHistory((history) => steps.beginGesture(history, label));
}

export function endGesture(): void {
  changeHistory(steps.endGesture);
}

export function cancelGesture(): void {
  changeHistory(steps.cancelGesture);
}

/** The props that make each drag in a field one undo step. */
export function gestureHandlers(label: string): {
  onGestureStart(): void;
  onGestureEnd(cancelled: boolean): void;
} {
  return {
    onGestureStart: () => beginGesture(label),
    onGestureEnd: (cancelled) => (cancelled ? cancelGesture() : endGesture()),
  };
}

export function undo(): void {
  changeHistory(steps.undo);
}

export function redo(): void {
  changeHistory(steps.redo);
}
