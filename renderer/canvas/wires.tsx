import type { Edge, EdgeProps } from "@xyflow/react";
import clsx from "clsx";
import { memo, type ReactNode } from "react";
import type { Point } from "#shared/graph/edits/edit";
import type { SocketRef } from "#shared/graph/schema";
import { canConvert, TYPE_PHRASES } from "#shared/graph/socket-types";
import { useProfile } from "../state/profile";
import { nodePath } from "../state/scope";
import { useSelection } from "../state/selection";
import { socketColor } from "../theme/colors";
import { formatBytes } from "../ui/format";
import { useCanvas } from "./canvas-state";
import { currentScene, useScene } from "./scene/current-scene";
import { type Curve, curveBetween, curvePath, distance, pointOn, shifted } from "./scene/geometry";
import { isCovered } from "./scene/hit-test";
import { edgePoint, portPoint } from "./scene/ports";
import { portOf, type WireView, wireId } from "./scene/scene";
import "./wires.css";

export type WireEdge = Edge<{ wire: WireView }>;

/** Where a value changes type: a bead that is the old colour on the left and the new on the right. */
function Conversion({ wire, at, named }: { wire: WireView; at: Point; named: boolean }): ReactNode {
  return (
    <g className="wire-conversion" transform={`translate(${at.x} ${at.y})`}>
      <path d="M0,-6 A6,6 0 0 0 0,6 Z" fill={socketColor(wire.start.type)} />
      <path d="M0,-6 A6,6 0 0 1 0,6 Z" fill={socketColor(wire.end.type)} />
      {named && (
        <text
          className="wire-text"
          y={-12}
        >{`${TYPE_PHRASES[wire.start.type]} becomes ${TYPE_PHRASES[wire.end.type]}`}</text>
      )}
    </g>
  );
}

/** Where along a wire its words may stand, from the best place down. */
const WORD_PLACES = [0.5, 0.35, 0.65, 0.2, 0.8];
/** Their left end, middle and right end. */
const WORD_SPAN = [-26, 0, 26];

/** The size of the buffer behind a wire that leaves a poem, clear of nodes and their labels. */
function BufferSize({ from, curve }: { from: SocketRef; curve: Curve }): ReactNode {
  const byteLength = useProfile(
    ({ report }) => report?.wireByteLengths[`${nodePath(from.node)}/${from.socket}`],
  );
  if (byteLength === undefined) return null;
  const places = WORD_PLACES.map((along) => shifted(pointOn(curve, along), { x: 0, y: 18 }));
  const isClear = (place: Point): boolean =>
    !isCovered(
      currentScene(),
      WORD_SPAN.map((x) => shifted(place, { x, y: 0 })),
    );
  const at = places.find(isClear) ?? (places[0] as Point);
  return (
    <text className="wire-text buffer" x={at.x} y={at.y}>
      {formatBytes(byteLength)}
    </text>
  );
}

/** The middle of a shorter wire lies on a poem's rail, so it has words only while it is pointed at. */
const LABELLED_LENGTH = 280;

const spanOf = (curve: Curve): number => distance(curve[0], curve[3]);

/** Wires from one output share a buffer, so only the longest tells its size. */
function isLongestOfItsOutput({ id, from, curve }: WireView): boolean {
  const isLonger = (other: WireView): boolean =>
    other.id !== id && wireId(other.from) === wireId(from) && spanOf(other.curve) > spanOf(curve);
  return ![...currentScene().wires.values()].some(isLonger);
}

export const Wire = memo(function Wire({
  id,
  data,
  source,
  target,
  sourceX,
  sourceY,
  targetX,
  targetY,
}: EdgeProps<WireEdge>): ReactNode {
  const selected = useCanvas((state) => state.selectedWire === id);
  const lit = useCanvas((state) => state.litWire === id);
  const lifted = useCanvas((state) => state.wiring?.lifted === id);
  // Where wires pass under nodes and each other, this tells which are the selected node's.
  const traced = useSelection(({ ids }) => ids.length === 1 && (ids[0] === source || ids[0] === target));
  if (!data || lifted) return null;
  const { wire } = data;
  const { start, end } = wire;
  const curve = curveBetween(
    shifted(start.offset, { x: sourceX, y: sourceY }),
    shifted(end.offset, { x: targetX, y: targetY }),
  );
  const path = curvePath(curve);
  const tellsSize =
    wire.whole && (selected || lit || (spanOf(curve) > LABELLED_LENGTH && isLongestOfItsOutput(wire)));
  const converts = start.type !== end.type && end.type !== "any" && canConvert(start.type, end.type);
  return (
    <>
      {(selected || lit || traced) && <path className={clsx("wire-halo", selected && "selected")} d={path} />}
      <path className={clsx("wire", wire.whole && "whole")} d={path} stroke={socketColor(start.type)} />
      {tellsSize && <BufferSize from={wire.from} curve={curve} />}
      {converts && <Conversion wire={wire} at={pointOn(curve, 0.5)} named={selected || lit} />}
    </>
  );
});

/** The wire being dragged. */
export function LooseWire(): ReactNode {
  const scene = useScene();
  const fixed = useCanvas((state) => state.wiring?.fixed ?? state.search?.connect);
  const loose = useCanvas((state) => state.looseEnd ?? state.search?.at);
  const refused = useCanvas((state) => state.hint?.refused);
  const view = scene.nodes.get(fixed?.node ?? "");
  if (!fixed || !loose || !view) return null;
  const port = portOf(scene, fixed);
  const anchor = shifted(port ? portPoint(port) : edgePoint(view.box, fixed.side), view.box);
  const curve = fixed.side === "output" ? curveBetween(anchor, loose) : curveBetween(loose, anchor);
  const color = refused ? "var(--danger)" : socketColor(port?.socket.type ?? "any");
  return (
    <svg className="loose-wire" aria-hidden="true">
      <path className={clsx("wire", refused && "refused")} d={curvePath(curve)} stroke={color} />
      <circle cx={loose.x} cy={loose.y} r={4} fill={color} />
    </svg>
  );
}
