import { parse } from "node:path";
import equal from "fast-deep-equal";
import { typesIn, typesWithin } from "#shared/graph/edits/edit";
import { uniqueKey } from "#shared/graph/edits/names";
import type { GraphDocument } from "#shared/graph/schema";
import { Definitions } from "#shared/graph/to-scribble/definitions";
import { libraryFor } from "#shared/library/library";
import type { Library, LibraryFile, LibraryItem } from "#shared/library/types";
import { documentNameOf } from "#shared/scribble/source";

const PREFIX = "library-";

type OwnDefinitions = Pick<GraphDocument, "groups" | "scribbles">;

/** The library text that these types need, however indirectly. */
function itemsNeeded(library: Library, types: readonly string[]): LibraryItem[] {
  const definitions = new Definitions(library);
  for (const { code } of types.flatMap((type) => library.definitions.get(type) ?? [])) {
    if (!code) continue;
    definitions.use(code, "number");
    for (const { options } of code.bindings)
      for (const verb of options.format ? ["load", "store"] : [])
        definitions.useKey(`verse ${verb}_${options.format}`);
  }
  return definitions.used.flatMap(({ source }) => source ?? []);
}

/** What a document uses of the user's folder: only that, since the document may be given away. */
function copiesFor(base: Library, document: GraphDocument): Required<OwnDefinitions> {
  const library = libraryFor(base, document);
  const canvases = [document, ...Object.values(document.groups ?? {})];
  const types = typesWithin(
    library,
    canvases.flatMap(({ nodes }) => typesIn(nodes)),
  );
  const groups = types.flatMap((type) => {
    const { origin, group } = library.definitions.get(type) ?? {};
    return origin === "user" && group ? [[type, group] as const] : [];
  });

  const items = itemsNeeded(library, types).filter(({ file }) => file.origin === "user");
  const textOf = (file: LibraryFile): string =>
    [...new Set(items.flatMap((source) => (source.file === file ? source.item : [])))]
      .sort((a, b) => a.location.start - b.location.start)
      .map(
        ({ comment, location }) =>
          `${comment ? `${comment}\n` : ""}${file.text.slice(location.start, location.end)}\n`,
      )
      .join("\n");
  const scribbles: Record<string, string> = {};
  for (const file of new Set(items.map((source) => source.file))) {
    const stem = uniqueKey(
      PREFIX + parse(documentNameOf(file.path)).name.slice(0, 70),
      (name) => `${name}.qbl` in { ...document.scribbles, ...scribbles },
    );
    scribbles[`${stem}.qbl`] = textOf(file);
  }
  return { groups: Object.fromEntries(groups), scribbles };
}

function withOwn(document: GraphDocument, own: Required<OwnDefinitions>): GraphDocument {
  const { groups: _groups, scribbles: _scribbles, ...rest } = document;
  const filled = Object.entries(own).filter(([, record]) => Object.keys(record).length > 0);
  return { ...rest, ...Object.fromEntries(filled) };
}

/** The document as it is written to a file: able to open on a machine that lacks the user's library. */
export function withLibraryCopies(library: Library, document: GraphDocument): GraphDocument {
  const { groups, scribbles } = copiesFor(library, document);
  return withOwn(document, {
    groups: { ...groups, ...document.groups },
    scribbles: { ...scribbles, ...document.scribbles },
  });
}

/** Drops the copies that say what this machine's library says, so that the nodes follow the library again. */
export function withoutLibraryCopies(library: Library, document: GraphDocument): GraphDocument {
  if (!document.groups && !document.scribbles) return document;
  const groups = Object.fromEntries(
    Object.entries(document.groups ?? {}).filter(([type, group]) => {
      const known = library.definitions.get(type);
      return known?.origin !== "user" || !equal(known.group, group);
    }),
  );
  const without = (isCopy: (name: string, text: string) => boolean): GraphDocument => {
    const kept = Object.entries(document.scribbles ?? {}).filter(([name, text]) => !isCopy(name, text));
    return withOwn(document, { groups, scribbles: Object.fromEntries(kept) });
  };
  const { scribbles } = copiesFor(
    library,
    without((name) => name.startsWith(PREFIX)),
  );
  return without((name, text) => scribbles[name] === text);
}
