import type { Library, NodeDefinition } from "../../library/types";
import { DOCUMENT_LIMITS } from "../file/limits";
import { importedLabel, isStatement } from "../imported/nodes";
import type { GraphNode, Group, Nodes, SocketRef, SocketSpec } from "../schema";
import type { Scope } from "../shape";
import { isValueType } from "../socket-types";
import { remember } from "./traversal";

/** A frame and one of its slots. With neither, the bare canvas. */
export interface Place {
  parent?: string;
  slot?: string;
}

export interface Wire {
  from: SocketRef;
  to: SocketRef;
}

/** Where a node may lie. `verse` includes stanzas, and groups with loose verses. A `statement` is imported. */
export type Role = "verse" | "statement" | "poem" | "passes" | "host" | "anywhere";

/** Stands for the poem that a group's loose verses will join. No node can have this id. */
export const LOOSE = "/loose";

export const isGroupEdge = (type: string): boolean => type === "@group-input" || type === "@group-output";

/** One value for each item of its poem, as opposed to a whole buffer or a value known before the run. */
export function isPerItem(socket: SocketSpec): boolean {
  return !socket.whole && !socket.host && (socket.type === "any" || isValueType(socket.type));
}

export function nodeOf({ nodes }: { nodes: Nodes }, id: string): GraphNode {
  const node = nodes[id];
  if (!node) throw new Error(`There is no node "${id}".`);
  return node;
}

export function definitionOf(scope: Scope, id: string | undefined): NodeDefinition | undefined {
  const node = id === undefined ? undefined : scope.nodes[id];
  return node && scope.library.definitions.get(node.type);
}

export function labelOf(scope: Scope, id: string): string {
  const node = nodeOf(scope, id);
  return node.label || (importedLabel(node) ?? definitionOf(scope, id)?.label ?? node.type);
}

function passesItemsThrough({ nodes, inputs, outputs }: Group): boolean {
  const isItem = (specs: SocketSpec[], key: string): boolean =>
    specs.some((spec) => spec.key === key && isPerItem(spec));
  return Object.values(nodes).some(
    ({ type, wires = {} }) =>
      type === "@group-output" &&
      Object.entries(wires).some(
        ([key, from]) =>
          nodes[from.node]?.type === "@group-input" && isItem(inputs, from.socket) && isItem(outputs, key),
      ),
  );
}

const groupRoles = remember((_: Library) => new WeakMap<Group, Role>());

export function roleOfGroup(library: Library, group: Group, depth = 0): Role {
  const known = groupRoles(library).get(group);
  if (known || depth > DOCUMENT_LIMITS.nesting) return known ?? "anywhere";
  // Stored first, so that a group that contains itself ends here.
  groupRoles(library).set(group, "anywhere");
  const roles = Object.values(group.nodes)
    .filter(({ parent, type }) => parent === undefined && !isGroupEdge(type))
    .map(({ type }) => roleOf(library, type, depth + 1));
  const isLoose = roles.includes("verse") || passesItemsThrough(group);
  const role = isLoose ? "verse" : roles.every((inner) => inner === "anywhere") ? "anywhere" : "host";
  groupRoles(library).set(group, role);
  return role;
}

export function roleOf(library: Library, type: string, depth = 0): Role {
  const definition = library.definitions.get(type);
  if (!definition || type === "@note") return "anywhere";
  if (isStatement(type)) return "statement";
  if (definition.kind === "group")
    return definition.group ? roleOfGroup(library, definition.group, depth) : "anywhere";
  return definition.kind === "stanza" ? "verse" : definition.kind;
}

export const roleAt = (scope: Scope, id: string): Role => roleOf(scope.library, nodeOf(scope, id).type);

const childLists = remember(({ nodes }: Scope) => {
  const lists = new Map<string | undefined, string[]>();
  for (const [id, { parent }] of Object.entries(nodes)) lists.getOrInsert(parent, []).push(id);
  return lists;
});

/** What lies directly in a frame, or on the bare canvas. */
export function childrenOf(scope: Scope, id: string | undefined): readonly string[] {
  return childLists(scope).get(id) ?? [];
}

/** The frames around a node, innermost first. A frame that holds itself gives a list past the nesting limit. */
export function ancestorsOf({ nodes }: { nodes: Nodes }, id: string): string[] {
  const ancestors: string[] = [];
  let parent = nodes[id]?.parent;
  while (parent !== undefined && nodes[parent] && ancestors.length <= DOCUMENT_LIMITS.nesting) {
    ancestors.push(parent);
    parent = nodes[parent]?.parent;
  }
  return ancestors;
}

export function placeOf(scope: { nodes: Nodes }, id: string): Place {
  const { parent, slot } = nodeOf(scope, id);
  return { parent, slot };
}

export const samePlace = (a: Place, b: Place): boolean => a.parent === b.parent && a.slot === b.slot;

/** The poem that a node is, or lies in. */
export function poemOf(scope: Scope, id: string): string | undefined {
  return [id, ...ancestorsOf(scope, id)].find((frame) => scope.nodes[frame]?.type === "@poem");
}

/** The poem whose kernel a node is part of: `LOOSE` for a group's loose verses. */
export function kernelOf(scope: Scope, id: string): string | undefined {
  const isLoose = (): boolean => roleAt(scope, ancestorsOf(scope, id).at(-1) ?? id) === "verse";
  return poemOf(scope, id) ?? (scope.group && isLoose() ? LOOSE : undefined);
}

export const wiresOf = remember(({ nodes }: Scope): readonly Wire[] =>
  Object.entries(nodes).flatMap(([node, { wires }]) =>
    wires ? Object.entries(wires).map(([socket, from]) => ({ from, to: { node, socket } })) : [],
  ),
);

const wireLists = remember((scope: Scope) => {
  const lists = new Map<string, Wire[]>();
  for (const wire of wiresOf(scope)) lists.getOrInsert(wire.from.node, []).push(wire);
  return lists;
});

/** The wires that leave a node, or one of its outputs. */
export function wiresFrom(scope: Scope, id: string, socket?: string): readonly Wire[] {
  const wires = wireLists(scope).get(id) ?? [];
  return socket === undefined ? wires : wires.filter(({ from }) => from.socket === socket);
}

const groupScopes = remember((library: Library) =>
  remember((group: Group): Scope => ({ library, nodes: group.nodes, group })),
);

export const scopeOfGroup = (library: Library, group: Group): Scope => groupScopes(library)(group);

const documentScopes = remember((library: Library) =>
  remember((nodes: Nodes): Scope => ({ library, nodes })),
);

/** The same object for the same nodes, so that what is worked out for a scope is shared. */
export const scopeOfNodes = (library: Library, nodes: Nodes): Scope => documentScopes(library)(nodes);
