import { compile } from "../../scribble/compile";
import { findLineStarts, lineText, locate } from "../../scribble/source";
import type { CompileOptions, Diagnostic, Location, SourceFile } from "../../scribble/types";
import { importedListings, textOf } from "../own-code";
import type { GraphNode, Nodes } from "../schema";

/** What would be wrong with an imported scribble if the node `id` had this text. Only faults in it have a place. */
export function checkImportedCode(
  nodes: Nodes,
  id: string,
  file: SourceFile,
  resolveInclude: CompileOptions["resolveInclude"],
): Diagnostic[] {
  const listings = importedListings({ ...nodes, [id]: { ...(nodes[id] as GraphNode), code: file.text } });
  const [, lines = []] = listings.find(([, each]) => each.some(({ node }) => node === id)) ?? [];
  const scribble = { path: "imported.qbl", text: textOf(lines) };
  const starts = findLineStarts(file.text);
  const inNode = (location: Location | undefined): Location | undefined => {
    const line = location?.file === scribble.path ? lines[location.line - 1] : undefined;
    const lineStart = line?.node === id ? starts[line.index ?? 0] : undefined;
    if (!location || !line || lineStart === undefined) return undefined;
    const indent = line.text.search(/\S|$/) - lineText(file, (line.index ?? 0) + 1).search(/\S|$/);
    const start = Math.min(file.text.length, lineStart + Math.max(0, location.column - 1 - indent));
    return locate({ file, start, end: Math.min(file.text.length, start + location.end - location.start) });
  };
  return compile(scribble, { resolveInclude }).diagnostics.map(({ location, notes: _, ...rest }) => ({
    ...rest,
    location: inNode(location),
  }));
}
