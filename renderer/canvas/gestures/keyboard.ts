import type { Point } from "#shared/graph/edits/edit";
import { moveNodes } from "#shared/graph/edits/move";
import { runCommand } from "../../commands/registry";
import { apply } from "../../state/document";
import { currentScene } from "../scene/current-scene";
import { centreOf, distance } from "../scene/geometry";
import type { NodeView } from "../scene/scene";
import { revealNodes, selectedIds, selectNodes, viewsOf } from "../selection";
import { canvasElement, focusCanvas, visibleRect } from "../viewport";

const DIRECTIONS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const NUDGE = 16;

/** The nearest node in a direction, or with none selected, the nearest to the middle of the view. */
function neighbour(from: NodeView | undefined, direction: Point): NodeView | undefined {
  const cost = ({ box }: NodeView): number => {
    if (!from) return distance(centreOf(box), centreOf(visibleRect()));
    const [dx, dy] = [box.x - from.box.x, box.y - from.box.y];
    const ahead = dx * direction.x + dy * direction.y;
    return ahead > 0 ? ahead + 3 * Math.abs(dx * direction.y + dy * direction.x) : Infinity;
  };
  const reachable = [...currentScene().nodes.values()].filter((view) => cost(view) < Infinity);
  return reachable.sort((a, b) => cost(a) - cost(b))[0];
}

export function focusNode(id: string): void {
  focusCanvas();
  revealNodes([id]);
  // A node that was out of view has no element until the canvas has been drawn again.
  requestAnimationFrame(() =>
    canvasElement()?.querySelector<HTMLElement>(`[data-node="${id}"]`)?.focus({ preventScroll: true }),
  );
}

/** Arrows walk from node to node; with Shift they move the selection, and with Alt they extend it. */
export function pressKey(event: KeyboardEvent): void {
  const direction = DIRECTIONS[event.key];
  const ids = selectedIds();
  if (event.ctrlKey || event.metaKey) return;
  if (event.key === "Enter")
    runCommand(viewsOf(ids)[0]?.definition?.kind === "group" ? "node.enter-group" : "node.probe");
  if (!direction) return;
  event.preventDefault();
  if (event.shiftKey) {
    apply((target) => moveNodes(target, ids, { x: direction.x * NUDGE, y: direction.y * NUDGE }), "Move");
    return;
  }
  const next = neighbour(viewsOf(ids).at(-1), direction);
  if (!next) return;
  selectNodes(event.altKey ? [...ids.filter((id) => id !== next.id), next.id] : [next.id]);
  focusNode(next.id);
}
