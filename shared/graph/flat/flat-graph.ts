import type { Library, NodeDefinition, Socket } from "../../library/types";
import type { Expression } from "../../plan/expression";
import { fail } from "../../protocol/diagnostic-error";
import { DOCUMENT_LIMITS, formatCount } from "../file/limits";
import type { GraphNode, SocketType } from "../schema";
import type { NodeShape } from "../shape";

/** Items along each dimension: none for a single item, one for a list, two for a picture. */
export type Extent = readonly Expression[];

/** An output socket. */
export interface Port {
  node: FlatNode;
  socket: Socket;
}

/** Where a node stands. */
export interface Place {
  parent?: FlatNode;
  slot?: string;
}

/** A node once groups are opened. The passes in this folder rewrite these in place. */
export interface FlatNode extends NodeShape, Place {
  id: string;
  /** The document node that it comes from or was added for, as in `Diagnostic.node`. */
  origin: string;
  /** Names its values. Copies of one node share it. */
  valueId: string;
  definition: NodeDefinition;
  source: GraphNode;
  /** Its `order`, after those of the groups around it. */
  order: readonly number[];
  wires: Map<string, Port>;
  /** Inputs that the lowering itself fills. */
  given?: Readonly<Record<string, Expression>>;
  /** Where it reads the pictures wired into it, in place of its own pixel. */
  at?: Port;
  /** A distortion that is looking a picture up. */
  backward?: boolean;
  /** The domain of a poem that the lowering added. */
  extent?: Extent;
  /** Or the output whose size that poem takes. */
  follows?: Port;
  /** The format in which a result is wanted. */
  format?: string;
}

export interface NewNode extends Place, Pick<FlatNode, "given" | "extent" | "follows" | "format" | "at"> {
  /** The node that it is added for. */
  owner: FlatNode;
  label?: string;
  /** The type of its generic sockets. */
  as?: SocketType;
  wires?: Record<string, Port>;
}

/** Groups, and distortions that copy what they look up, can multiply a small document. */
export function checkNodeCount(count: number): void {
  if (count <= DOCUMENT_LIMITS.expandedNodes) return;
  fail(
    "too-many-nodes",
    `With its groups and distortions written out, the graph has over ${formatCount(DOCUMENT_LIMITS.expandedNodes)} nodes.`,
  );
}

export class FlatGraph {
  readonly nodes: FlatNode[] = [];

  constructor(readonly library: Library) {}

  insert(node: FlatNode): FlatNode {
    checkNodeCount(this.nodes.push(node));
    return node;
  }

  /** Adds a copy of a node, which shares its values. */
  copy(node: FlatNode, changes?: Partial<FlatNode>): FlatNode {
    return this.insert({
      ...node,
      id: `${node.origin}+${this.nodes.length}`,
      wires: new Map(node.wires),
      ...changes,
    });
  }

  /** Adds a node of the core library. */
  add(type: string, { owner, label, as, wires = {}, ...rest }: NewNode): FlatNode {
    const definition =
      this.library.definitions.get(type) ??
      fail("missing-definition", `${owner.label} needs the verse "${type}", which the library lacks.`, {
        node: owner.origin,
      });
    const resolve = (socket: Socket): Socket =>
      socket.type === "any" ? { ...socket, type: as ?? "number", generic: true } : socket;
    const id = `${owner.origin}+${this.nodes.length}`;
    return this.insert({
      id,
      origin: owner.origin,
      valueId: id,
      definition,
      source: { type, x: 0, y: 0 },
      label: label ?? definition.label,
      inputs: definition.inputs.map(resolve),
      outputs: definition.outputs.map(resolve),
      slots: [],
      order: [],
      wires: new Map(Object.entries(wires)),
      ...rest,
    });
  }
}

/** A node's output by key; without one, its first that is not lent. */
export function portOf(node: FlatNode, key?: string): Port {
  const socket = node.outputs.find((each) => (key === undefined ? !each.inner : each.key === key));
  if (!socket) throw new Error(`${node.definition.type} has no output "${key}".`);
  return { node, socket };
}

export function inputNamed(node: FlatNode, key: string): Socket {
  const socket = node.inputs.find((each) => each.key === key);
  if (!socket) throw new Error(`${node.definition.type} has no input "${key}".`);
  return socket;
}

export const portKey = ({ node, socket }: Port): string => `${node.id}/${socket.key}`;

/** The frames around a node, innermost first. */
export function framesAround({ parent }: Place): FlatNode[] {
  const frames: FlatNode[] = [];
  for (let frame = parent; frame; frame = frame.parent) frames.push(frame);
  return frames;
}

/** The poem that a node is, or is in. */
export function poemOf(node: FlatNode): FlatNode | undefined {
  return [node, ...framesAround(node)].find(({ definition }) => definition.kind === "poem");
}

/** Where an output's value is first to be had: inside the frame that lends it, else beside its node. */
export function placeOf({ node, socket }: Port): Place {
  return socket.inner ? { parent: node, slot: node.slots[0]?.id } : { parent: node.parent, slot: node.slot };
}

/** The Passes frame in which an output is made anew, if any. */
export function passesAround(port: Port): FlatNode | undefined {
  return framesAround(placeOf(port)).find(({ definition }) => definition.kind === "passes");
}

/** Where an input is read: inside the frame that takes it back, else beside its node. */
export function placeOfInput(node: FlatNode, socket: Socket): Place {
  return socket.inner ? { parent: node, slot: socket.slot } : { parent: node.parent, slot: node.slot };
}

/** What the nearest frame lends under a key. */
export function lentAt(place: Place, key: string): Port | undefined {
  const frame = framesAround(place).find(({ outputs }) =>
    outputs.some((socket) => socket.inner && socket.key === key),
  );
  return frame && portOf(frame, key);
}

/**
 * Visits the roots and all that they need, each once. `visit` may rewire a node: what it needs is
 * read afterwards. Returns the nodes visited.
 */
export function walk(
  roots: readonly FlatNode[],
  alsoNeeds: (node: FlatNode) => FlatNode | undefined,
  visit?: (node: FlatNode) => void,
): Set<FlatNode> {
  const seen = new Set(roots);
  for (const node of seen) {
    visit?.(node);
    const sources = [...node.wires.values()].map((port) => port.node);
    for (const next of [...sources, node.parent, node.at?.node, alsoNeeds(node)]) if (next) seen.add(next);
  }
  return seen;
}
