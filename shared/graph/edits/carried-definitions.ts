import equal from "fast-deep-equal";
import { libraryFor } from "../../library/library";
import type { Library } from "../../library/types";
import { outline } from "../../scribble/outline";
import { reachable } from "../checks/traversal";
import type { GraphDocument, Nodes } from "../schema";
import type { Draft } from "./draft";
import { typesIn, typesWithin } from "./edit";
import { uniqueKey } from "./names";
import { withEntry } from "./settings";

type OwnDefinitions = Pick<GraphDocument, "groups" | "scribbles">;

const itemKeys = (name: string): string[] => [name, `verse ${name}`, `stanza ${name}`];

function pick<Entry>(
  record: Record<string, Entry> | undefined,
  keys: ReadonlySet<string>,
): Record<string, Entry> | undefined {
  const entries = Object.entries(record ?? {}).filter(([key]) => keys.has(key));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Those of a document's groups and scribbles that these types need. `library` includes them. */
export function definitionsNeeded(
  library: Library,
  { groups, scribbles = {} }: OwnDefinitions,
  types: Iterable<string>,
): OwnDefinitions {
  const used = typesWithin(library, types);
  const filesDefining = (names: Iterable<string>): string[] =>
    [...names]
      .flatMap((name) => itemKeys(name).flatMap((key) => library.items.get(key) ?? []))
      .flatMap(({ file }) => (file.origin === "document" ? file.path : []));
  const filesUsedBy = (path: string): string[] => {
    const text = scribbles[path] ?? "";
    return [
      ...filesDefining(new Set(text.match(/\w+/g))),
      ...Object.keys(scribbles).filter((name) => text.includes(`"${name}"`)),
    ];
  };
  return {
    groups: pick(groups, new Set(used)),
    scribbles: pick(scribbles, reachable(filesDefining(used), filesUsedBy)),
  };
}

function retyped(nodes: Nodes, types: ReadonlyMap<string, string>): Nodes {
  return Object.fromEntries(
    Object.entries(nodes).map(([id, node]) => [id, { ...node, type: types.get(node.type) ?? node.type }]),
  );
}

/** Adds the scribbles that the document lacks. What they define is renamed where it would hide something. */
function adoptScribbles(draft: Draft, incoming: Record<string, string>, types: Map<string, string>): void {
  const { library } = draft.scope;
  const present = Object.values(draft.document.scribbles ?? {});
  const files = Object.entries(incoming)
    .filter(([, text]) => !present.includes(text))
    .map(([path, text]) => ({ path, text }));
  const isTaken = (name: string): boolean =>
    library.definitions.has(name) || itemKeys(name).some((key) => library.items.has(key));
  const calls = new Map<string, string>();
  const words = new Map<string, string>();
  for (const { kind, names } of files.flatMap((file) => outline(file).items)) {
    const isNode = kind === "verse" || kind === "stanza";
    for (const name of kind === "include" || kind === "directive" || kind === "poem" ? [] : names) {
      if (!(isNode ? isTaken(name) : library.items.has(name))) continue;
      const fresh = uniqueKey(
        name,
        (other) => isTaken(other) || files.some(({ text }) => text.includes(other)),
        "_",
      );
      (isNode ? calls : words).set(name, fresh);
      if (isNode) types.set(name, fresh);
    }
  }
  for (const { path, text } of files) {
    const { scribbles } = draft.document;
    const stem = uniqueKey(path.replace(/\.qbl$/, "").slice(0, 80), (name) =>
      Object.hasOwn(scribbles ?? {}, `${name}.qbl`),
    );
    // Verses and stanzas have names of their own kind, so a parameter that is spelt like one stays.
    const renamed = text.replace(
      /((?:__verse|__stanza|@VCALL|@SCALL)\s+)?(\w+)/g,
      (whole, keyword: string | undefined, name: string) => {
        const fresh = (keyword ? calls : words).get(name);
        return fresh ? `${keyword ?? ""}${fresh}` : whole;
      },
    );
    draft.updateDocument({ scribbles: withEntry(scribbles, `${stem}.qbl`, renamed) });
  }
}

/**
 * Brings in the groups and scribbles that nodes from another document need, without changing what
 * any node already here means. Gives those nodes with their types as they are called here.
 */
export function adoptDefinitions(draft: Draft, source: GraphDocument): Nodes {
  const sourceLibrary = libraryFor(draft.target.library, source);
  const { groups = {}, scribbles = {} } = definitionsNeeded(sourceLibrary, source, typesIn(source.nodes));
  const types = new Map<string, string>();
  adoptScribbles(draft, scribbles, types);
  const { definitions } = draft.scope.library;
  const own = { ...draft.target.document.groups };
  for (const type of typesWithin(sourceLibrary, Object.keys(groups))) {
    const original = Object.hasOwn(groups, type) ? groups[type] : undefined;
    if (!original) continue;
    const group = { ...original, nodes: retyped(original.nodes, types) };
    const twin = [type, ...Object.keys(own)].find((name) =>
      equal(own[name] ?? definitions.get(name)?.group, group),
    );
    const name =
      twin ??
      uniqueKey(
        type,
        (other) => definitions.has(other) || other in own || (other !== type && other in groups),
      );
    if (twin === undefined) own[name] = group;
    types.set(type, name);
  }
  if (Object.keys(own).length > 0) draft.updateDocument({ groups: own });
  return retyped(source.nodes, types);
}
