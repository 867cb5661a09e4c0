import { relative, resolve, sep } from "node:path";
import { produce } from "immer";
import type { GraphDocument, GraphNode, SocketSpec, Value } from "#shared/graph/schema";
import type { Library } from "#shared/library/types";

type Definitions = Library["definitions"];

function inputsOf(node: GraphNode, document: GraphDocument, definitions: Definitions): SocketSpec[] {
  if (node.type === "@control") return (node.sockets ?? []).map((socket) => ({ ...socket, key: "value" }));
  return (document.groups?.[node.type] ?? definitions.get(node.type))?.inputs ?? [];
}

/** Rewrites every file that the document names. What does not change keeps its identity. */
export function mapFilePaths(
  document: GraphDocument,
  definitions: Definitions,
  rewrite: (path: string) => string,
): GraphDocument {
  const rewriteIn = <Key extends string>(holder: { [key in Key]?: Value } | undefined, key: Key): void => {
    const path = holder?.[key];
    if (holder && typeof path === "string" && path !== "") holder[key] = rewrite(path);
  };
  const isFile = ({ type }: SocketSpec): boolean => type === "file";

  return produce(document, (draft) => {
    for (const [type, canvas] of [[undefined, document] as const, ...Object.entries(document.groups ?? {})]) {
      const group = type === undefined ? undefined : draft.groups?.[type];
      for (const socket of group ? [...group.inputs, ...group.outputs].filter(isFile) : [])
        rewriteIn(socket, "default");
      for (const [id, original] of Object.entries(canvas.nodes)) {
        for (const { key } of inputsOf(original, document, definitions).filter(isFile)) {
          const node = (group ?? draft).nodes[id];
          rewriteIn(node?.values, key);
          for (const keyframe of node?.keyframes?.[key] ?? []) rewriteIn(keyframe, "value");
          for (const socket of node?.sockets ?? []) rewriteIn(socket, "default");
        }
      }
    }
  });
}

/** An open document names its files in full, so that undo, paste and Save as cannot lose track of them. */
export function withFullPaths(
  document: GraphDocument,
  definitions: Definitions,
  from: string,
): GraphDocument {
  return mapFilePaths(document, definitions, (path) => resolve(from, path));
}

/** As a document is written into the folder `to`. */
export function withRelativePaths(
  document: GraphDocument,
  definitions: Definitions,
  to: string,
): GraphDocument {
  return mapFilePaths(document, definitions, (path) => relative(to, resolve(to, path)).replaceAll(sep, "/"));
}
