import { definitionOf, isGroupEdge } from "../checks/structure";
import { DOCUMENT_LIMITS } from "../file/limits";
import { hasEditableCode } from "../imported/nodes";
import { refuse } from "./draft";
import { type EditResult, edit, type Target } from "./edit";
import { workingChildren } from "./frames";
import { needsOwnName, ownName } from "./names";
import { HEADER_HEIGHT } from "./node-size";

/** An empty name brings back the usual one. */
export function renameNode(target: Target, id: string, label: string): EditResult {
  return edit(target, (draft) => {
    const { type } = draft.node(id);
    const wanted = label.replace(/\s+/g, " ").trim();
    const name = needsOwnName(type)
      ? ownName(draft.scope, type, wanted || (definitionOf(draft.scope, id)?.label ?? ""), id)
      : wanted;
    if (wanted && name !== wanted)
      draft.notices.push(`"${wanted}" is taken, so this one is called "${name}".`);
    draft.update(id, { label: name || undefined });
  });
}

/** Switching off a poem switches off what it holds. */
export function setBypassed(target: Target, ids: readonly string[], isBypassed: boolean): EditResult {
  return edit(target, (draft) => {
    const nodes = ids
      .flatMap((id) => (draft.node(id).type === "@poem" ? workingChildren(draft.scope, id) : id))
      .filter((id) => !isGroupEdge(draft.node(id).type) && draft.node(id).type !== "@note");
    if (nodes.length === 0) refuse("Select a node that does something first.");
    for (const id of nodes) draft.update(id, { bypassed: isBypassed || undefined });
  });
}

export function setCollapsed(target: Target, ids: readonly string[], isCollapsed: boolean): EditResult {
  return edit(target, (draft) => {
    for (const id of ids) {
      if (!isCollapsed && draft.node(id).collapsed) draft.grown.add(id);
      draft.update(id, { collapsed: isCollapsed || undefined });
    }
  });
}

export function resizeNote(target: Target, id: string, width: number, height: number): EditResult {
  const side = (length: number): number =>
    Math.min(DOCUMENT_LIMITS.coordinate, Math.max(2 * HEADER_HEIGHT, Math.round(length) || 0));
  return edit(target, (draft) => {
    if (draft.node(id).type !== "@note") refuse("Only a note has a size of its own.");
    draft.update(id, { width: side(width), height: side(height) });
  });
}

/** Rewrites an imported node's text. */
export function setCode(target: Target, id: string, code: string): EditResult {
  return edit(target, (draft) => {
    if (!hasEditableCode(draft.node(id).type)) refuse("That node has no text to edit.");
    draft.update(id, { code });
    draft.grown.add(id);
  });
}
