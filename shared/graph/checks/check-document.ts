import type { Library } from "../../library/types";
import type { Diagnostic } from "../../scribble/types";
import { DOCUMENT_LIMITS, formatCount } from "../file/limits";
import type { GraphDocument, Group } from "../schema";
import type { Scope } from "../shape";
import { checkScope } from "./check-scope";
import { definitionOf, labelOf, scopeOfGroup, scopeOfNodes } from "./structure";

/** A scope with its groups written out: how many nodes that makes, and how many groups deep. */
interface Extent {
  nodes: number;
  depth: number;
  isFaulty: boolean;
}

const MAX_CYCLE_REPORTS = 8;

function sharedNames(scope: Scope): Diagnostic[] {
  const seen = new Set<string>();
  return Object.entries(scope.nodes).flatMap(([node, { type }]): Diagnostic[] => {
    if (type !== "@control" && type !== "@output") return [];
    const name = labelOf(scope, node);
    if (seen.size < seen.add(type + name).size) return [];
    const message = `Two ${type.slice(1)}s are called "${name}". Rename one, so that they can be told apart.`;
    return [{ severity: "warning", code: "duplicate-name", message, node }];
  });
}

/**
 * Every broken rule in the document and in the groups that it uses. With no errors it can be lowered.
 * `library` holds the document's own definitions. A group's problems are reported at its first use, and mentioned at the others.
 */
export function checkDocument(library: Library, document: GraphDocument): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const extents = new Map<Group, Extent | "open">();

  function visit(scope: Scope, path: readonly string[]): Extent {
    const pathTo = (id: string): string => [...path, id].join("/");
    const report = (code: string, message: string, id: string): void => {
      diagnostics.push({ severity: "error", code, message, node: pathTo(id) });
    };
    const before = diagnostics.length;
    let cycleReports = 0;
    for (const problem of checkScope(scope)) {
      if (problem.code === "cycle" && ++cycleReports > MAX_CYCLE_REPORTS) continue;
      diagnostics.push({ ...problem, node: pathTo(problem.node) });
    }
    const extent = { nodes: 0, depth: 0, isFaulty: false };
    for (const id of Object.keys(scope.nodes)) {
      extent.nodes++;
      const group = definitionOf(scope, id)?.group;
      if (!group) continue;
      const known = extents.get(group);
      if (known === "open") {
        report("group-cycle", `The group ${group.label} contains itself.`, id);
      } else if (path.length + (known?.depth ?? 0) >= DOCUMENT_LIMITS.nesting) {
        report(
          "nested-too-deeply",
          `Groups lie more than ${DOCUMENT_LIMITS.nesting} deep within each other here.`,
          id,
        );
      } else {
        extents.set(group, "open");
        const inner = known ?? visit(scopeOfGroup(library, group), [...path, id]);
        extents.set(group, inner);
        if (known?.isFaulty) report("faulty-group", `${labelOf(scope, id)} has a problem inside.`, id);
        extent.nodes += inner.nodes;
        extent.depth = Math.max(extent.depth, inner.depth + 1);
      }
    }
    extent.isFaulty = diagnostics.slice(before).some(({ severity }) => severity === "error");
    return extent;
  }

  const scope = scopeOfNodes(library, document.nodes);
  if (visit(scope, []).nodes > DOCUMENT_LIMITS.expandedNodes) {
    const message = `With its groups written out, this document has more than ${formatCount(DOCUMENT_LIMITS.expandedNodes)} nodes.`;
    diagnostics.push({ severity: "error", code: "past-limit", message });
  }
  return [...diagnostics, ...sharedNames(scope)];
}
