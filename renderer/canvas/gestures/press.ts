import { showsCode } from "#shared/graph/imported/nodes";
import { runCommand } from "../../commands/registry";
import { trackPointer } from "../../fields/track-pointer";
import { useCanvas } from "../canvas-state";
import { enterGroup } from "../groups";
import { currentScene } from "../scene/current-scene";
import { type Hit, hitTest } from "../scene/hit-test";
import type { NodeView } from "../scene/scene";
import { mainOutput, probe, selectedIds, selectNodes, selectWire, viewsOf } from "../selection";
import { flowPosition, focusCanvas, useView } from "../viewport";
import { boxSelect } from "./box-select";
import { dragNodes } from "./drag-nodes";
import { dragWire } from "./drag-wire";

function hitAt({ clientX, clientY }: MouseEvent): Hit {
  return hitTest(currentScene(), flowPosition(clientX, clientY), useView.getState().zoom);
}

/** Fields and buttons on nodes, and whatever floats over the canvas, handle their own presses. */
export function isOnSurface({ target }: Event): boolean {
  const element = target as Element;
  const own = element.closest("button:not(.socket), input, select, textarea, [role=spinbutton]");
  return !own && element.closest(".react-flow__renderer") !== null;
}

/** Starts whatever a press of the main button means. Where nothing does, React Flow pans. */
export function press(event: PointerEvent): void {
  const hit = hitAt(event);
  const adding = event.shiftKey || event.ctrlKey || event.metaKey;
  focusCanvas();
  if (hit.kind === "canvas" || hit.kind === "wire") {
    if (adding) {
      event.preventDefault();
      boxSelect(event);
      return;
    }
    const onClick = (): void => {
      if (hit.kind === "wire") selectWire(hit.wire);
      else selectNodes([]);
      probe(hit.kind === "wire" ? hit.wire.from : undefined);
    };
    trackPointer(event, { onMove: () => {}, onEnd: () => {}, onClick });
    return;
  }
  // This also withholds the mouse event on which React Flow would start to pan.
  event.preventDefault();
  const { view } = hit;
  if (hit.kind === "socket") {
    dragWire(event, view, hit.port);
    return;
  }
  const before = selectedIds();
  const wasSelected = before.includes(view.id);
  if (!wasSelected) selectNodes(adding ? [...before, view.id] : [view.id]);
  dragNodes(event, view, () => {
    if (!adding) {
      selectNodes([view.id]);
      probe(hit.port?.side === "output" ? { node: view.id, socket: hit.port.socket.key } : mainOutput(view));
    } else if (wasSelected) selectNodes(before.filter((id) => id !== view.id));
  });
}

function isOwnCode({ definition, node }: NodeView): boolean {
  return showsCode(node.type) || (definition?.code !== undefined && definition.origin !== "built-in");
}

export function doubleClick(event: MouseEvent): void {
  const hit = hitAt(event);
  const at = flowPosition(event.clientX, event.clientY);
  if (hit.kind === "canvas") useCanvas.setState({ search: { at } });
  else if (hit.kind === "wire") useCanvas.setState({ search: { at, splice: hit.wire.to } });
  else if (hit.view.definition?.kind === "group") enterGroup(hit.view.id);
  else if (isOwnCode(hit.view) && !(event.target as Element).closest(".node-title"))
    runCommand("node.edit-code");
  else if (!hit.port) useCanvas.setState({ editing: hit.view.id });
}

/** Selects what is under the pointer, so that the menu's commands act on it. */
export function openMenu(event: MouseEvent): void {
  // The Menu key reports no button, and means the selection wherever the pointer is.
  const view = event.button < 0 ? viewsOf(selectedIds()).at(-1) : undefined;
  const hit: Hit = view ? { kind: "node", view, port: undefined } : hitAt(event);
  if (hit.kind === "wire") selectWire(hit.wire);
  else if (hit.kind !== "canvas" && !selectedIds().includes(hit.view.id)) selectNodes([hit.view.id]);
  useCanvas.setState({ menu: { at: { x: event.clientX, y: event.clientY }, hit } });
}

export function hover(event: PointerEvent): void {
  if (event.buttons !== 0) return;
  const hit = isOnSurface(event) ? hitAt(event) : undefined;
  const litWire = hit?.kind === "wire" ? hit.wire.id : undefined;
  if (litWire !== useCanvas.getState().litWire) useCanvas.setState({ litWire });
}
