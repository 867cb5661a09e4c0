import type { GraphDocument, GraphNode, Group, Nodes, SocketSpec } from "../schema";
import type { JsonPath, JsonSource } from "./json-source";
import { DOCUMENT_LIMITS, formatCount } from "./limits";

export function refusePast(
  source: JsonSource,
  path: JsonPath,
  count: number,
  limit: number,
  unit: string,
): void {
  if (count <= limit) return;
  source.refuse(
    path,
    "past-limit",
    `${formatCount(count)} ${unit} is past the limit of ${formatCount(limit)}.`,
  );
}

function checkKeys(source: JsonSource, path: JsonPath, keys: readonly string[], limit: number): void {
  refusePast(source, path, keys.length, limit, String(path.at(-1)));
  const index = keys.findIndex((key, position) => keys.indexOf(key) < position);
  if (index >= 0) source.refuse([...path, index], "duplicate-key", `"${keys[index]}" appears twice.`);
}

function checkSockets(source: JsonSource, path: JsonPath, sockets: readonly SocketSpec[]): void {
  checkKeys(
    source,
    path,
    sockets.map(({ key }) => key),
    DOCUMENT_LIMITS.sockets,
  );
}

function repairParents(source: JsonSource, path: JsonPath, nodes: Nodes): void {
  const release = (id: string, code: string, why: string): void => {
    source.warn([...path, id, "parent"], code, `"${id}" ${why}, so it now lies on the bare canvas.`);
    delete nodes[id]?.parent;
    delete nodes[id]?.slot;
  };
  for (const [id, { parent }] of Object.entries(nodes)) {
    if (parent !== undefined && !nodes[parent])
      release(id, "missing-parent", `lay in "${parent}", which is missing`);
  }
  for (const id of Object.keys(nodes)) {
    const seen = new Set<string>();
    for (let at: string | undefined = id; at !== undefined; at = nodes[at]?.parent) {
      if (seen.has(at)) release(at, "parent-cycle", "lay inside itself");
      else
        refusePast(
          source,
          [...path, id, "parent"],
          seen.add(at).size - 1,
          DOCUMENT_LIMITS.nesting,
          "frames deep",
        );
    }
  }
}

function repairNode(source: JsonSource, path: JsonPath, nodes: Nodes, node: GraphNode): void {
  checkSockets(source, [...path, "sockets"], node.sockets ?? []);
  checkKeys(source, [...path, "slots"], node.slots ?? [], DOCUMENT_LIMITS.slots);
  for (const field of ["x", "y", "width", "height"] as const) {
    if (Math.abs(node[field] ?? 0) <= DOCUMENT_LIMITS.coordinate) continue;
    source.warn([...path, field], "out-of-reach", `This ${field} was out of reach, and is now 0.`);
    node[field] = 0;
  }
  for (const [key, from] of Object.entries(node.wires ?? {})) {
    if (nodes[from.node]) continue;
    source.warn(
      [...path, "wires", key],
      "dangling-wire",
      `A wire from "${from.node}" was removed: that node is missing.`,
    );
    delete node.wires?.[key];
  }
  for (const keyframes of Object.values(node.keyframes ?? {})) keyframes.sort((a, b) => a.frame - b.frame);
}

/** Mends freshly read nodes in place, so that every wire and parent leads to a node and no frame holds itself. */
export function repairNodes(source: JsonSource, path: JsonPath, nodes: Nodes): void {
  repairParents(source, path, nodes);
  for (const [id, node] of Object.entries(nodes)) repairNode(source, [...path, id], nodes, node);
}

export function repairGroup(source: JsonSource, path: JsonPath, group: Group): void {
  checkSockets(source, [...path, "inputs"], group.inputs);
  checkSockets(source, [...path, "outputs"], group.outputs);
  repairNodes(source, [...path, "nodes"], group.nodes);
}

export function repairGroups(source: JsonSource, groups: GraphDocument["groups"]): void {
  for (const [type, group] of Object.entries(groups ?? {})) repairGroup(source, ["groups", type], group);
}
