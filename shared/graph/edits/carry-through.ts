import { ancestorsOf, definitionOf, isPerItem, type Wire, wiresFrom, wiresOf } from "../checks/structure";
import { isHost } from "../checks/wire-rules";
import type { SocketSpec } from "../schema";
import { carriedSockets, currentKey, inputOf, nextKey, outputOf, shapeOf, slotKey } from "../shape";
import { isValueType } from "../socket-types";
import type { Draft } from "./draft";
import { uniqueKey, uniqueLabel } from "./names";

/** A carried value's key and label, distinct from those of its frame's other sockets. */
export function newCarried(
  draft: Draft,
  id: string,
  others: readonly SocketSpec[],
  label: string,
  type: SocketSpec["type"],
): SocketSpec {
  const { inputs = [], outputs = [] } = definitionOf(draft.scope, id) ?? {};
  const taken = [...inputs, ...outputs, ...others];
  return {
    key: uniqueKey("value", (key) => taken.some((spec) => spec.key === key), "_"),
    label: uniqueLabel(
      label,
      taken.map((spec) => spec.label),
    ),
    type,
  };
}

/**
 * Threads the wires of nodes that have just come into a frame through it. What leaves is handed back; in a loop, what
 * enters with the same type becomes that value's start, so wrapping a step in Repeat repeats it.
 */
export function carryThrough(draft: Draft, id: string, arrivals: ReadonlySet<string>, slot?: string): void {
  const { scope } = draft;
  const { definition, slots } = shapeOf(scope, id);
  if (!definition?.carries) return;
  const isInside = (node: string): boolean => ancestorsOf(scope, node).includes(id);
  const leaving = new Map<string, Wire[]>();
  const entering = new Map<string, Wire[]>();
  for (const wire of wiresOf(scope)) {
    const output = outputOf(scope, wire.from);
    if (!output || isInside(wire.from.node) === isInside(wire.to.node) || isHost(output)) continue;
    if (!arrivals.has(wire.from.node) && !arrivals.has(wire.to.node)) continue;
    if (wire.from.node === id || wire.to.node === id) continue;
    const key = `${wire.from.node}/${wire.from.socket}`;
    if (!isInside(wire.from.node)) entering.getOrInsert(key, []).push(wire);
    else if (definition.kind === "passes" || isPerItem(output)) leaving.getOrInsert(key, []).push(wire);
  }
  const starts = [...entering.values()].filter(
    (wires) => definition.kind === "passes" || wires.every(({ to }) => !inputOf(scope, to)?.whole),
  );
  const crossings = [...leaving.values()].flatMap((wires) => {
    const { from } = wires[0] as Wire;
    const { type, label } = draft.output(from);
    const index =
      definition.carries === "loop"
        ? starts.findIndex(([wire]) => wire && draft.output(wire.from).type === type)
        : -1;
    return isValueType(type)
      ? { from, type, label, wires, start: index < 0 ? [] : (starts.splice(index, 1)[0] as Wire[]) }
      : [];
  });

  // The value that a frame starts with gives way, unless it is in use.
  const { sockets: own, wires: fed = {}, values = {} } = draft.node(id);
  const isDefault = (key: string): boolean => key.split(".").includes("value");
  const keys = [
    ...Object.keys({ ...fed, ...values }),
    ...wiresFrom(scope, id).map(({ from }) => from.socket),
  ];
  const sockets: SocketSpec[] = own || keys.some(isDefault) ? [...carriedSockets(draft.node(id))] : [];
  for (const { from, type, label, wires, start } of crossings) {
    const spec = newCarried(draft, id, sockets, label, type);
    sockets.push(spec);
    const handBack =
      slots[0] && definition.carries === "choice"
        ? slotKey(slot ?? slots[0].id, nextKey(spec.key))
        : nextKey(spec.key);
    draft.set("wires", { node: id, socket: handBack }, from);
    draft.set("wires", { node: id, socket: spec.key }, start[0]?.from);
    for (const { to } of wires) draft.set("wires", to, { node: id, socket: spec.key });
    for (const { to } of start) draft.set("wires", to, { node: id, socket: currentKey(spec.key) });
  }
  if (crossings.length > 0) draft.update(id, { sockets });
}
