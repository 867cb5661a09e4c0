import * as fc from "fast-check";
import { expect } from "vitest";
import { checkDocument } from "#shared/graph/checks/check-document";
import { scopeOf } from "#shared/graph/edits/edit";
import { layoutOf } from "#shared/graph/edits/layout";
import { parseDocument } from "#shared/graph/file/parse-document";
import { printDocument } from "#shared/graph/file/print-document";
import { withGraphComment } from "#shared/graph/from-scribble/graph-comment";
import { ownCode } from "#shared/graph/own-code";
import type { GraphDocument } from "#shared/graph/schema";
import { libraryFor } from "#shared/library/library";
import { PlanCompiler } from "#shared/plan/compile-plan";
import { planGraph } from "#shared/plan/plan-graph";
import { DiagnosticError } from "#shared/protocol/diagnostic-error";
import { library } from "../../pipeline/testing/graphs";
import { resolveInclude } from "../../scribbles/includes";
import { withLibraryCopies, withoutLibraryCopies } from "../../scribbles/library-copies";
import { ChosenFiles } from "../chosen-files";
import { withFullPaths, withRelativePaths } from "../file-paths";

/** `QUIBBLE_FUZZ_RUNS` and `QUIBBLE_FUZZ_SEED` give a longer run, or another. */
export function runs(count: number) {
  const { QUIBBLE_FUZZ_RUNS, QUIBBLE_FUZZ_SEED } = process.env;
  return { numRuns: Number(QUIBBLE_FUZZ_RUNS ?? count), seed: Number(QUIBBLE_FUZZ_SEED ?? 1) };
}

/** A refusal is an answer. Anything else that is thrown is a fault. */
export async function orRefused<Result>(work: () => Promise<Result>) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    expect(error.diagnostics.some(({ severity, message }) => severity === "error" && message)).toBe(true);
    return undefined;
  }
}

/** Does with a document what the app does on opening it, running it and saving it, short of the driver. */
export async function expectUsable(read: GraphDocument) {
  const document = withFullPaths(withoutLibraryCopies(library, read), library.definitions, "/graphs");
  ownCode(document, library);
  checkDocument(libraryFor(library, document), document);
  for (const group of [undefined, ...Object.keys(document.groups ?? {})]) {
    const scope = scopeOf({ library, document, group });
    const boxes = [...layoutOf(scope).values()];
    expect(boxes.length).toBe(Object.keys(scope.nodes).length);
  }

  const saved = withRelativePaths(withLibraryCopies(library, document), library.definitions, "/graphs");
  const text = printDocument(saved);
  const again = parseDocument(text, "again.qgraph");
  expect(again.diagnostics).toEqual([]);
  expect(printDocument(again.document!) === text, "it saves as the same text again").toBe(true);
  withGraphComment("", saved);

  const plan = (graph: GraphDocument, bake: boolean, onOpen = (_file: string): void => {}) =>
    planGraph(library, graph, {
      frame: 3,
      pictureFormat: "srgb8",
      bake,
      openSource: async ({ kind, file }) => {
        onOpen(file);
        return { format: kind === "photo" ? "srgb8" : "number", shape: [8, 8], warnings: [] };
      },
    });
  await orRefused(() => plan(document, true));
  await orRefused(async () => new PlanCompiler(resolveInclude).compile(await plan(document, false)));
  const confined = new ChosenFiles().confine(document, library);
  if (confined !== document || /"@(photo|table)"/.test(text))
    await orRefused(() => plan(confined, false, (file) => expect.fail(`${file} was never chosen`)));
}

type Json = Record<string, unknown>;
type Place = { holder: Json; key: string; field: string };

function placesIn(value: unknown, field = ""): Place[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    // Entries of a list or a record are of one kind, whatever their keys.
    const isEntry = Array.isArray(value) || /^(nodes|groups|scribbles|values|wires|keyframes)$/.test(field);
    const kind = isEntry ? `${field}[]` : key;
    return [{ holder: value as Json, key, field: kind }, ...placesIn(inner, kind)];
  });
}

const NUMBERS = [0, -1, 0.5, 1, 2, 33, 65_537, 2 ** 31, -(2 ** 31), 2 ** 53, 1e39, -1e300, 1e-320];
const TEXTS = [
  "",
  "constructor",
  "toString",
  "a.b",
  "a/b",
  "..",
  "\0",
  "\ud800",
  "İ ı ß 🌀",
  "*/ \\\n",
  "@poem",
];
const VALUES = [
  ...NUMBERS,
  ...TEXTS,
  true,
  false,
  [],
  [1],
  [1, 2],
  [1e300, -1e300, 0, 0],
  Array(65).fill(0.5),
];

/**
 * Real documents after a few changes that keep to the format's shape, so that most get past the schema:
 * parts dropped, doubled, renamed, taken to extremes, or taken from another document.
 */
export function mutatedDocuments(documents: readonly unknown[], types: readonly string[]) {
  const donors = new Map<string, Place[]>();
  for (const place of documents.flatMap((document) => placesIn(document)))
    (donors.get(place.field) ?? donors.set(place.field, []).get(place.field)!).push(place);
  const index = fc.noBias(fc.nat(1_000_000));
  const kinds = [
    "drop",
    "copy",
    "extreme",
    "local",
    "local",
    "foreign",
    "graft",
    "graft",
    "retype",
    "reparent",
  ];
  const change = fc.tuple(fc.noBias(fc.constantFrom(...kinds)), index, index, index);

  return fc.tuple(index, fc.array(change, { minLength: 1, maxLength: 6 })).map(([which, changes]) => {
    const pick = <Item>(items: readonly Item[], at: number): Item => items[at % items.length]!;
    const document = structuredClone(pick(documents, which));
    for (const [kind, a, b, c] of changes) {
      const all = placesIn(document);
      const ofField = (field: string) => all.filter((place) => place.field === field);
      // By field first, so that rare fields are changed as often as common ones.
      const { holder, key, field } = pick(ofField(pick([...new Set(all.map((each) => each.field))], a)), b);
      const copyOf = (place: Place) => structuredClone(place.holder[place.key]);
      const node = pick(ofField("nodes[]"), b);
      const fields = node?.holder[node.key] as Json | undefined;
      if (kind === "drop") Array.isArray(holder) ? holder.splice(Number(key), 1) : delete holder[key];
      else if (kind === "copy")
        holder[Array.isArray(holder) ? holder.length : `${key}-2`] = copyOf({ holder, key, field });
      else if (kind === "extreme") {
        const type = field === "values[]" || field === "default" ? undefined : typeof holder[key];
        holder[key] = structuredClone(
          pick(type === "number" ? NUMBERS : type === "string" ? TEXTS : VALUES, c),
        );
      } else if (kind === "local") holder[key] = copyOf(pick(ofField(field), c));
      else if (kind === "foreign") holder[key] = copyOf(pick(donors.get(field) ?? all, c));
      else if (typeof fields !== "object") continue;
      else if (kind === "graft") {
        const donor = pick(Object.entries(copyOf(pick(donors.get("nodes[]")!, c)) as Json), a);
        fields[donor[0]] = donor[1];
      } else if (kind === "retype")
        fields.type = pick(a % 3 ? types : [...ofField("groups[]").map((each) => each.key), "@poem"], c);
      else fields.parent = pick(Object.keys(node.holder), c);
    }
    return JSON.stringify(document);
  });
}
