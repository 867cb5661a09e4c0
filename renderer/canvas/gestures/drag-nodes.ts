import { ancestorsOf, placeOf, samePlace } from "#shared/graph/checks/structure";
import { canSplice } from "#shared/graph/edits/can-connect";
import { spliceNode } from "#shared/graph/edits/connect";
import type { Place, Point } from "#shared/graph/edits/edit";
import { withContents, workingChildren } from "#shared/graph/edits/frames";
import { placeAt } from "#shared/graph/edits/layout";
import { moveNodes, reparentNodes } from "#shared/graph/edits/move";
import { overlaps } from "#shared/graph/edits/obstacles";
import { apply, beginGesture, endGesture } from "../../state/document";
import { useCanvas } from "../canvas-state";
import { currentScene } from "../scene/current-scene";
import { centreOf, shifted } from "../scene/geometry";
import { wireNear } from "../scene/hit-test";
import type { NodeView, Scene, WireView } from "../scene/scene";
import { probe, selectedIds, selectNodes } from "../selection";
import { flowPosition } from "../viewport";
import { describeDrop, placeName, receivingPlace, SPLICE_REACH } from "./drop-place";
import { trackDrag } from "./track-drag";

/** The frame under the pointer. A node leaves its own only once it is clear of it, so frames can be stretched. */
function placeUnder(
  scene: Scene,
  lead: NodeView,
  delta: Point,
  point: Point,
  moving: ReadonlySet<string>,
): Place {
  const { scope } = scene;
  const place = receivingPlace(scene, lead.node.type, placeAt(scope, point, [...moving]));
  const home = scene.nodes.get(lead.node.parent ?? "");
  if (!home || !(place.parent === undefined || ancestorsOf(scope, home.id).includes(place.parent)))
    return place;
  // A poem follows the last of its verses.
  const takesPoem =
    home.node.type === "@poem" &&
    samePlace(place, placeOf(scope, home.id)) &&
    workingChildren(scope, home.id).every((id) => moving.has(id));
  return takesPoem || overlaps(shifted(lead.box, delta), home.box) ? placeOf(scope, lead.id) : place;
}

/** Moves the selection. The drop may put it in another frame, or splice a lone unwired node into a wire. */
export function dragNodes(press: PointerEvent, held: NodeView, onClick: () => void): void {
  const scene = currentScene();
  const start = flowPosition(press.clientX, press.clientY);
  const ids = selectedIds();
  const moving = withContents(scene.scope, ids);
  // With its frame selected too, a node only rides along.
  const lead =
    scene.nodes.get(ancestorsOf(scene.scope, held.id).findLast((id) => moving.has(id)) ?? "") ?? held;
  const home = placeOf(scene.scope, lead.id);
  const maySplice = moving.size === 1 && !held.ports.some(({ wired }) => wired);

  const plan = (point: Point): { delta: Point; place: Place; wire: WireView | undefined } => {
    const delta = { x: Math.round(point.x - start.x), y: Math.round(point.y - start.y) };
    const wireAt = (spot: Point): WireView | undefined =>
      wireNear(scene, spot, SPLICE_REACH, ({ to }) => canSplice(scene.scope, held.id, to));
    const wire = maySplice ? (wireAt(point) ?? wireAt(centreOf(shifted(held.box, delta)))) : undefined;
    return { delta, place: placeUnder(scene, lead, delta, point, moving), wire };
  };

  const describe = (place: Place): string | undefined =>
    samePlace(place, home)
      ? undefined
      : (describeDrop(scene, lead.node.type, place) ?? `Out of ${placeName(scene, home)}`);

  trackDrag(press, {
    onMove: (point, at) => {
      const { delta, place, wire } = plan(point);
      useCanvas.setState({
        drag: { ids: moving, delta },
        dropPlace: samePlace(place, home) ? undefined : place,
        litWire: wire?.id,
        hint: { at, text: wire ? "Into this wire" : describe(place) },
      });
    },
    onDrop: (point) => {
      const { delta, place, wire } = plan(point);
      beginGesture(wire ? "Splice" : "Move");
      const moved = apply((target) =>
        samePlace(place, home) ? moveNodes(target, ids, delta) : reparentNodes(target, ids, place, delta),
      );
      if (moved && wire && apply((target) => spliceNode(target, held.id, wire.to))) probe(undefined);
      endGesture();
      selectNodes(ids.filter((id) => currentScene().nodes.has(id)));
    },
    onClick,
  });
}
