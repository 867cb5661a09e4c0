import { parseFormula } from "../library/formula";
import { DOMAIN_INPUTS, DOMAINS, type DomainKind } from "../library/host-nodes";
import type { Library, NodeDefinition, Socket } from "../library/types";
import { postOrder, remember } from "./checks/traversal";
import { importedLabel, isCall, kernelIn } from "./imported/nodes";
import { callSockets, kernelSockets } from "./imported/sockets";
import type { GraphNode, Group, Nodes, SocketRef, SocketSpec, SocketType } from "./schema";
import { isValueType, socketValue } from "./socket-types";

/** One canvas: the document's nodes, or a group's. */
export interface Scope {
  /** With the document's own definitions: see `libraryFor`. */
  library: Library;
  nodes: Nodes;
  group?: Group;
}

/** The sockets that one node has, given its menus, its formula, its slots and what is wired in. */
export interface NodeShape {
  /** Absent for a type that the library lacks. Its sockets are then those in use. */
  definition: NodeDefinition | undefined;
  label: string;
  inputs: readonly Socket[];
  outputs: readonly Socket[];
  /** Empty unless it is a frame with several. */
  slots: readonly { id: string; label: string }[];
}

export const DEFAULT_CONTROL_SOCKET: SocketSpec = {
  key: "value",
  label: "Value",
  type: "number",
  min: 0,
  max: 1,
};

/** The keys of a carried value's inner sockets. Its outer ones have its own key. */
export const currentKey = (key: string): string => `${key}.current`;
export const nextKey = (key: string): string => `${key}.next`;
export const slotKey = (slot: string, key: string): string => `${slot}.${key}`;

export function isFrame(definition: NodeDefinition | undefined): boolean {
  return definition?.kind === "poem" || definition?.kind === "stanza" || definition?.kind === "passes";
}

export function domainKind(poem: GraphNode): DomainKind {
  return DOMAINS[Number(poem.values?.domain ?? 0)] ?? "canvas";
}

/** What a loop or a choice carries until the user says otherwise. */
export function carriedSockets(node: GraphNode): readonly SocketSpec[] {
  return node.sockets ?? [{ key: "value", label: "Value", type: "any" }];
}

/** The carried value that a socket starts, lends, takes back or ends, if any. */
export function carriedKeyOf(node: GraphNode, socket: string): string | undefined {
  return carriedSockets(node).find(({ key }) => [key, currentKey(key), nextKey(key)].includes(socket))?.key;
}

function slotsOf(node: GraphNode, { slots }: NodeDefinition): NodeShape["slots"] {
  if (!slots) return [];
  if ("names" in slots) return slots.names.map((label) => ({ id: label.toLowerCase(), label }));
  return (node.slots ?? ["a", "b"]).map((id, index) => ({ id, label: `${slots.repeatable} ${index + 1}` }));
}

type Sockets = Pick<NodeShape, "inputs" | "outputs">;

function withCarried(node: GraphNode, definition: NodeDefinition): Sockets {
  const inputs = [...definition.inputs];
  const outputs = [...definition.outputs];
  for (const spec of carriedSockets(node)) {
    const base: Socket = definition.kind === "passes" ? { ...spec, whole: true, wireOnly: true } : spec;
    if (definition.carries === "loop") {
      inputs.push({ ...base, help: "Its value before the first step." });
      outputs.push({ ...base, key: currentKey(spec.key), inner: true, help: "Its value in this step." });
    }
    const next =
      definition.carries === "loop"
        ? { wireOnly: true, help: "Its value for the next step." }
        : { perSlot: true };
    inputs.push({ help: "Its value in this case.", ...base, ...next, key: nextKey(spec.key), inner: true });
    outputs.push({ ...base, help: "Its value at the end." });
  }
  return { inputs, outputs };
}

function withFormulaNames(node: GraphNode, definition: NodeDefinition): Sockets {
  const [text] = definition.inputs as [Socket];
  const parsed = parseFormula(String(socketValue(text, node.values?.formula)));
  // While the formula has a mistake, the sockets in use stay, so that no wire is lost to a typo.
  const names =
    "names" in parsed ? parsed.names : Object.keys(node.wires ?? {}).filter((key) => key !== text.key);
  const host = definition.kind === "host";
  const sockets = names.map((key): Socket => {
    const implicit = !host && (key === "x" || key === "y") ? { implicit: `position.${key}` } : {};
    return { key, label: key, type: "number", default: 1, min: -10, max: 10, host, ...implicit };
  });
  return { inputs: [text, ...sockets], outputs: definition.outputs };
}

function declaredSockets(scope: Scope, node: GraphNode, definition: NodeDefinition): Sockets {
  if (definition.carries) return withCarried(node, definition);
  if (isCall(node.type)) return { inputs: callSockets(node), outputs: [] };
  const kernel = kernelIn(node);
  if (kernel) return kernelSockets(node, kernel);
  switch (node.type) {
    case "@poem": {
      const shown = ["domain", ...DOMAIN_INPUTS[domainKind(node)]];
      return {
        inputs: definition.inputs.filter(({ key }) => shown.includes(key)),
        outputs: definition.outputs,
      };
    }
    case "@control": {
      const sockets = [{ ...(node.sockets?.[0] ?? DEFAULT_CONTROL_SOCKET), key: "value", host: true }];
      return { inputs: sockets, outputs: sockets };
    }
    case "@formula":
    case "@calculate":
      return withFormulaNames(node, definition);
    case "@group-input":
      return { inputs: [], outputs: scope.group?.inputs ?? [] };
    case "@group-output":
      return { inputs: scope.group?.outputs.map((spec) => ({ ...spec, wireOnly: true })) ?? [], outputs: [] };
    default:
      return definition;
  }
}

const outputsInUse = remember(({ nodes }: Scope): Map<string, string[]> => {
  const keys = new Map<string, string[]>();
  for (const { wires = {} } of Object.values(nodes)) {
    for (const { node, socket } of Object.values(wires)) keys.getOrInsert(node, []).push(socket);
  }
  return keys;
});

function socketsInUse(scope: Scope, id: string, node: GraphNode): Sockets {
  const loose = (key: string): Socket => ({ key, label: key, type: "any", wireOnly: true });
  return {
    inputs: Object.keys({ ...node.values, ...node.wires }).map(loose),
    outputs: [...new Set(outputsInUse(scope).get(id))].map(loose),
  };
}

/** From narrowest to widest: generic sockets take the widest type wired to any of them. */
const WIDENING: readonly SocketType[] = ["toggle", "integer", "number", "point", "vector", "color"];

/** Generic sockets follow each other within a family: each carried value is one, and the rest another. */
function familyOf(node: GraphNode, definition: NodeDefinition, socket: Socket): string {
  if (!definition.carries) return "";
  const key = socket.slot ? socket.key.slice(socket.slot.length + 1) : socket.key;
  return carriedKeyOf(node, key) ?? "";
}

/** Whether a node, or a verse in a group, turns whole numbers into numbers. */
function worksInFloats(library: Library, definition: NodeDefinition): boolean {
  const inner = Object.values(definition.group?.nodes ?? {}).map(({ type }) => library.definitions.get(type));
  return [definition, ...inner].some((each) =>
    ["componentwise", "floats"].some((tag) => each?.code?.tags[tag] !== undefined),
  );
}

/** The wires that decide a node's generic types. What a loop hands back depends on what it lends, so it does not. */
function decidingWires(node: GraphNode, { definition, inputs }: NodeShape): [Socket, SocketRef][] {
  const isLoopBack = ({ inner, key }: Socket): boolean =>
    (inner && definition?.carries === "loop") || (node.type === "@feedback" && key === "next");
  return inputs.flatMap((input) => {
    const source = definition && input.type === "any" && !isLoopBack(input) && node.wires?.[input.key];
    return source ? [[input, source]] : [];
  });
}

function resolveGenerics(
  scope: Scope,
  node: GraphNode,
  definition: NodeDefinition,
  sockets: NodeShape,
): Sockets {
  const ranks = new Map<string, number>();
  for (const [input, source] of decidingWires(node, sockets)) {
    const type = outputOf(scope, source)?.type;
    if (!type || !isValueType(type)) continue;
    const family = familyOf(node, definition, input);
    ranks.set(family, Math.max(ranks.get(family) ?? 0, WIDENING.indexOf(type)));
  }
  const narrowest = worksInFloats(scope.library, definition) ? WIDENING.indexOf("number") : 0;
  const resolve = (socket: Socket): Socket => {
    if (socket.type !== "any") return socket;
    const rank = ranks.get(familyOf(node, definition, socket));
    const type = rank === undefined ? "number" : (WIDENING[Math.max(rank, narrowest)] as SocketType);
    return { ...socket, type, generic: true };
  };
  return { inputs: sockets.inputs.map(resolve), outputs: sockets.outputs.map(resolve) };
}

function forEachSlot(sockets: readonly Socket[], slots: NodeShape["slots"]): readonly Socket[] {
  if (slots.length === 0) return sockets;
  return sockets.flatMap((socket) =>
    socket.perSlot ? slots.map(({ id }) => ({ ...socket, key: slotKey(id, socket.key), slot: id })) : socket,
  );
}

function declaredShape(scope: Scope, id: string, node: GraphNode): NodeShape {
  const definition = scope.library.definitions.get(node.type);
  const label = node.label ?? importedLabel(node) ?? definition?.label ?? node.type;
  const slots = definition ? slotsOf(node, definition) : [];
  const { inputs, outputs } = definition
    ? declaredSockets(scope, node, definition)
    : socketsInUse(scope, id, node);
  return { definition, label, slots, inputs: forEachSlot(inputs, slots), outputs };
}

const isGeneric = ({ type }: Socket): boolean => type === "any";

/** Most nodes have just the sockets of their definition. They share one shape, whichever version of the graph they are in. */
const usualShapeOf = remember((definition: NodeDefinition): NodeShape | undefined => {
  const { type, label, inputs, outputs, slots, carries } = definition;
  const varies = type.startsWith("@") || slots || carries || [...inputs, ...outputs].some(isGeneric);
  return varies ? undefined : { definition, label, inputs, outputs, slots: [] };
});

const shapesOf = remember((_scope: Scope) => new Map<string, NodeShape>());

/** Shapes are remembered for each `Scope` object, so make one for each version of the document. */
export function shapeOf(scope: Scope, id: string): NodeShape {
  const shapes = shapesOf(scope);
  const known = shapes.get(id);
  if (known) return known;
  const own = scope.nodes[id];
  if (!own) throw new Error(`There is no node "${id}".`);
  const definition = scope.library.definitions.get(own.type);
  const usual = definition && usualShapeOf(definition);
  if (usual) {
    const shape = own.label === undefined ? usual : { ...usual, label: own.label };
    shapes.set(id, shape);
    return shape;
  }

  // Generic types flow down chains of any length, so sources are resolved first, without recursion.
  const order = postOrder([id], (each) => {
    const node = scope.nodes[each] as GraphNode;
    const shape = declaredShape(scope, each, node);
    shapes.set(each, shape);
    const sources = decidingWires(node, shape).map(([, source]) => source.node);
    return sources.filter((source) => scope.nodes[source] && !shapes.has(source));
  });
  for (const each of order) {
    const shape = shapes.get(each) as NodeShape;
    if (!shape.definition || !(shape.inputs.some(isGeneric) || shape.outputs.some(isGeneric))) continue;
    Object.assign(shape, resolveGenerics(scope, scope.nodes[each] as GraphNode, shape.definition, shape));
  }
  return shapes.get(id) as NodeShape;
}

export function outputOf(scope: Scope, ref: SocketRef): Socket | undefined {
  return scope.nodes[ref.node] && shapeOf(scope, ref.node).outputs.find(({ key }) => key === ref.socket);
}

export function inputOf(scope: Scope, ref: SocketRef): Socket | undefined {
  return scope.nodes[ref.node] && shapeOf(scope, ref.node).inputs.find(({ key }) => key === ref.socket);
}
