import { carriedKeyOf, carriedSockets, nextKey } from "../shape";
import type { Extents } from "./extents";
import type { FlatNode, Port } from "./flat-graph";

const carriedBy = ({ definition, source }: FlatNode, socket: string): string | undefined =>
  definition.kind === "passes" ? carriedKeyOf(source, socket) : undefined;

/** Takes from each Passes frame the values that no root depends on. Returns the nodes that are still needed. */
export function dropUnreadCarries(roots: readonly FlatNode[], extents: Extents): Set<FlatNode> {
  const needed = new Set(roots);
  const keysRead = new Map<FlatNode, Set<string>>();
  const read = (port: Port | undefined): void => {
    if (!port) return;
    const { node, socket } = port;
    needed.add(node);
    const key = carriedBy(node, socket.key);
    if (key === undefined || keysRead.get(node)?.has(key)) return;
    keysRead.getOrInsert(node, new Set()).add(key);
    read(node.wires.get(key));
    read(node.wires.get(nextKey(key)));
  };
  for (const node of needed) {
    for (const [key, port] of node.wires) if (carriedBy(node, key) === undefined) read(port);
    read(node.at);
    read(extents.domainSource(node));
    if (node.parent) needed.add(node.parent);
  }
  for (const node of needed) {
    if (node.definition.kind !== "passes") continue;
    const sockets = carriedSockets(node.source).filter(({ key }) => keysRead.get(node)?.has(key));
    node.source = { ...node.source, sockets };
  }
  return needed;
}
