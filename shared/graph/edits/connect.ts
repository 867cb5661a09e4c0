import { PICTURE_KEY } from "../../library/scribble-node";
import { needsAllItems } from "../checks/group-traits";
import { socketName } from "../checks/problem";
import {
  ancestorsOf,
  definitionOf,
  isPerItem,
  kernelOf,
  LOOSE,
  labelOf,
  placeOf,
  poemOf,
  type Wire,
  wiresFrom,
  wiresOf,
} from "../checks/structure";
import { isHost } from "../checks/wire-rules";
import type { SocketRef } from "../schema";
import { outputOf, type Scope, shapeOf } from "../shape";
import {
  bestSocket,
  connectionCheck,
  intendedWire,
  lastingFault,
  lonePoemOf,
  wireBetween,
} from "./can-connect";
import { type Draft, refuse, withoutUndefined } from "./draft";
import { type EditResult, edit, type SocketEnd, type Target } from "./edit";
import { completePlace, isAutomatic, mergePoem } from "./frames";
import { boxOf } from "./layout";
import { makeRoomAfter, shift } from "./make-room";
import { GAP } from "./node-size";
import { overlaps } from "./obstacles";
import { settle } from "./settle";

/** The wires that enter or leave a poem with a whole buffer, but for those to or from `except`. */
function buffersCrossing(scope: Scope, poem: string, except: string): { enter: boolean; leave: boolean } {
  const crossing = { enter: false, leave: false };
  for (const { from, to } of wiresOf(scope)) {
    const ends = [poemOf(scope, from.node), poemOf(scope, to.node)];
    const output = outputOf(scope, from);
    if (ends[0] === ends[1] || ends.includes(except) || (output && isHost(output))) continue;
    crossing.enter ||= ends[1] === poem;
    crossing.leave ||= ends[0] === poem;
  }
  return crossing;
}

/** Chained verses become one kernel: a verse that is alone in an automatic poem joins the poem at the wire's other end. */
function fuseAlong(draft: Draft, { from, to }: Wire): boolean {
  const { scope } = draft;
  const [source, reader] = [poemOf(scope, from.node), poemOf(scope, to.node)];
  const output = draft.output(from);
  if (source === undefined || reader === undefined || source === reader || reader === to.node) return false;
  if (!isPerItem(output) || needsAllItems(scope, to.node, draft.input(to))) return false;
  if (draft.node(source).parent !== draft.node(reader).parent) return false;

  // A poem with a size of its own would change the size of what the lone verse reads or gives elsewhere.
  const readerMayMove =
    lonePoemOf(scope, to.node) &&
    (isAutomatic(draft.node(source)) || !buffersCrossing(scope, reader, source).enter);
  const sourceMayMove =
    lonePoemOf(scope, from.node) &&
    (isAutomatic(draft.node(reader)) || !buffersCrossing(scope, source, reader).leave);
  const beside = output.inner ? completePlace(draft, { parent: from.node }) : placeOf(draft, from.node);
  const merge = (...how: [string, string, typeof beside?]): boolean =>
    draft.attempt(() => {
      mergePoem(draft, ...how);
      settle(draft, "strict");
    });
  return Boolean(
    (readerMayMove && merge(reader, source, beside)) || (sourceMayMove && merge(source, reader)),
  );
}

/** A group's output is whole, known before the run, or neither, as what feeds it is. */
function matchGroupOutput(draft: Draft, { from, to }: Wire): void {
  const output = draft.output(from);
  const isItem = isPerItem(output) && (kernelOf(draft.scope, from.node) ?? LOOSE) === LOOSE;
  const outputs = draft.group.outputs.map((spec) =>
    spec.key === to.socket && !isHost(output)
      ? withoutUndefined({ ...spec, host: undefined, whole: isItem ? undefined : true })
      : spec,
  );
  draft.updateGroup({ outputs });
}

/** Wires two sockets, and splits or fuses poems to suit. */
export function join(draft: Draft, wanted: Wire): void {
  draft.node(wanted.from.node);
  draft.node(wanted.to.node);
  const { from, to } = intendedWire(draft.scope, wanted);
  const wire = { from: { node: from.node, socket: from.socket }, to };
  draft.output(from);
  draft.input(to);
  if (draft.node(to.node).type === "@group-output") matchGroupOutput(draft, wire);
  const fault = lastingFault(draft.scope, wire);
  if (fault) refuse(fault.message);

  draft.set("wires", to, wire.from);
  if (to.socket === PICTURE_KEY && definitionOf(draft.scope, to.node)?.distorts) {
    const { scope } = draft;
    for (const redirected of wiresFrom(scope, to.node).map((later) => intendedWire(scope, later))) {
      if (redirected.from.socket === PICTURE_KEY) draft.set("wires", redirected.to, redirected.from);
    }
  }
  if (fuseAlong(draft, wire)) return;
  const noticeCount = draft.notices.length;
  settle(draft, "split", [from.node, to.node]);
  // A split may have left the way open.
  if (draft.notices.length > noticeCount) fuseAlong(draft, wire);
}

export function joinToNode(draft: Draft, end: SocketEnd, id: string): void {
  const { scope } = draft;
  const dragged = end.side === "output" ? draft.output(end) : draft.input(end);
  const socket = draft.node(id) && bestSocket(scope, end, id);
  if (socket === undefined) {
    const [first] = shapeOf(scope, id)[end.side === "output" ? "inputs" : "outputs"];
    const why = first ? connectionCheck(scope, end)({ node: id, socket: first.key }) : undefined;
    refuse(
      `${labelOf(scope, id)} has no socket for ${socketName(scope, end.node, dragged)}. ${why ?? ""}`.trim(),
    );
  }
  join(draft, wireBetween(end, { node: id, socket }));
}

export function spliceInto(draft: Draft, id: string, to: SocketRef): void {
  const from = draft.node(to.node).wires?.[to.socket] ?? refuse("That wire is no longer there.");
  if (id === from.node || id === to.node) refuse("That wire already ends at this node.");
  joinToNode(draft, { ...from, side: "output" }, id);
  joinToNode(draft, { ...to, side: "input" }, id);
  const [source, box] = [boxOf(draft.scope, from.node), boxOf(draft.scope, id)];
  const clearance = source.x + source.width + GAP - box.x;
  const isAround = ancestorsOf(draft, id).includes(from.node);
  if (!isAround && overlaps({ ...source, width: source.width + GAP }, box))
    shift(draft, id, { x: clearance, y: 0 });
  draft.grown.add(id);
  makeRoomAfter(draft, id, source.x);
}

export function connect(target: Target, from: SocketRef, to: SocketRef): EditResult {
  return edit(target, (draft) => join(draft, { from, to }));
}

/** Puts a node into the wire that feeds `to`. */
export function spliceNode(target: Target, id: string, to: SocketRef): EditResult {
  return edit(target, (draft) => spliceInto(draft, id, to));
}

export function disconnect(target: Target, inputs: readonly SocketRef[]): EditResult {
  return edit(target, (draft) => {
    for (const to of inputs) draft.set("wires", to, undefined);
    settle(draft, "cut");
  });
}

/** Takes a wire off one input and puts it on another. If the second refuses it, it stays. */
export function moveWire(target: Target, oldTo: SocketRef, newTo: SocketRef): EditResult {
  return edit(target, (draft) => {
    const from = draft.node(oldTo.node).wires?.[oldTo.socket] ?? refuse("That wire is no longer there.");
    if (oldTo.node === newTo.node && oldTo.socket === newTo.socket) return;
    draft.set("wires", oldTo, undefined);
    join(draft, { from, to: newTo });
  });
}
