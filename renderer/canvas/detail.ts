import { useEffect, useRef } from "react";
import { useShallow } from "zustand/react/shallow";
import type { Rectangle } from "#shared/graph/edits/layout";
import { overlaps } from "#shared/graph/edits/obstacles";
import { encloses } from "./scene/geometry";
import type { Scene } from "./scene/scene";
import { useView, type View, visibleRect } from "./viewport";

/** The area grows and moves in steps, so that a small change of view adds and removes nothing. */
const AREA_STEP = 96;
/** Below this zoom nothing on a node can be read, and above the other the overview would look bare. */
const ZOOMS = { illegible: 0.14, legible: 0.62 };
/** About as many nodes as a machine without a GPU can pan smoothly as elements. */
const CROWD = 36;
/** A small graph keeps all its elements, so that a pan changes nothing but a transform. */
const EVERYWHERE = { x: -1e9, y: -1e9, width: 2e9, height: 2e9 };

function detailedArea(scene: Scene, view: View): Rectangle | undefined {
  if (view.width === 0 || view.zoom < ZOOMS.illegible) return undefined;
  if (scene.nodes.size <= 2 * CROWD) return EVERYWHERE;
  const visible = visibleRect(view);
  const snap = (value: number): number => Math.floor(value / AREA_STEP) * AREA_STEP;
  const area = {
    x: snap(visible.x) - AREA_STEP,
    y: snap(visible.y) - AREA_STEP,
    width: snap(visible.width) + 3 * AREA_STEP,
    height: snap(visible.height) + 3 * AREA_STEP,
  };
  return view.zoom >= ZOOMS.legible || !isCrowded(scene, area) ? area : undefined;
}

/** Judged by the whole scene's density first, so that a pan seldom switches between the two looks. */
function isCrowded({ nodes, bounds }: Scene, area: Rectangle): boolean {
  const share = Math.min(1, area.width / bounds.width) * Math.min(1, area.height / bounds.height);
  if (nodes.size * share > CROWD) return true;
  let count = 0;
  for (const { box } of nodes.values()) count += Number(overlaps(area, box));
  return count > 2 * CROWD;
}

/**
 * The part of the scene to make elements for, or nothing when the overview should paint it instead.
 * Making elements is too slow for a pan, so one that outruns them is finished by the overview.
 */
export function useDetailedArea(scene: Scene, panning: boolean): Rectangle | undefined {
  const last = useRef<Rectangle>(undefined);
  const area = useView(
    useShallow((view) => {
      if (!panning) return detailedArea(scene, view);
      return last.current && encloses(last.current, visibleRect(view)) ? last.current : undefined;
    }),
  );
  useEffect(() => {
    last.current = area;
  }, [area]);
  return area;
}
