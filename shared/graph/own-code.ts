import type { Library } from "../library/types";
import { remember } from "./checks/traversal";
import { uniqueKey } from "./edits/names";
import {
  bodyLines,
  type ListedLine,
  linesOf,
  literalFor,
  opened,
  type Tree,
  withPoems,
} from "./imported/listing";
import { DEFINITIONS_KEY } from "./imported/sockets";
import type { GraphDocument, GraphNode, Nodes } from "./schema";
import { socketValue } from "./socket-types";

/** The imported text on one canvas, by the id of its Definitions node, or of a poem that has none here. */
export const importedListings = remember((nodes: Nodes): [string, ListedLine[]][] => {
  const children = new Map<string | undefined, string[]>();
  const poems = new Map<string, string[]>();
  for (const [id, { type, parent }] of Object.entries(nodes)) {
    children.getOrInsert(parent, []).push(id);
    if (type === "@definitions") poems.set(id, []);
  }
  const tree: Tree<string> = {
    sourceOf: (id) => nodes[id] as GraphNode,
    childrenOf: (id) => children.get(id) ?? [],
    pathOf: (id) => id,
    // As it was imported, so that moving a slider is no new code.
    componentsOf: (_, socket) =>
      [socketValue(socket, undefined)].flat().map((part) => literalFor(socket, Number(part))),
  };
  for (const [id, { type, wires }] of Object.entries(nodes)) {
    const source = wires?.[DEFINITIONS_KEY]?.node ?? id;
    if (type === "@code-poem")
      poems.getOrInsert(nodes[source]?.type === "@definitions" ? source : id, []).push(id);
  }
  return [...poems].map(([owner, ids]) => {
    const listed = ids.map((id) => {
      const { kernel, code = "" } = tree.sourceOf(id);
      return {
        name: kernel?.name ?? "",
        lines: [...linesOf(opened(code), id), ...bodyLines(tree, id), { text: "}" }],
      };
    });
    const { type, code = "" } = tree.sourceOf(owner);
    const lines = withPoems(type === "@definitions" ? linesOf(code, owner) : [], listed);
    return [owner, lines];
  });
});

export const textOf = (lines: readonly ListedLine[]): string => lines.map(({ text }) => text).join("\n");

const WIRING = "Wiring: ";

/** Whether a name that `ownCode` gives stands for rewired library nodes, and not for text that someone wrote. */
export const isWiring = (name: string): boolean => name.startsWith(WIRING);

/** A built-in node that the palette does not offer. It relies on the group around it to stay inside its buffers. */
function isInnerPart({ definitions }: Library, type: string): boolean {
  const definition = definitions.get(type);
  return definition?.origin === "built-in" && !definition.category && !type.startsWith("@");
}

/** A canvas's nodes and wires. The sliders of the palette's nodes are left out, as any value is safe there. */
function wiringOf(library: Library, nodes: Nodes): string {
  const lines = Object.entries(nodes).flatMap(
    ([id, { type, parent, bypassed, wires = {}, values, keyframes }]) => {
      if (type === "@note") return [];
      const isPart = isInnerPart(library, type) || (type.startsWith("@") && type !== "@control");
      const inputs = [
        ...Object.entries(wires).map(([key, from]) => `${key} = ${from.node}.${from.socket}`),
        ...Object.entries(isPart ? { ...values, ...keyframes } : {}).map(
          ([key, value]) => `${key} = ${JSON.stringify(value)}`,
        ),
      ];
      return `${id}: ${type}(${inputs.sort().join(", ")})${parent ? ` in ${parent}` : ""}${bypassed ? ", bypassed" : ""}`;
    },
  );
  return [
    "// These nodes use the inner parts of library nodes, which can reach outside their buffers if miswired.",
    ...lines,
  ].join("\n");
}

/**
 * All of a document that runs only once the user agrees, by a name to show: its scribbles, its imported code,
 * and each canvas that rewires the insides of library nodes. `library` is without the document's own definitions.
 */
export function ownCode(
  { scribbles, nodes, groups = {} }: GraphDocument,
  library: Library,
): Record<string, string> {
  const code = { ...scribbles };
  const add = (name: string, text: string): void => {
    code[uniqueKey(name, (other) => other in code, " ")] = text;
  };
  for (const [type, canvas] of [["", { label: "The graph", nodes }] as const, ...Object.entries(groups)]) {
    for (const [id, lines] of importedListings(canvas.nodes))
      add(`Imported: ${canvas.nodes[id]?.label ?? id}`, textOf(lines));
    // A group that hides a built-in node takes its place inside the library's groups too.
    const hides = library.definitions.get(type)?.origin === "built-in";
    if (hides || Object.values(canvas.nodes).some((node) => isInnerPart(library, node.type)))
      add(`${WIRING}${canvas.label}`, wiringOf(library, canvas.nodes));
  }
  return code;
}

/** The own code that any edit of the canvas may change. */
export const canvasCode = (document: GraphDocument, library: Library): string[] =>
  Object.values(ownCode({ ...document, scribbles: {} }, library));
