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
import { placeName, SPLICE_REACH } from "./drag-nodes";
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
  const livesInPoems = definition.kind === "verse" || definition.kind === "stanza";
  trackDrag(press, {
    onMove: (point, at, event) => {
      const inside = isOverCanvas(event);
      const place =
        inside && (livesInPoems || definition.kind === "group") ? placeAt(scene.scope, point) : {};
      const wire = inside ? wireAt(point) : undefined;
      const bare = inside && livesInPoems && !scene.scope.group ? "In a new poem" : undefined;
      const text = wire ? "Into this wire" : place.parent ? `Into ${placeName(scene, place)}` : bare;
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
