import { type Draft, refuse } from "#shared/graph/edits/draft";
import { type EditResult, edit, scopeOf, type Target } from "#shared/graph/edits/edit";
import { uniqueKey } from "#shared/graph/edits/names";
import { withEntry } from "#shared/graph/edits/settings";
import type { GraphNode, Nodes } from "#shared/graph/schema";
import { readLibrary } from "#shared/library/library";
import type { NodeDefinition, Socket } from "#shared/library/types";

/** A node type that nothing has, and whose file name is free too. */
export function freshType(target: Target, wanted: string): string {
  const { definitions, items } = scopeOf(target).library;
  const isTaken = (name: string): boolean =>
    definitions.has(name) ||
    items.has(`verse ${name}`) ||
    items.has(`stanza ${name}`) ||
    Object.hasOwn(target.document.scribbles ?? {}, `${name}.qbl`);
  return uniqueKey(wanted.slice(0, 80), isTaken, "_");
}

/** The nodes that a text defines, or nothing while a signature is half typed. */
export function nodesDefinedBy(text: string): NodeDefinition[] | undefined {
  const { definitions, diagnostics } = readLibrary([{ path: "", text, origin: "document" }]);
  const nodes = [...definitions.values()].filter(({ code }) => code);
  return diagnostics.length === 0 && nodes.length > 0 ? nodes : undefined;
}

/** Pairs each entry that went with the first one like it that came. */
function renames<Entry>(
  before: readonly Entry[],
  after: readonly Entry[],
  nameOf: (entry: Entry) => string,
  isAlike: (a: Entry, b: Entry) => boolean,
): Map<string, string> {
  const onlyIn = (these: readonly Entry[], those: readonly Entry[]): Entry[] =>
    these.filter((entry) => !those.some((other) => nameOf(other) === nameOf(entry)));
  const added = onlyIn(after, before);
  const pairs = new Map<string, string>();
  for (const gone of onlyIn(before, after)) {
    const index = added.findIndex((entry) => isAlike(gone, entry));
    if (index >= 0) pairs.set(nameOf(gone), nameOf(added.splice(index, 1)[0] as Entry));
  }
  return pairs;
}

/** What a node of one type must change to keep its meaning. */
interface Renaming {
  type: string;
  inputs: Map<string, string>;
  outputs: Map<string, string>;
}

function renamings(before: NodeDefinition[], after: NodeDefinition[]): Map<string, Renaming> {
  const types = renames(
    before,
    after,
    ({ type }) => type,
    (a, b) => a.kind === b.kind,
  );
  const keys = (old: Socket[], now: Socket[]): Map<string, string> =>
    renames(
      old,
      now,
      ({ key }) => key,
      (a, b) => a.type === b.type && a.inner === b.inner && a.whole === b.whole,
    );
  return new Map(
    before.flatMap((old) => {
      const now = after.find(({ type }) => type === (types.get(old.type) ?? old.type));
      if (!now) return [];
      const [inputs, outputs] = [keys(old.inputs, now.inputs), keys(old.outputs, now.outputs)];
      const isSame = now.type === old.type && inputs.size + outputs.size === 0;
      return isSame ? [] : [[old.type, { type: now.type, inputs, outputs }]];
    }),
  );
}

function mapValues<Value>(
  record: Record<string, Value>,
  change: (value: Value) => Value,
): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

/** In a frame with slots, a socket's key follows its slot's and a dot. */
const renamedKey = (key: string, keys: Map<string, string> | undefined): string =>
  key.replace(/[^.]+$/, (own) => keys?.get(own) ?? own);

function renamedNode(node: GraphNode, nodes: Nodes, changes: Map<string, Renaming>): GraphNode {
  const own = changes.get(node.type);
  const result = { ...node, type: own?.type ?? node.type };
  if (node.wires) {
    result.wires = mapValues(node.wires, (from) => ({
      ...from,
      socket: renamedKey(from.socket, changes.get(nodes[from.node]?.type ?? "")?.outputs),
    }));
  }
  for (const field of ["values", "wires", "keyframes"] as const) {
    const entries = Object.entries(result[field] ?? {});
    if (entries.length > 0)
      result[field] = Object.fromEntries(
        entries.map(([key, value]) => [renamedKey(key, own?.inputs), value]),
      );
  }
  return result;
}

function follow(draft: Draft, changes: Map<string, Renaming>): void {
  const { nodes, groups } = draft.document;
  for (const [id, node] of Object.entries(nodes)) draft.update(id, renamedNode(node, nodes, changes));
  draft.updateDocument({
    groups:
      groups &&
      mapValues(groups, (group) => ({
        ...group,
        nodes: mapValues(group.nodes, (node) => renamedNode(node, group.nodes, changes)),
      })),
  });
}

/**
 * Gives one of the document's scribbles a new text. Nodes, wires and values follow whatever was renamed
 * since `earlier`, the nodes of the last text that had any. Those of a socket that is gone stay, for when
 * it comes back.
 */
export function rewriteScribble(
  { library, document }: Target,
  fileName: string,
  text: string,
  earlier: NodeDefinition[] = [],
): EditResult {
  return edit({ library, document }, (draft) => {
    draft.updateDocument({ scribbles: withEntry(document.scribbles, fileName, text) });
    const changes = renamings(earlier, nodesDefinedBy(text) ?? []);
    if (changes.size > 0) follow(draft, changes);
    // A node that has gained sockets is taller.
    const { definitions } = draft.scope.library;
    for (const [id, { type }] of Object.entries(draft.nodes))
      if (definitions.get(type)?.code?.file.path === fileName) draft.grown.add(id);
  });
}

/** Makes a node one of a new type, defined by `text`, or without one by a copy of its group. */
export function replaceByCopy(target: Target, id: string, type: string, text?: string): EditResult {
  return edit(target, (draft) => {
    const { scribbles, groups } = draft.document;
    const group = draft.scope.library.definitions.get(draft.node(id).type)?.group;
    if (text !== undefined) draft.updateDocument({ scribbles: withEntry(scribbles, `${type}.qbl`, text) });
    else {
      const { category: _category, ...rest } = group ?? refuse("This node has nothing inside to copy.");
      draft.updateDocument({ groups: withEntry(groups, type, { ...rest, label: `${rest.label} copy` }) });
    }
    draft.update(id, { type });
  });
}
