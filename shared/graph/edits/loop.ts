import type { Socket } from "../../library/types";
import { socketName } from "../checks/problem";
import { ancestorsOf, placeOf, poemOf } from "../checks/structure";
import { isHost } from "../checks/wire-rules";
import { valueAt } from "../keyframes";
import type { SocketRef } from "../schema";
import { inputOf, type Scope } from "../shape";
import { newNode } from "./add";
import { join } from "./connect";
import { type Draft, refuse } from "./draft";
import { type EditResult, edit, type Target } from "./edit";
import { storedAt } from "./frames";
import { boxOf } from "./layout";
import { makeRoomAfter } from "./make-room";
import { GAP, NODE_WIDTH } from "./node-size";

/** `swing` goes to another value and back. `cycle` goes once through the slider's span, and then starts again. */
export type Motion = "swing" | "cycle";

const WAVE_SHAPES: Record<Motion, number> = { swing: 0, cycle: 2 };

/** The ways in which an input can be made to move. Only a free number inside a poem has any. */
export function motionsOf(scope: Scope, ref: SocketRef): Motion[] {
  const input = inputOf(scope, ref);
  const poem = poemOf(scope, ref.node);
  if (input?.type !== "number" || poem === undefined || poem === ref.node || scope.group) return [];
  if (input.wireOnly || input.inner || input.whole || isHost(input)) return [];
  if (scope.nodes[ref.node]?.wires?.[ref.socket] || scope.nodes[poem]?.type !== "@poem") return [];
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

/** Drives an input from Time through a Wave, so that it repeats once for each loop of the time bar, however long. */
export function loopInput(target: Target, ref: SocketRef, motion: Motion): EditResult {
  return edit(target, (draft) => {
    const { scope } = draft;
    const input = draft.input(ref);
    if (!motionsOf(scope, ref).includes(motion))
      refuse(`${socketName(scope, ref.node, input)} cannot be made to loop.`);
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
  });
}
