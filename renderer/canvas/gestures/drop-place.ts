import { placementFault } from "#shared/graph/checks/placement";
import { placeOf, roleOf } from "#shared/graph/checks/structure";
import type { Place } from "#shared/graph/edits/edit";
import type { Scene } from "../scene/scene";

/** How near a wire a node must be dropped to go into it, in canvas units. */
export const SPLICE_REACH = 18;

function wantsPoem({ scope }: Scene, type: string, place: Place): boolean {
  const isOutsidePoems = place.parent === undefined || scope.nodes[place.parent]?.type === "@passes";
  return (
    isOutsidePoems &&
    roleOf(scope.library, type) === "verse" &&
    placementFault(scope, type, place) !== undefined
  );
}

/** The innermost frame at `place` that a node of this type can end up in: a Photo over a poem passes it by. */
export function receivingPlace(scene: Scene, type: string, place: Place): Place {
  const { scope } = scene;
  if (place.parent === undefined || wantsPoem(scene, type, place) || !placementFault(scope, type, place))
    return place;
  return receivingPlace(scene, type, placeOf(scope, place.parent));
}

export function placeName(scene: Scene, { parent, slot }: Place): string | undefined {
  const frame = scene.nodes.get(parent ?? "");
  const slotLabel = frame?.slots.find(({ id }) => id === slot)?.label;
  return slotLabel ? `${frame?.label} › ${slotLabel}` : frame?.label;
}

/** What a drop there would do, unless it only leaves the node on bare canvas. */
export function describeDrop(scene: Scene, type: string, place: Place): string | undefined {
  if (wantsPoem(scene, type, place)) return "Into a new poem";
  return place.parent && `Into ${placeName(scene, place)}`;
}
