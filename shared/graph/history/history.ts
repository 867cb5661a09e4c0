import equal from "fast-deep-equal";
import type { GraphDocument } from "../schema";

export const MAX_STEPS = 1000;
/** Steps share their untouched nodes, but each has its own table of them. This bounds those tables together. */
const MAX_TABLE_ENTRIES = 2_000_000;

export interface Step {
  /** What the user did, as in "Undo Move". */
  label: string;
  /** The document on the other side of the step. */
  document: GraphDocument;
  tableEntries: number;
}

export interface History {
  present: GraphDocument;
  /** The last is the next to undo. */
  past: readonly Step[];
  /** The last is the next to redo. */
  future: readonly Step[];
  /** While a gesture is under way: where it began. */
  mark?: Pick<Step, "label" | "document">;
}

function stepTo(document: GraphDocument, label: string, from: GraphDocument): Step {
  const groups = Object.entries(document.groups ?? {}).filter(
    ([type, group]) => group !== from.groups?.[type],
  );
  const tables = [document.nodes, ...groups.map(([, { nodes }]) => nodes)];
  return { label, document, tableEntries: tables.reduce((sum, nodes) => sum + Object.keys(nodes).length, 0) };
}

function bounded(steps: readonly Step[]): readonly Step[] {
  let entries = 0;
  const tooOld = steps.findLastIndex((step, index) => {
    entries += step.tableEntries;
    return steps.length - index > MAX_STEPS || entries > MAX_TABLE_ENTRIES;
  });
  return steps.slice(tooOld + 1);
}

export function createHistory(document: GraphDocument): History {
  return { present: document, past: [], future: [] };
}

/** Makes `document` the present: as a step of its own, or as part of the gesture under way. */
export function record(history: History, document: GraphDocument, label: string): History {
  if (document === history.present) return history;
  if (history.mark) return { ...history, present: document };
  if (equal(document, history.present)) return history;
  const past = bounded([...history.past, stepTo(history.present, label, document)]);
  return { present: document, past, future: [] };
}

/** Everything recorded from here to `endGesture` is one step. A gesture still under way is ended first. */
export function beginGesture(history: History, label: string): History {
  const settled = endGesture(history);
  return { ...settled, mark: { label, document: settled.present } };
}

/** A gesture that came back to where it began leaves no step, and keeps what could be redone. */
export function endGesture(history: History): History {
  return history.mark ? record(cancelGesture(history), history.present, history.mark.label) : history;
}

/** Returns to the mark, as Escape does. */
export function cancelGesture(history: History): History {
  const { mark, past, future } = history;
  return mark ? { present: mark.document, past, future } : history;
}

export function undo(history: History): History {
  const settled = endGesture(history);
  const { present, past, future } = settled;
  const step = past.at(-1);
  if (!step) return settled;
  return {
    present: step.document,
    past: past.slice(0, -1),
    future: [...future, { ...step, document: present }],
  };
}

export function redo(history: History): History {
  const settled = endGesture(history);
  const { present, past, future } = settled;
  const step = future.at(-1);
  if (!step) return settled;
  return {
    present: step.document,
    past: [...past, { ...step, document: present }],
    future: future.slice(0, -1),
  };
}

/** The label of the step that `undo` would take back, if there is one. */
export function undoLabel({ mark, present, past }: History): string | undefined {
  return mark && mark.document !== present ? mark.label : past.at(-1)?.label;
}

export function redoLabel({ mark, present, future }: History): string | undefined {
  return mark && mark.document !== present ? undefined : future.at(-1)?.label;
}
