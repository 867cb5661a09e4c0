import type { Socket } from "../../library/types";
import { childrenOf } from "../checks/structure";
import { isHost } from "../checks/wire-rules";
import { DOCUMENT_LIMITS } from "../file/limits";
import type { Group, SocketSpec } from "../schema";
import { isValueType } from "../socket-types";
import { join } from "./connect";
import { constantAt, fieldOf, patchedSpec, specFault } from "./constants";
import { type Draft, refuse, withoutUndefined } from "./draft";
import { type EditResult, edit, type SocketEnd, type Target, typesIn } from "./edit";
import { boundsOf, boxOf, type Rectangle } from "./layout";
import { keyFrom, uniqueKey, uniqueLabel } from "./names";
import { GAP, NODE_WIDTH } from "./node-size";
import { withEntry } from "./settings";
import { settle } from "./settle";

export type GroupSide = "inputs" | "outputs";

export const EDGE_TYPES = { inputs: "@group-input", outputs: "@group-output" } as const;

/** Where a group's node for its inputs or outputs goes, beside its contents. */
export function edgePosition(side: GroupSide, { x, y, width }: Rectangle): { x: number; y: number } {
  return { x: side === "inputs" ? x - 2 * GAP - NODE_WIDTH : x + width + 2 * GAP, y };
}

/** `spec` with a key and a label that none of `others` has. */
export function distinctSpec(spec: SocketSpec, others: readonly SocketSpec[]): SocketSpec {
  if (others.length >= DOCUMENT_LIMITS.sockets)
    refuse(`A group has at most ${DOCUMENT_LIMITS.sockets} inputs, and as many outputs.`);
  const key = uniqueKey(keyFrom(spec.key), (name) => others.some((other) => other.key === name));
  return {
    ...spec,
    key,
    label: uniqueLabel(
      spec.label,
      others.map(({ label }) => label),
    ),
  };
}

/** The group input that can feed this input. */
export function inputSpecFor(input: Socket): SocketSpec {
  const host = (isHost(input) && isValueType(input.type)) || undefined;
  return withoutUndefined({
    ...fieldOf(input),
    implicit: input.implicit,
    host,
    whole: input.whole || undefined,
  });
}

export function outputSpecFor(output: Socket): SocketSpec {
  const { key, label, type, help } = output;
  return withoutUndefined({ key, label, type, help, host: output.host || undefined });
}

function edgeNode(draft: Draft, side: GroupSide): string {
  const { scope } = draft;
  const type = EDGE_TYPES[side];
  const roots = childrenOf(scope, undefined);
  const bounds = boundsOf(
    roots.length > 0 ? roots.map((id) => boxOf(scope, id)) : [{ x: 0, y: 0, width: 0, height: 0 }],
  );
  return (
    roots.find((id) => draft.node(id).type === type) ?? draft.add({ type, ...edgePosition(side, bounds) })
  );
}

function addSocket(draft: Draft, side: GroupSide, wanted: SocketSpec): { node: string; socket: string } {
  const spec = distinctSpec(wanted, draft.group[side]);
  const fault = specFault(spec);
  if (fault) refuse(fault);
  draft.updateGroup({ [side]: [...draft.group[side], spec] });
  const node = edgeNode(draft, side);
  draft.grown.add(node);
  return { node, socket: spec.key };
}

export function expose(draft: Draft, { side, ...ref }: SocketEnd): void {
  if (side === "output") {
    join(draft, { from: ref, to: addSocket(draft, "outputs", outputSpecFor(draft.output(ref))) });
    return;
  }
  const input = draft.input(ref);
  const spec = inputSpecFor(input);
  const isSet = draft.node(ref.node).values?.[ref.socket] !== undefined;
  // Every use of the group starts from the value that the socket had.
  const kept = isSet
    ? withoutUndefined({ ...spec, default: constantAt(draft, ref).value, implicit: undefined })
    : spec;
  join(draft, { from: addSocket(draft, "inputs", kept), to: ref });
}

/** Makes a socket inside the group one of the group's own. */
export function exposeSocket(target: Target, end: SocketEnd): EditResult {
  return edit(target, (draft) => expose(draft, end));
}

export function addGroupSocket(target: Target, side: GroupSide, spec: Partial<SocketSpec> = {}): EditResult {
  return edit(target, (draft) => {
    const label = spec.label ?? "Value";
    addSocket(draft, side, patchedSpec({ key: spec.key ?? label, label, type: "number" }, spec));
    settle(draft, "strict");
  });
}

function editSockets(
  target: Target,
  side: GroupSide,
  key: string,
  change: (specs: SocketSpec[], spec: SocketSpec) => SocketSpec[],
): EditResult {
  return edit(target, (draft) => {
    const specs = draft.group[side];
    const spec = specs.find((other) => other.key === key) ?? refuse("That socket is no longer there.");
    draft.updateGroup({ [side]: change(specs, spec) });
    settle(draft, "cut");
  });
}

export function updateGroupSocket(
  target: Target,
  side: GroupSide,
  key: string,
  patch: Partial<SocketSpec>,
): EditResult {
  return editSockets(target, side, key, (specs, spec) => {
    const changed = patchedSpec(spec, patch);
    const fault = specFault(changed);
    return fault ? refuse(fault) : specs.with(specs.indexOf(spec), changed);
  });
}

export function moveGroupSocket(target: Target, side: GroupSide, key: string, index: number): EditResult {
  return editSockets(target, side, key, (specs, spec) =>
    specs.filter((other) => other !== spec).toSpliced(Math.max(0, index), 0, spec),
  );
}

export function removeGroupSocket(target: Target, side: GroupSide, key: string): EditResult {
  return editSockets(target, side, key, (specs, spec) => specs.filter((other) => other !== spec));
}

export function updateGroup(
  target: Target,
  patch: Partial<Pick<Group, "label" | "help" | "category" | "search">>,
): EditResult {
  return edit(target, (draft) => {
    const label = (patch.label ?? draft.group.label).trim() || refuse("A group needs a name.");
    const { help, category } = { ...draft.group, ...patch };
    draft.updateGroup({ ...patch, label, help: help || undefined, category: category || undefined });
  });
}

/** Forgets one of the document's groups. Where it hid a library node, its uses go back to that. */
export function removeGroup({ library, document }: Target, type: string): EditResult {
  return edit({ library, document }, (draft) => {
    const others = withEntry(document.groups, type, undefined);
    const isUsed = [document, ...Object.values(others ?? {})].some(({ nodes }) =>
      typesIn(nodes).includes(type),
    );
    if (isUsed && !library.definitions.has(type))
      refuse("This group is still in use. Delete or ungroup its nodes first.");
    draft.updateDocument({ groups: others });
    draft.isStructural = true;
  });
}
