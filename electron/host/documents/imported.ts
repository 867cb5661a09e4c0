import { dirname, parse, resolve } from "node:path";
import { checkDocument } from "#shared/graph/checks/check-document";
import { readGraphComment } from "#shared/graph/from-scribble/graph-comment";
import { importScribble } from "#shared/graph/from-scribble/import-scribble";
import { type WriteScribble, withEditedLiterals } from "#shared/graph/from-scribble/literal-edits";
import type { GraphDocument } from "#shared/graph/schema";
import { libraryFor } from "#shared/library/library";
import type { Library } from "#shared/library/types";
import type { FaultyScribble } from "#shared/protocol/bridge";
import { DiagnosticError } from "#shared/protocol/diagnostic-error";
import { compile } from "#shared/scribble/compile";
import type { Diagnostic } from "#shared/scribble/types";
import { exportScribble } from "../pipeline/export-code";
import { openScribble } from "../scribbles/includes";
import { withoutLibraryCopies } from "../scribbles/library-copies";
import { withFullPaths } from "./file-paths";
import { leadsDownward } from "./read-file";
import { type DocumentSource, emptySource } from "./sources";

const NOT_AS_EXPORTED: Diagnostic = {
  severity: "warning",
  code: "edited-export",
  message:
    "This file was exported from a graph, but that graph no longer gives its code. The code was imported as it stands.",
};

function exporter(library: Library, path: string): WriteScribble {
  const { dir, name } = parse(resolve(path));
  return async (document) => {
    try {
      return await exportScribble({ library, document, directory: dir }, name);
    } catch (error) {
      if (error instanceof DiagnosticError) return undefined;
      throw error;
    }
  };
}

const isCodeBelow = (written: string): boolean => leadsDownward(written) && /\.(qbl|cl|h)$/i.test(written);

function lacksNodes(library: Library, document: GraphDocument): boolean {
  return checkDocument(libraryFor(library, document), document).some(({ code }) => code === "unknown-node");
}

/** A scribble or OpenCL C file as an untitled graph. Rejects with a `DiagnosticError` if it does not compile. */
export async function sourceFromScribble(
  path: string,
  library: Library,
  { source, resolveInclude } = openScribble(path),
): Promise<DocumentSource> {
  const { text } = source;
  const comment = readGraphComment(text);
  let exported = comment?.document && !lacksNodes(library, comment.document) ? comment.document : undefined;
  if (exported && comment?.isEdited)
    exported = await withEditedLiterals(library, exported, comment.code, exporter(library, path));
  const document =
    exported ??
    (await importScribble({ ...source, text: comment?.code ?? text }, { library, resolveInclude }));
  return {
    document: withFullPaths(withoutLibraryCopies(library, document), library.definitions, dirname(path)),
    warnings: comment && !exported ? [NOT_AS_EXPORTED] : [],
    name: parse(path).name,
    copiedFrom: path,
  };
}

/** `text` takes the faulty file's place. It comes from the page, so it includes only code that the file could mean. */
export async function sourceFromMended(
  path: string,
  library: Library,
  faulty: FaultyScribble,
  text: string,
): Promise<DocumentSource> {
  const { source, resolveInclude } = openScribble(path);
  const imported = await sourceFromScribble(path, library, {
    source: { ...source, text },
    resolveInclude: (written, from) => {
      const isNew = from === source.path && !faulty.includes.some((include) => include.written === written);
      return isNew && !isCodeBelow(written) ? undefined : resolveInclude(written, from);
    },
  });
  // The mending is in no file yet.
  return { ...imported, recovered: true, mended: true };
}

/** As `sourceFromScribble`, but a file that does not compile gives an empty graph, with the text for the user to mend. */
export async function sourceOrFaultyText(path: string, library: Library): Promise<DocumentSource> {
  const { source, resolveInclude } = openScribble(path);
  try {
    return await sourceFromScribble(path, library, { source, resolveInclude });
  } catch (error) {
    const includes: FaultyScribble["includes"] = [];
    const { program } = compile(source, {
      resolveInclude: (written, from) => {
        const file = resolveInclude(written, from);
        if (file) includes.push({ written, from, file });
        return file;
      },
    });
    if (program) throw error;
    return { ...emptySource(), name: parse(path).name, copiedFrom: path, faulty: { ...source, includes } };
  }
}
