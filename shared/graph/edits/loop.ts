import type { Socket } from "../../library/types";
import { socketName } from "../checks/problem";
import { ancestorsOf, placeOf, poemOf } from "../checks/structure";
import { isHost } from "../checks/wire-rules";
import { valueAt } from "../keyframes";
import { DEFAULT_TIMELINE, type Keyframe, type SocketRef } from "../schema";
import { inputOf, type Scope } from "../shape";
import { newNode } from "./add";
import { join } from "./connect";
import { type Draft, refuse } from "./draft";
import { type EditResult, edit, type Target } from "./edit";
import { storedAt } from "./frames";
import { canKeyframe } from "./keyframes";
import { boxOf } from "./layout";
import { makeRoomAfter } from "./make-room";
import { GAP, NODE_WIDTH } from "./node-size";

/** `swing` goes to another value and back. `cycle` goes once through the slider's span, and then starts again. */
export type Motion = "swing" | "cycle";

const WAVE_SHAPES: Record<Motion, number> = { swing: 0, cycle: 2 };

/** A number inside a poem is driven by a Wave. One that stands outside, such as a control, takes keyframes. */
function driverOf(scope: Scope, ref: SocketRef): "wave" | "keyframes" | undefined {
  const input = inputOf(scope, ref);
  if (input?.type !== "number" || input.wireOnly || input.inner || input.whole) return undefined;
  if (scope.group || scope.nodes[ref.node]?.wires?.[ref.socket]) return undefined;
  const poem = poemOf(scope, ref.node);
  if (poem === undefined) return canKeyframe(scope, ref) ? "keyframes" : undefined;
  return poem !== ref.node && scope.nodes[poem]?.type === "@poem" && !isHost(input) ? "wave" : undefined;
}

/** The ways in which an input can be made to move. Only a free number has any. */
export function motionsOf(scope: Scope, ref: SocketRef): Motion[] {
  const input = inputOf(scope, ref);
  if (!input || !driverOf(scope, ref)) return [];
  const hasSpan = input.min !== undefined && input.max !== undefined && !input.logarithmic;
  return hasSpan ? ["swing", "cycle"] : ["swing"];
}

/** A swing is large enough to be seen, and goes the way in which the slider has room. */
function farEnd({ min, max, logarithmic }: Socket, value: number, motion: Motion): number {
  if (min === undefined || max === undefined) return value + (Math.abs(value) || 1);
  if (motion === "cycle") return value + max - min;
  if (logarithmic && value > 0) return value * 2 <= max ? value * 2 : value / 2;
  const reach = (max - min) / 4;
  return Number((value + reach <= max ? value + reach : value - reach).toPrecision(6));
}

/** The canvas's Time node. A new one goes to the left of the poem that is to read it. */
function clockFor(draft: Draft, reader: string): string {
  const found = Object.keys(draft.nodes).find((id) => draft.node(id).type === "@time");
  if (found) return found;
  const { x } = boxOf(draft.scope, ancestorsOf(draft, reader).at(-1) as string);
  const id = draft.add({
    ...newNode(draft, "@time"),
    x: x - GAP - NODE_WIDTH,
    y: boxOf(draft.scope, reader).y,
  });
  draft.grown.add(id);
  return id;
}

/** The Wave repeats once for each loop of the time bar, however long. */
function addWave(draft: Draft, ref: SocketRef, input: Socket, motion: Motion): void {
  const { scope } = draft;
  const low = Number(valueAt(draft.node(ref.node), input, 0));
  const { x, y, rows } = boxOf(scope, ref.node);
  const row = rows.find(({ side, socket }) => side === "input" && socket.key === ref.socket);
  const wave = draft.add({
    ...newNode(draft, "wave", `${input.label} loop`),
    ...storedAt(scope, { x, y: y + (row?.y ?? 0) }, placeOf(scope, ref.node)),
    values: { shape: WAVE_SHAPES[motion], low, high: farEnd(input, low, motion) },
  });
  draft.set("keyframes", ref, undefined);
  join(draft, { from: { node: wave, socket: "result" }, to: ref });
  makeRoomAfter(draft, wave, x);
  draft.grown.add(wave);
  join(draft, {
    from: { node: clockFor(draft, wave), socket: "phase" },
    to: { node: wave, socket: "value" },
  });
  draft.created.push(wave);
}

/** The last lies just past the time bar's end, where the first frame comes again. */
function loopKeyframes(draft: Draft, ref: SocketRef, input: Socket, motion: Motion): Keyframe[] {
  const end = (draft.document.timeline ?? DEFAULT_TIMELINE).frameCount;
  const value = Number(valueAt({ ...draft.node(ref.node), keyframes: undefined }, input, 0));
  const { min = 0, max = 1 } = input;
  if (motion === "cycle") {
    return [
      { frame: 0, value: min, easing: "linear" },
      { frame: end, value: max, easing: "linear" },
    ];
  }
  return [
    { frame: 0, value, easing: "smooth" },
    { frame: Math.floor(end / 2) || end / 2, value: farEnd(input, value, motion), easing: "smooth" },
    { frame: end, value, easing: "smooth" },
  ];
}

export function loopInput(target: Target, ref: SocketRef, motion: Motion): EditResult {
  return edit(target, (draft) => {
    const { scope } = draft;
    const input = draft.input(ref);
    if (!motionsOf(scope, ref).includes(motion))
      refuse(`${socketName(scope, ref.node, input)} cannot be made to loop.`);
    if (driverOf(scope, ref) === "wave") addWave(draft, ref, input, motion);
    else draft.set("keyframes", ref, loopKeyframes(draft, ref, input, motion));
  });
}
