import type { GraphNode, ImportedKernel } from "../schema";

export const isCall = (type: string): boolean => type === "@verse-call" || type === "@stanza-call";

export const isStatement = (type: string): boolean =>
  isCall(type) || type === "@code" || type === "@code-frame";

export const holdsStatements = (type: string): boolean =>
  type === "@code-poem" || type === "@code-frame" || type === "@stanza-call";

const isKernel = (type: string): boolean => type === "@code-poem" || type === "@kernel";

/** The types whose text goes into a scribble as it is. */
export const isImported = (type: string): boolean =>
  isStatement(type) || isKernel(type) || type === "@definitions";

/** The types whose text is drawn on their card. */
export const showsCode = (type: string): boolean => type === "@code" || type === "@definitions";

/** The types whose text the user can rewrite. A poem's signature decides its sockets, so it cannot change. */
export const hasEditableCode = (type: string): boolean => showsCode(type) || type === "@code-frame";

export function kernelIn({ type, kernel }: GraphNode): ImportedKernel | undefined {
  return isKernel(type) ? kernel : undefined;
}

/** A call or a poem goes by its name, and a code frame by its first line. */
export function importedLabel(node: GraphNode): string | undefined {
  if (!isCall(node.type) && node.type !== "@code-frame") return kernelIn(node)?.name;
  return node.code?.replace(/\s+/g, " ").trim() || undefined;
}

/** The line of the definitions that a poem takes the place of, since macros and pragmas depend on order. */
export const poemMarker = (name: string): string => `// poem ${name} goes here`;
