import { basename, dirname, parse } from "node:path";
import { DOCUMENT_LIMITS } from "#shared/graph/file/limits";
import { newDocument } from "#shared/graph/file/new-document";
import { parseDocument } from "#shared/graph/file/parse-document";
import type { GraphDocument } from "#shared/graph/schema";
import type { Library } from "#shared/library/types";
import type { FaultyScribble } from "#shared/protocol/bridge";
import { DiagnosticError, fail } from "#shared/protocol/diagnostic-error";
import type { Diagnostic } from "#shared/scribble/types";
import { withoutLibraryCopies } from "../scribbles/library-copies";
import type { Example } from "./examples";
import { withFullPaths } from "./file-paths";
import { hashOf } from "./hash";
import { byteLengthFor, readBytes, strictText } from "./read-file";
import type { RecoveryCopy } from "./recovery";

/** A document as it was read, with its files named in full. Reading never writes. */
export interface DocumentSource {
  document: GraphDocument;
  warnings: readonly Diagnostic[];
  name: string;
  /** Where Save writes. */
  file?: RecoveryCopy["file"];
  /** Where a copy came from: an example or a picture. */
  copiedFrom?: string;
  /** It holds unsaved work. */
  recovered?: boolean;
  /** Its text came from the page, in place of a faulty scribble's. */
  mended?: boolean;
  faulty?: FaultyScribble;
}

/** Rejects with a `DiagnosticError`. */
export async function readDocumentText(path: string): Promise<string> {
  return strictText(readBytes(path, byteLengthFor(DOCUMENT_LIMITS.fileLength)), path);
}

function parseOrFail(text: string, fileName: string): Pick<DocumentSource, "document" | "warnings"> {
  const { document, diagnostics } = parseDocument(text, fileName);
  if (!document) throw new DiagnosticError(diagnostics);
  return { document, warnings: diagnostics };
}

/** An untitled copy of `text`, which was found in the file at `path`. */
export function sourceFromText(text: string, path: string, library: Library): DocumentSource {
  const { document, warnings } = parseOrFail(text, basename(path));
  return {
    document: withFullPaths(withoutLibraryCopies(library, document), library.definitions, dirname(path)),
    warnings,
    name: parse(path).name,
    copiedFrom: path,
  };
}

export async function sourceFromFile(path: string, library: Library): Promise<DocumentSource> {
  const text = await readDocumentText(path);
  return { ...sourceFromText(text, path, library), file: { path, hash: hashOf(text) } };
}

export async function sourceFromExample({ path, title }: Example, library: Library): Promise<DocumentSource> {
  return { ...sourceFromText(await readDocumentText(path), path, library), name: title };
}

export function sourceFromCopy(copy: RecoveryCopy | undefined): DocumentSource {
  if (!copy) fail("damaged-copy", "This recovery copy cannot be read.");
  const { name, file, text } = copy;
  return { ...parseOrFail(text, name), name, file, recovered: true };
}

export function emptySource(): DocumentSource {
  return { document: newDocument(), warnings: [], name: "Untitled" };
}
