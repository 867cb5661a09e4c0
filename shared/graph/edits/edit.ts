import type { Library } from "../../library/types";
import { postOrder } from "../checks/traversal";
import type { GraphDocument, Nodes, SocketRef } from "../schema";
import { Draft, Refusal, scopeOf, type Target } from "./draft";
import { dropEmptiedPoems } from "./frames";
import { makeRoom } from "./make-room";
import { settle } from "./settle";

export type { Place, Wire } from "../checks/structure";
export { scopeOf, type Target };

/** In canvas units. */
export interface Point {
  x: number;
  y: number;
}

export interface SocketEnd extends SocketRef {
  side: "input" | "output";
}

export interface Refused {
  ok: false;
  reason: string;
}

export type EditResult =
  | {
      ok: true;
      /** The very same object if nothing changed. */
      document: GraphDocument;
      /** The nodes to select. */
      created: string[];
      /** What else the edit had to do, in plain words. */
      notices: string[];
      /** It brought in nodes that the user may not have made, whose code needs consent. */
      isFromElsewhere?: boolean;
    }
  | Refused;

const MAX_NOTICES = 4;

export const typesIn = (nodes: Nodes): string[] => Object.values(nodes).map(({ type }) => type);

/** These types and all that their groups use, each after what it uses. */
export function typesWithin(library: Library, types: Iterable<string>): string[] {
  return postOrder(types, (type) => typesIn(library.definitions.get(type)?.group?.nodes ?? {}));
}

function finish(draft: Draft): GraphDocument {
  if (draft.isStructural) dropEmptiedPoems(draft);
  makeRoom(draft);
  return draft.document;
}

/** The library's groups of which the document has its own version. */
function hiddenTypes(library: Library, { groups = {} }: GraphDocument): string[] {
  return Object.keys(groups).filter((type) => library.definitions.has(type));
}

/** A changed definition may no longer fit where it is used: those canvases are mended, the innermost first. */
function settleUsers(before: Target, changed: GraphDocument, notices: string[]): GraphDocument {
  const old = scopeOf(before).library;
  const { library } = scopeOf({ library: before.library, document: changed });
  const roots = [...Object.keys(changed.groups ?? {}), ...typesIn(changed.nodes)];
  const sourceOf = ({ definitions }: Library, type: string): unknown =>
    definitions.get(type)?.group ?? definitions.get(type)?.code;
  // A library group that has just come into use was written for the library's versions of those.
  const touched = new Set(hiddenTypes(before.library, changed));
  const stock = { ...before.document, groups: undefined };
  let document = changed;
  for (const group of [...typesWithin(library, roots), undefined]) {
    if (group !== undefined && sourceOf(library, group) !== sourceOf(old, group)) touched.add(group);
    const nodes = group === undefined ? document.nodes : library.definitions.get(group)?.group?.nodes;
    if (group === before.group && group !== undefined) continue;
    if (!nodes || !typesIn(nodes).some((type) => touched.has(type) && old.definitions.has(type))) continue;
    const isStock = group !== undefined && library.definitions.get(group)?.origin !== "document";
    const baseline = scopeOf({ ...before, ...(isStock && { document: stock }), group });
    const draft = new Draft({ ...before, document, group }, baseline);
    settle(draft, "mend");
    document = finish(draft);
    notices.push(...draft.notices);
    if (group !== undefined) touched.add(group);
  }
  return document;
}

export function orRefused<Result>(work: () => Result): Result | Refused {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, reason: error.message };
    throw error;
  }
}

/** Runs one edit: all of it, or none of it with the reason. */
export function edit(target: Target, change: (draft: Draft) => void): EditResult {
  return orRefused((): EditResult => {
    const draft = new Draft(target);
    change(draft);
    let document = finish(draft);
    const mayMisfit =
      document.groups !== target.document.groups || hiddenTypes(target.library, document).length > 0;
    if (draft.isStructural && mayMisfit) {
      document = settleUsers(target, document, draft.notices);
    }
    const notices = [...new Set(draft.notices)];
    if (notices.length > MAX_NOTICES) {
      notices.push(`And ${notices.splice(MAX_NOTICES - 1).length} more such changes.`);
    }
    return { ok: true, document, created: draft.created.filter((id) => draft.nodes[id]), notices };
  });
}
