import type { Nodes, SocketRef } from "#shared/graph/schema";
import type { Library } from "#shared/library/types";

/** Groups that leave each item in its place. */
const IN_PLACE = ["running_total", "running_count"];

/** The Table nodes whose rows a list follows one for one. A sort, a filter or the like loses the track. */
export function tablesBehind(library: Library, nodes: Nodes, source: SocketRef | undefined): string[] {
  const tables: string[] = [];
  const ids = new Set(source ? [source.node] : []);
  for (const id of ids) {
    const { type = "", wires = {} } = nodes[id] ?? {};
    const definition = library.definitions.get(type);
    const isPerItem = definition?.kind === "verse" && !definition.inputs.some(({ whole }) => whole);
    if (type === "@table") tables.push(id);
    else if (isPerItem || IN_PLACE.includes(type)) for (const { node } of Object.values(wires)) ids.add(node);
    else if (!definition?.outputs.every(({ host }) => host) && type !== "@poem") return [];
  }
  return tables;
}
