import { append, remember } from "./checks/traversal";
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
    append(children, parent, id);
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
    if (type === "@code-poem") append(poems, nodes[source]?.type === "@definitions" ? source : id, id);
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

/** All text of a document that would be built as code, by a name to show. It runs only once the user agrees. */
export function ownCode({ scribbles, nodes, groups = {} }: GraphDocument): Record<string, string> {
  const code = { ...scribbles };
  for (const canvas of [nodes, ...Object.values(groups).map((group) => group.nodes)]) {
    for (const [id, lines] of importedListings(canvas))
      code[uniqueKey(`Imported: ${canvas[id]?.label ?? id}`, (name) => name in code, " ")] = textOf(lines);
  }
  return code;
}

export const importedTexts = (document: GraphDocument): string[] =>
  Object.values(ownCode({ ...document, scribbles: {} }));
