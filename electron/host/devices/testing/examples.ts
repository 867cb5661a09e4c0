import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { GraphDocument } from "#shared/graph/schema";
import { assetsDirectory } from "../../paths";

export const examplePath = (name: string) => join(assetsDirectory, "examples", `${name}.qgraph`);

/** With some of its controls set, by label. */
export function example(name: string, controls: Record<string, number> = {}): GraphDocument {
  const document: GraphDocument = JSON.parse(readFileSync(examplePath(name), "utf8"));
  for (const node of Object.values(document.nodes)) {
    const value = controls[node.label ?? ""];
    if (node.type === "@control" && value !== undefined) node.values = { value };
  }
  return document;
}
