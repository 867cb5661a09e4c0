import { holdsStatements } from "../imported/nodes";
import { isFrame, type Scope, shapeOf } from "../shape";
import { traitsOf } from "./group-traits";
import { definitionOf, isGroupEdge, labelOf, type Place, roleOf } from "./structure";

/** Why a node of this type cannot lie there, as the end of a sentence about it. */
export function placementFault(scope: Scope, type: string, { parent, slot }: Place): string | undefined {
  const role = roleOf(scope.library, type);
  if (isGroupEdge(type)) {
    return scope.group && parent === undefined ? undefined : "belongs on the bare canvas of a group";
  }
  const isImported = parent !== undefined && holdsStatements(scope.nodes[parent]?.type ?? "");
  if (role === "statement" && !isImported) return "belongs in an imported poem";
  if (parent === undefined) return role === "verse" && !scope.group ? "must lie in a poem" : undefined;
  if (!scope.nodes[parent]) return "lies in a frame that is missing";

  const frame = definitionOf(scope, parent);
  // A missing definition is reported by itself, and what it holds is kept as it is.
  if (!frame) return undefined;
  if (!isFrame(frame)) return `lies in ${labelOf(scope, parent)}, which is not a frame`;
  const { slots } = shapeOf(scope, parent);
  if (slots.length > 0 ? !slots.some(({ id }) => id === slot) : slot !== undefined) {
    return `lies in no slot that ${labelOf(scope, parent)} has`;
  }
  if (role === "anywhere" || role === "statement") return undefined;
  if (isImported) return "cannot lie in an imported poem, but can be wired to its results";
  if (role !== "verse") return frame.kind === "passes" ? undefined : "cannot lie in a poem or a stanza";
  if (frame.kind === "passes") return "must lie in a poem";
  const group = scope.library.definitions.get(type)?.group;
  return frame.kind === "stanza" && group && traitsOf(scope.library, group).stores
    ? "runs in several passes, so it cannot lie in a stanza"
    : undefined;
}
