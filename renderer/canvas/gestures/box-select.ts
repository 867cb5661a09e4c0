import { overlaps } from "#shared/graph/edits/obstacles";
import { useCanvas } from "../canvas-state";
import { currentScene } from "../scene/current-scene";
import { encloses, spanOf } from "../scene/geometry";
import { selectedIds, selectNodes } from "../selection";
import { flowPosition } from "../viewport";
import { trackDrag } from "./track-drag";

/** Adds to the selection the nodes that the box touches and the frames that it surrounds. */
export function boxSelect(press: PointerEvent): void {
  const start = flowPosition(press.clientX, press.clientY);
  const before = selectedIds();
  trackDrag(press, {
    onMove: (point) => {
      const selectionBox = spanOf([start, point]);
      const caught = [...currentScene().nodes.values()].filter(({ box, open }) =>
        (open ? encloses : overlaps)(selectionBox, box),
      );
      useCanvas.setState({ selectionBox });
      selectNodes([...new Set([...before, ...caught.map(({ id }) => id)])]);
    },
  });
}
