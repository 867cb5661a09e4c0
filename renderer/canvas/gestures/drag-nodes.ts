import { ancestorsOf } from "#shared/graph/checks/structure";
import { canSplice } from "#shared/graph/edits/can-connect";
import { spliceNode } from "#shared/graph/edits/connect";
import type { Place, Point } from "#shared/graph/edits/edit";
import { placeAt } from "#shared/graph/edits/layout";
import { moveNodes, reparentNodes } from "#shared/graph/edits/move";
import { apply, beginGesture, endGesture } from "../../state/document";
import { useScope } from "../../state/scope";
import { placeOf } from "../add-node";
import { useCanvas } from "../canvas-state";
import { currentScene } from "../scene/current-scene";
import { centreOf, overlaps, shifted } from "../scene/geometry";
import { wireNear } from "../scene/hit-test";
import type { NodeView, Scene, WireView } from "../scene/scene";
import { selectedIds, selectNodes } from "../selection";
import { flowPosition } from "../viewport";
import { trackDrag } from "./track-drag";

export const SPLICE_REACH = 18;

const placeKey = ({ parent, slot }: Place): string => `${parent}/${slot}`;

export function placeName(scene: Scene, { parent, slot }: Place): string | undefined {
  const frame = scene.nodes.get(parent ?? "");
  const slotLabel = frame?.slots.find(({ id }) => id === slot)?.label;
  return slotLabel ? `${frame?.label} › ${slotLabel}` : frame?.label;
}

/** The frame under the pointer. A node leaves its own only once it is clear of it, so frames can be stretched. */
function placeUnder(scene: Scene, held: NodeView, delta: Point, point: Point, ids: readonly string[]): Place {
  const place = placeAt(scene.scope, point, ids);
  const home = scene.nodes.get(held.node.parent ?? "");
  const isLeaving =
    home && (place.parent === undefined || ancestorsOf(scene.scope, home.id).includes(place.parent));
  return isLeaving && overlaps(shifted(held.box, delta), home.box) ? placeOf(held) : place;
}

/** Moves the selection. The drop may put it in another frame, or splice a lone unwired node into a wire. */
export function dragNodes(press: PointerEvent, held: NodeView, onClick: () => void): void {
  const scene = currentScene();
  const start = flowPosition(press.clientX, press.clientY);
  const ids = selectedIds();
  const moving = new Set(ids);
  for (const { id, node } of scene.nodes.values()) if (moving.has(node.parent ?? "")) moving.add(id);
  // With its frame selected too, a node only rides along.
  let lead = held;
  while (moving.has(lead.node.parent ?? "")) lead = scene.nodes.get(lead.node.parent ?? "") as NodeView;
  const maySplice = moving.size === 1 && !held.ports.some(({ wired }) => wired);

  const trials = new Map<string, { refusal?: string; changes: boolean }>();
  const tryPlace = (place: Place): { refusal?: string; changes: boolean } => {
    if (placeKey(place) === placeKey(placeOf(lead))) return { changes: false };
    const known = trials.get(placeKey(place));
    if (known) return known;
    const result = reparentNodes(useScope.getState().target, ids, place, { x: 0, y: 0 });
    const trial = result.ok ? { changes: true } : { refusal: result.reason, changes: false };
    trials.set(placeKey(place), trial);
    return trial;
  };

  const plan = (point: Point): { delta: Point; place: Place; wire: WireView | undefined } => {
    const delta = { x: Math.round(point.x - start.x), y: Math.round(point.y - start.y) };
    const fits = ({ to }: WireView): boolean => canSplice(scene.scope, held.id, to);
    const wire = maySplice
      ? (wireNear(scene, point, SPLICE_REACH, fits) ??
        wireNear(scene, centreOf(shifted(held.box, delta)), SPLICE_REACH, fits))
      : undefined;
    return { delta, place: placeUnder(scene, lead, delta, point, ids), wire };
  };

  trackDrag(press, {
    onMove: (point, at) => {
      const { delta, place, wire } = plan(point);
      const { refusal, changes } = tryPlace(place);
      const move = place.parent
        ? `Into ${placeName(scene, place)}`
        : `Out of ${placeName(scene, placeOf(lead))}`;
      useCanvas.setState({
        drag: { ids: moving, delta },
        dropPlace: refusal ? undefined : place,
        litWire: refusal ? undefined : wire?.id,
        hint: {
          at,
          refused: refusal !== undefined,
          text: refusal ?? (wire ? "Into this wire" : changes ? move : undefined),
        },
      });
    },
    onDrop: (point) => {
      const { delta, place, wire } = plan(point);
      const stays = placeKey(place) === placeKey(placeOf(lead));
      beginGesture(wire ? "Splice" : "Move");
      const moved = apply((target) =>
        stays ? moveNodes(target, ids, delta) : reparentNodes(target, ids, place, delta),
      );
      if (moved && wire) apply((target) => spliceNode(target, held.id, wire.to));
      endGesture();
      selectNodes(ids.filter((id) => currentScene().nodes.has(id)));
    },
    onClick,
  });
}
