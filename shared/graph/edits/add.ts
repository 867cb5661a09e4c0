import type { NodeDefinition } from "../../library/types";
import { isGroupEdge } from "../checks/structure";
import type { SocketRef, Value } from "../schema";
import type { Scope } from "../shape";
import { joinToNode, spliceInto } from "./connect";
import { type Draft, refuse } from "./draft";
import {
  type EditResult,
  edit,
  type Place,
  type Point,
  type SocketEnd,
  type Target,
  typesWithin,
} from "./edit";
import { nextOrder } from "./effects";
import { completePlace, freeSpot, type NewNode, rehome, storedAt } from "./frames";
import { boxOf, placeAt } from "./layout";
import { needsOwnName, ownName } from "./names";
import { GAP, NODE_WIDTH } from "./node-size";
import { settle } from "./settle";
import { checkedValue } from "./values";

export interface Destination {
  /** The corner of what is added. Without it, a free spot. */
  at?: Point;
  /** Without it, the frame under `at`. */
  place?: Place;
}

export interface AddOptions extends Destination {
  values?: Record<string, Value>;
  label?: string;
  /** The loose end of a wire, which goes to the new node's best socket. */
  connect?: SocketEnd;
  /** The input whose wire the new node goes into. */
  splice?: SocketRef;
}

export function resolveDestination(draft: Draft, { at, place }: Destination): Required<Destination> {
  const where = completePlace(draft, place ?? (at ? placeAt(draft.scope, at) : {}));
  return { place: where, at: at ?? freeSpot(draft.scope, where) };
}

export function refuseSelfContainment(draft: Draft, types: Iterable<string>): void {
  const { group } = draft.target;
  if (group !== undefined && typesWithin(draft.scope.library, types).includes(group)) {
    refuse(`${draft.group.label} cannot contain itself.`);
  }
}

/** The smallest seeds that no node on the canvas has, so that two random nodes never match by accident. */
function freshSeeds(scope: Scope, { inputs }: NodeDefinition): Record<string, Value> {
  const seeds = inputs.filter(({ seed }) => seed);
  if (seeds.length === 0) return {};
  const used = new Set(
    Object.values(scope.nodes).flatMap(({ type, values }) =>
      (scope.library.definitions.get(type)?.inputs ?? [])
        .filter(({ seed }) => seed)
        .map(({ key, default: initial }) => values?.[key] ?? initial),
    ),
  );
  let next = 0;
  return Object.fromEntries(
    seeds.map(({ key }) => {
      do next++;
      while (used.has(next));
      return [key, next];
    }),
  );
}

/** A node as the palette gives it: with its own seeds, its turn among the effects, and its own name if it needs one. */
export function newNode(draft: Draft, type: string, label?: string): NewNode {
  const { scope } = draft;
  const definition = scope.library.definitions.get(type) ?? refuse(`There is no node called "${type}".`);
  if (isGroupEdge(type)) refuse(`${definition.label} comes with a group, and cannot be added.`);
  refuseSelfContainment(draft, [type]);
  return {
    type,
    label: needsOwnName(type) ? ownName(scope, type, label ?? definition.label) : label,
    values: freshSeeds(scope, definition),
    order: definition.effect ? nextOrder(scope.nodes) : undefined,
  };
}

function besideWire(draft: Draft, { connect, splice }: AddOptions): Point | undefined {
  const end = connect ?? (splice && { ...splice, side: "input" });
  if (!end || !draft.node(end.node)) return undefined;
  const { x, y, width } = boxOf(draft.scope, end.node);
  return { x: end.side === "output" ? x + width + GAP : x - GAP - NODE_WIDTH, y };
}

export function addNode(target: Target, type: string, options: AddOptions = {}): EditResult {
  return edit(target, (draft) => {
    const beside = options.at ? undefined : besideWire(draft, options);
    const { at, place } = resolveDestination(
      draft,
      beside ? { at: beside, place: options.place ?? {} } : options,
    );
    const id = draft.add({ ...newNode(draft, type, options.label), ...storedAt(draft.scope, at, place) });
    draft.created.push(id);
    for (const [socket, value] of Object.entries(options.values ?? {})) {
      draft.set("values", { node: id, socket }, checkedValue(draft, { node: id, socket }, value));
    }
    rehome(draft, [id]);
    settle(draft, "strict");
    if (options.connect) joinToNode(draft, options.connect, id);
    if (options.splice) spliceInto(draft, id, options.splice);
  });
}
