import { childrenOf, isGroupEdge, nodeOf, placeOf, poemOf, scopeOfNodes } from "../checks/structure";
import { newDocument } from "../file/new-document";
import { parseDocument } from "../file/parse-document";
import { printDocument } from "../file/print-document";
import type { GraphNode, Nodes } from "../schema";
import type { Scope } from "../shape";
import { type Destination, refuseSelfContainment, resolveDestination } from "./add";
import { adoptDefinitions, definitionsNeeded } from "./carried-definitions";
import { Draft, refuse, withoutUndefined } from "./draft";
import { type EditResult, edit, scopeOf, type Target, typesIn } from "./edit";
import { nextOrder } from "./effects";
import { rehome, storedAt, withContents } from "./frames";
import { boundsOf, boxOf } from "./layout";
import { GAP } from "./node-size";
import { settle } from "./settle";
import { transplant } from "./transplant";

function copyable(draft: Draft, ids: readonly string[]): string[] {
  return draft.roots(ids.filter((id) => draft.nodes[id] && !isGroupEdge(draft.node(id).type)));
}

function nodesAmong(scope: Scope, ids: ReadonlySet<string>): Nodes {
  return Object.fromEntries(Object.entries(scope.nodes).filter(([id]) => ids.has(id)));
}

/** The selection as a document of its own. Verses from one poem are loose in it; from several, they keep their poems. */
export function copyNodes(target: Target, ids: readonly string[]): string {
  const scope = scopeOf(target);
  const roots = copyable(new Draft(target), ids);
  const homes = new Set(
    roots.filter((id) => nodeOf(scope, id).type !== "@note").map((id) => poemOf(scope, id)),
  );
  const poems = homes.size > 1 ? [...homes].filter((poem) => poem !== undefined) : [];
  const copied = new Set([...withContents(scope, roots), ...poems]);
  const entries = Object.entries(nodesAmong(scope, copied)).map(([id, node]): [string, GraphNode] => {
    const kept = Object.entries(node.wires ?? {}).filter(([, from]) => copied.has(from.node));
    const poem = poemOf(scope, id);
    const parent = poem !== id && poem !== undefined && copied.has(poem) ? poem : undefined;
    const isInPlace = node.parent !== undefined && copied.has(node.parent);
    const place = isInPlace ? {} : storedAt(scope, boxOf(scope, id).origin, { parent });
    return [
      id,
      withoutUndefined({ ...node, ...place, wires: kept.length > 0 ? Object.fromEntries(kept) : undefined }),
    ];
  });
  const nodes = Object.fromEntries(entries);
  return printDocument({
    ...newDocument(),
    nodes,
    ...definitionsNeeded(scope.library, target.document, typesIn(nodes)),
  });
}

/** Copies run after the effects that are there already, in their own order. */
function placeCopies(draft: Draft, copies: ReadonlyMap<string, string>, roots: readonly string[]): void {
  const base = nextOrder(draft.start.nodes) - 1;
  for (const id of copies.values()) {
    const { order } = draft.node(id);
    if (order !== undefined) draft.update(id, { order: base + order });
  }
  const byPlace = new Map<string, string[]>();
  for (const root of roots) {
    const id = copies.get(root) as string;
    byPlace.getOrInsert(JSON.stringify(placeOf(draft, id)), []).push(id);
    draft.created.push(id);
  }
  for (const ids of byPlace.values()) rehome(draft, ids);
  settle(draft, "mend", copies.values());
}

/** `text` is what `copyNodes` gave, or a whole document. */
export function pasteNodes(target: Target, text: string, destination: Destination = {}): EditResult {
  const result = edit(target, (draft) => {
    const { document, diagnostics } = parseDocument(text, "The clipboard");
    if (!document) {
      const isOurs = /"format"\s*:/.test(text) && diagnostics[0];
      refuse(isOurs ? `These nodes cannot be pasted. ${isOurs.message}` : "The clipboard holds no nodes.");
    }
    draft.notices.push(...diagnostics.map(({ message }) => message));
    const { at, place } = resolveDestination(draft, destination);
    const all = adoptDefinitions(draft, document);
    const nodes = Object.fromEntries(Object.entries(all).filter(([, { type }]) => !isGroupEdge(type)));
    refuseSelfContainment(draft, typesIn(nodes));
    const clip = scopeOfNodes(draft.scope.library, all);
    const roots = Object.keys(nodes).filter((id) => !nodes[nodeOf(clip, id).parent ?? ""]);
    if (roots.length === 0) refuse("The clipboard holds no nodes.");
    const corner = boundsOf(childrenOf(clip, undefined).map((id) => boxOf(clip, id)));
    const copies = transplant(draft, nodes, (id) => {
      const { x, y } = boxOf(clip, id).origin;
      return storedAt(draft.start, { x: at.x + x - corner.x, y: at.y + y - corner.y }, place);
    });
    placeCopies(draft, copies, roots);
  });
  return result.ok ? { ...result, isFromElsewhere: true } : result;
}

/** Copies lie below their originals, in the same frames, and are fed by the same wires. */
export function duplicateNodes(target: Target, ids: readonly string[]): EditResult {
  return edit(target, (draft) => {
    const { scope } = draft;
    const roots = copyable(draft, ids);
    if (roots.length === 0) refuse("Select the nodes to duplicate first.");
    const drop = boundsOf(roots.map((id) => boxOf(scope, id))).height + GAP / 2;
    const copies = transplant(draft, nodesAmong(scope, withContents(scope, roots)), (id) => {
      const { parent, slot, x, y } = nodeOf(scope, id);
      return { parent, slot, x, y: y + drop };
    });
    placeCopies(draft, copies, roots);
  });
}
