import { PICTURE_KEY } from "../../library/scribble-node";
import type { NodeDefinition, Socket } from "../../library/types";
import { cycleFault, dependenciesOf, edgeOf } from "../checks/dependencies";
import { needsAllItems } from "../checks/group-traits";
import type { Fault } from "../checks/problem";
import { definitionOf, nodeOf, poemOf, roleAt, type Wire, wiresFrom } from "../checks/structure";
import { reachable, remember } from "../checks/traversal";
import { isHost, wireFaults } from "../checks/wire-rules";
import type { SocketRef } from "../schema";
import { inputOf, outputOf, type Scope, shapeOf } from "../shape";
import { isValueType } from "../socket-types";
import type { SocketEnd } from "./edit";
import { isAutomatic, workingChildren } from "./frames";
import { untypedCarried } from "./settle";

export function wireBetween({ node, socket, side }: SocketEnd, other: SocketRef): Wire {
  const ends = [
    { node, socket },
    { node: other.node, socket: other.socket },
  ] as const;
  return side === "output" ? { from: ends[0], to: ends[1] } : { from: ends[1], to: ends[0] };
}

/** The wire that the user means: colours go through a distortion's picture sockets, and not its points. */
export function intendedWire(scope: Scope, { from, to }: Wire): Wire {
  const isDistorted =
    definitionOf(scope, from.node)?.distorts?.output === from.socket &&
    scope.nodes[from.node]?.wires?.[PICTURE_KEY];
  const source =
    isDistorted && inputOf(scope, to)?.type === "color" ? { ...from, socket: PICTURE_KEY } : from;
  const isToDistort =
    definitionOf(scope, to.node)?.distorts?.input === to.socket && outputOf(scope, source)?.type === "color";
  return { from: source, to: isToDistort ? { ...to, socket: PICTURE_KEY } : to };
}

/** The automatic poem that holds nothing but this node, or the stanza around it. */
export function lonePoemOf(scope: Scope, id: string): string | undefined {
  const poem = poemOf(scope, id);
  const isLone =
    poem !== undefined &&
    poem !== id &&
    isAutomatic(scope.nodes[poem]) &&
    workingChildren(scope, poem).length === 1;
  return isLone ? poem : undefined;
}

/** Whether `connect` gets round the fault: by a split, by changing a type, or by pulling a lone verse in. */
function isCurable(scope: Scope, { from, to }: Wire, { code }: Fault): boolean {
  const input = inputOf(scope, to);
  if (code === "needs-split" || code === "output-not-whole") return true;
  if (code === "leaves-stanza" && input) {
    const poem = lonePoemOf(scope, to.node);
    const isApart =
      poem !== undefined && poem !== poemOf(scope, from.node) && nodeOf(scope, to.node).parent === poem;
    return isApart && !needsAllItems(scope, to.node, input) && wiresFrom(scope, to.node).length === 0;
  }
  if (code !== "type-mismatch" || !input?.generic || !isValueType(outputOf(scope, from)?.type ?? ""))
    return false;
  if (nodeOf(scope, to.node).type === "@feedback") return to.socket !== "next";
  return (
    !(input.inner && definitionOf(scope, to.node)?.carries === "loop") ||
    untypedCarried(scope, to) !== undefined
  );
}

export function lastingFault(scope: Scope, wire: Wire): Fault | undefined {
  return wireFaults(scope, wire).find((fault) => !isCurable(scope, wire, fault));
}

/**
 * For a wire dragged from `end`: why it cannot go to another socket, if it cannot. It looks at that
 * wire alone, so `connect` may still refuse one that changes a type which a later node cannot take.
 */
export function connectionCheck(scope: Scope, end: SocketEnd): (other: SocketRef) => string | undefined {
  const closures = new Map<string, Set<string>>();
  return (other) => {
    if (!scope.nodes[end.node] || !scope.nodes[other.node]) return "That node is no longer there.";
    const wire = intendedWire(scope, wireBetween(end, other));
    const fault = lastingFault(scope, wire);
    const edge = fault ? undefined : edgeOf(scope, wire, "verses");
    if (!edge) return fault?.message;
    const { upstream, downstream } = dependenciesOf(scope, "verses");
    const [near, far, next] =
      end.side === "output" ? [edge.before, edge.after, upstream] : [edge.after, edge.before, downstream];
    const closure = closures.getOrInsertComputed(near, () => reachable([near], next));
    return closure.has(far) ? cycleFault(scope, wire).message : undefined;
  };
}

function socketsFacing(scope: Scope, { side }: SocketEnd, id: string): readonly Socket[] {
  const { inputs, outputs } = shapeOf(scope, id);
  return (side === "output" ? inputs : outputs).filter(({ inner }) => !inner);
}

/** The socket of a node that suits a dragged wire best: a free one, of the same type, that is no mere setting. */
export function bestSocket(scope: Scope, end: SocketEnd, id: string): string | undefined {
  const dragged = (end.side === "output" ? outputOf : inputOf)(scope, end);
  if (!dragged || !scope.nodes[id]) return undefined;
  const check = connectionCheck(scope, end);
  const isScalar = ({ type }: Socket): boolean => type === "number" || type === "integer";
  const cost = (socket: Socket): number => {
    const isTaken = end.side === "output" && nodeOf(scope, id).wires?.[socket.key];
    const isSetting = end.side === "output" && (socket.seed || isHost(socket));
    const distance =
      socket.type === dragged.type || socket.generic || dragged.generic
        ? 0
        : isScalar(socket) && isScalar(dragged)
          ? 1
          : 2;
    return (isTaken ? 8 : 0) + (isSetting ? 3 : 0) + distance;
  };
  return socketsFacing(scope, end, id)
    .filter(({ key }) => check({ node: id, socket: key }) === undefined)
    .sort((a, b) => cost(a) - cost(b))[0]?.key;
}

/** The scope with one node of every type beside it, under ids that no node can have. */
const withSamples = remember((scope: Scope): Scope => {
  const samples = [...scope.library.definitions.keys()].map((type) => [`/${type}`, { type, x: 0, y: 0 }]);
  return { ...scope, nodes: { ...scope.nodes, ...Object.fromEntries(samples) } };
});

const SOCKET_FAULTS = ["type-mismatch", "fixed-input", "menu-input", "needs-host"];

/** Whether a new node of this kind would have a socket for a dragged wire. */
export function acceptsWire(original: Scope, end: SocketEnd, { type }: NodeDefinition): boolean {
  const scope = withSamples(original);
  const node = `/${type}`;
  if (!scope.nodes[node] || !scope.nodes[end.node]) return false;
  const mayEnterStanzas = end.side === "input" || roleAt(scope, node) === "verse";
  return socketsFacing(scope, end, node).some(({ key }) => {
    const wire = wireBetween(end, { node, socket: key });
    return wireFaults(scope, wire).every(
      (fault) =>
        isCurable(scope, wire, fault) ||
        !(SOCKET_FAULTS.includes(fault.code) || (fault.code === "leaves-stanza" && !mayEnterStanzas)),
    );
  });
}

/** Whether dropping a node on the wire into `to` would put it between the wire's ends. */
export function canSplice(scope: Scope, id: string, to: SocketRef): boolean {
  const from = scope.nodes[to.node]?.wires?.[to.socket];
  if (!from || id === from.node || id === to.node) return false;
  return (
    bestSocket(scope, { ...from, side: "output" }, id) !== undefined &&
    bestSocket(scope, { ...to, side: "input" }, id) !== undefined
  );
}
