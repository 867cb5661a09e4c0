import { expect, test } from "vitest";
import { newDocument } from "../file/new-document";
import {
  beginGesture,
  cancelGesture,
  createHistory,
  endGesture,
  MAX_STEPS,
  record,
  redo,
  redoLabel,
  undo,
  undoLabel,
} from "./history";

const wide = (width: number) => ({ ...newDocument(), width });
const start = createHistory(wide(1));
const drag = (history = start) =>
  [2, 3, 4].reduce((so, width) => record(so, wide(width), "Set"), beginGesture(history, "Drag"));

test("a gesture is one step", () => {
  const history = endGesture(drag());
  expect(undoLabel(history)).toBe("Drag");
  expect(undo(history).present).toBe(start.present);
  expect(redo(undo(history)).present).toBe(history.present);
});

test("Escape returns to the mark, and keeps what could be redone", () => {
  const history = cancelGesture(drag(undo(record(start, wide(9), "Resize"))));
  expect(history.present).toBe(start.present);
  expect(redoLabel(history)).toBe("Resize");
});

test("a gesture that ends where it began leaves no step", () => {
  const history = endGesture(record(drag(), wide(1), "Set"));
  expect(history.present).toBe(start.present);
  expect(undoLabel(history)).toBeUndefined();
});

test("undoing during a gesture takes back that gesture", () => {
  expect(undo(drag())).toMatchObject({ present: { width: 1 }, future: [{ label: "Drag" }] });
});

test("a new step drops what could be redone", () => {
  expect(record(undo(record(start, wide(2), "A")), wide(3), "B").future).toEqual([]);
});

test("the oldest steps are forgotten, sooner in a large document", () => {
  const stepsKept = (nodeCount: number, steps: number) => {
    const nodes = Object.fromEntries(
      Array.from({ length: nodeCount }, (_, index) => [`n${index}`, { type: "", x: 0, y: 0 }]),
    );
    let history = createHistory({ ...wide(1), nodes });
    for (let step = 2; step <= steps; step++) history = record(history, { ...wide(step), nodes }, "Set");
    return history.past.length;
  };
  expect(stepsKept(1, MAX_STEPS + 50)).toBe(MAX_STEPS);
  expect(stepsKept(20_000, 110)).toBe(100);
});
