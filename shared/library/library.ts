import { basename, dirname } from "pathe";
import { z } from "zod";
import { type GraphDocument, type Group, groupSchema } from "../graph/schema";
import { DiagnosticError } from "../protocol/diagnostic-error";
import { outline } from "../scribble/outline";
import type { Diagnostic, OutlineItem } from "../scribble/types";
import { HOST_NODES } from "./host-nodes";
import { readScribbleNode } from "./scribble-node";
import type { Library, LibraryFile, LibraryItem, NodeDefinition } from "./types";

export const GROUP_EXTENSION = ".qgroup";

interface Draft {
  definitions: Map<string, NodeDefinition>;
  items: Map<string, readonly LibraryItem[]>;
  diagnostics: Diagnostic[];
}

function itemKeys({ kind, names }: OutlineItem): string[] {
  return kind === "verse" || kind === "stanza" || kind === "poem" ? [`${kind} ${names[0]}`] : names;
}

/** Every generated poem relies on these files, so nothing may hide their names. */
const isCore = ({ origin, path }: LibraryFile): boolean =>
  origin === "built-in" && basename(dirname(path)) === "core";

function addScribble(draft: Draft, file: LibraryFile): void {
  const { items, diagnostics } = outline(file);
  draft.diagnostics.push(...diagnostics);
  const isPreamble = ({ kind }: OutlineItem): boolean => kind === "include" || kind === "directive";
  const preamble = items.filter(isPreamble).map((item) => ({ item, file, preamble: [] }));
  for (const item of items.filter((each) => !isPreamble(each))) {
    const source: LibraryItem = { item, file, preamble };
    const taken = itemKeys(item).find((key) =>
      draft.items.get(key)?.some((other) => isCore(other.file) && other.file !== file),
    );
    if (taken) {
      const message = `The name "${taken.split(" ").at(-1)}" belongs to the core library, so this definition is left out. Rename it.`;
      draft.diagnostics.push({ severity: "warning", code: "core-name", message, location: item.location });
      continue;
    }
    for (const key of itemKeys(item)) {
      // Within a file a name may have several items, such as a prototype; a later file replaces them.
      draft.items.set(key, [...(draft.items.get(key) ?? []).filter((other) => other.file === file), source]);
    }
    if (item.kind !== "verse" && item.kind !== "stanza") continue;
    try {
      const definition = readScribbleNode(source);
      draft.definitions.set(definition.type, definition);
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      // A helper that only other verses call need not be a node.
      if (file.origin !== "built-in" || item.comment?.includes("@category"))
        draft.diagnostics.push(...error.diagnostics);
    }
  }
}

function groupDefinition(type: string, group: Group, origin: NodeDefinition["origin"]): NodeDefinition {
  return {
    type,
    kind: "group",
    label: group.label,
    help: group.help ?? "",
    category: group.category ?? (origin === "built-in" ? undefined : "My nodes"),
    search: group.search ?? [],
    origin,
    inputs: group.inputs.map((spec) => (spec.whole ? { ...spec, wireOnly: true } : spec)),
    outputs: group.outputs,
    group,
  };
}

function addGroupFile(draft: Draft, file: LibraryFile): void {
  const type = basename(file.path, GROUP_EXTENSION);
  try {
    const group = groupSchema.parse(JSON.parse(file.text));
    draft.definitions.set(type, groupDefinition(type, group, file.origin));
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    draft.diagnostics.push({
      severity: "warning",
      code: "bad-group",
      message: `${file.path} is left out: ${reason}`,
    });
  }
}

/** A group acts like an effect when one lies loose in it, at any depth of groups. */
function markEffects({ definitions }: Draft): void {
  for (let changed = true; changed;) {
    changed = false;
    for (const [type, definition] of definitions) {
      const isLooseEffect = ({ parent, type }: Group["nodes"][string]): boolean =>
        parent === undefined && definitions.get(type)?.effect === true;
      if (definition.effect || !Object.values(definition.group?.nodes ?? {}).some(isLooseEffect)) continue;
      definitions.set(type, { ...definition, effect: true });
      changed = true;
    }
  }
}

function extend(base: Library, files: readonly LibraryFile[], groups: GraphDocument["groups"] = {}): Library {
  const draft: Draft = {
    definitions: new Map(base.definitions),
    items: new Map(base.items),
    diagnostics: [...base.diagnostics],
  };
  for (const file of files) (file.path.endsWith(GROUP_EXTENSION) ? addGroupFile : addScribble)(draft, file);
  for (const [type, group] of Object.entries(groups))
    draft.definitions.set(type, groupDefinition(type, group, "document"));
  markEffects(draft);
  return draft;
}

const HOST_LIBRARY: Library = {
  definitions: new Map(HOST_NODES.map((definition) => [definition.type, definition])),
  items: new Map(),
  diagnostics: [],
};

/** The node catalogue: what `earlier` files gave, and these. A later file's names hide an earlier one's. */
export function readLibrary(files: readonly LibraryFile[], earlier = HOST_LIBRARY): Library {
  return extend(earlier, files);
}

type OwnDefinitions = Pick<GraphDocument, "groups" | "scribbles">;

const latest = new WeakMap<Library, OwnDefinitions & { withScribbles: Library; library: Library }>();

/** `base` with a document's own groups and scribbles. The same object for as long as they are. */
export function libraryFor(base: Library, { groups, scribbles }: OwnDefinitions): Library {
  if (!groups && !scribbles) return base;
  const last = latest.get(base);
  const sameScribbles = last && JSON.stringify(last.scribbles) === JSON.stringify(scribbles);
  if (sameScribbles && last.groups === groups) return last.library;
  const files = Object.entries(scribbles ?? {}).map(
    ([path, text]): LibraryFile => ({ path, text, origin: "document" }),
  );
  const withScribbles = sameScribbles ? last.withScribbles : extend(base, files);
  const library = extend(withScribbles, [], groups);
  latest.set(base, { groups, scribbles, withScribbles, library });
  return library;
}
