import { acceptsWire } from "#shared/graph/edits/can-connect";
import type { Point } from "#shared/graph/edits/edit";
import { placeAt } from "#shared/graph/edits/layout";
import type { SocketRef } from "#shared/graph/schema";
import type { Scope } from "#shared/graph/shape";
import type { NodeDefinition } from "#shared/library/types";
import { addAt, addInView } from "../add-node";
import { useCanvas } from "../canvas-state";
import { currentScene } from "../scene/current-scene";
import { wireNear } from "../scene/hit-test";
import type { WireView } from "../scene/scene";
import { focusCanvas, isOverCanvas } from "../viewport";
import { describeDrop, receivingPlace, SPLICE_REACH } from "./drop-place";
import { trackDrag } from "./track-drag";

/** Whether a new node could take the wire into `to` and pass something on. */
export function fitsWire(scope: Scope, to: SocketRef, definition: NodeDefinition): boolean {
  const from = scope.nodes[to.node]?.wires?.[to.socket];
  return (
    from !== undefined &&
    acceptsWire(scope, { ...from, side: "output" }, definition) &&
    acceptsWire(scope, { ...to, side: "input" }, definition)
  );
}

/** Drags a node from the palette to the canvas. A click adds it at a free spot. */
export function dragNewNode(press: PointerEvent, definition: NodeDefinition): void {
  if (press.button !== 0) return;
  const scene = currentScene();
  const wireAt = (point: Point): WireView | undefined =>
    wireNear(scene, point, SPLICE_REACH / 2, ({ to }) => fitsWire(scene.scope, to, definition));
  trackDrag(press, {
    onMove: (point, at, event) => {
      const inside = isOverCanvas(event);
      const place = inside ? receivingPlace(scene, definition.type, placeAt(scene.scope, point)) : undefined;
      const wire = inside ? wireAt(point) : undefined;
      const text = wire ? "Into this wire" : place && describeDrop(scene, definition.type, place);
      useCanvas.setState({
        dropPlace: place,
        litWire: wire?.id,
        hint: { at, title: definition.label, text },
      });
    },
    onDrop: (point, event) => {
      if (!isOverCanvas(event)) return;
      focusCanvas();
      addAt(definition.type, { at: point, splice: wireAt(point)?.to });
    },
    onClick: () => {
      focusCanvas();
      addInView(definition.type);
    },
  });
}
