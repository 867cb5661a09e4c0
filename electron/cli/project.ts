import { dirname, resolve } from "node:path";
import { parseDocument } from "#shared/graph/file/parse-document";
import { DiagnosticError, fail } from "#shared/protocol/diagnostic-error";
import { lineText, locate } from "#shared/scribble/source";
import type { Diagnostic, SourceFile } from "#shared/scribble/types";
import { readDocumentText } from "../host/documents/sources";
import { readEmbeddedGraph } from "../host/media/png-graph";
import type { Project } from "../host/pipeline/types";
import { loadLibrary } from "../host/scribbles/library-files";
import { printDiagnostics } from "./print";

export interface OpenProject {
  project: Project;
  source: SourceFile;
}

async function readGraphText(path: string): Promise<string> {
  if (!/\.png$/i.test(path)) return readDocumentText(path);
  const hint = "Only a PNG that Quibble Canvas wrote carries one, and other programs may strip it.";
  return (await readEmbeddedGraph(path)) ?? fail("no-graph", `${path} carries no graph.`, { hint });
}

export async function openProject(path: string): Promise<OpenProject> {
  const text = await readGraphText(path);
  const { document, diagnostics } = parseDocument(text, path);
  if (!document) throw new DiagnosticError(diagnostics);
  printDiagnostics(diagnostics);
  const library = loadLibrary();
  return { project: { document, library, directory: dirname(resolve(path)) }, source: { path, text } };
}

/** With no canvas to show a node's fault on, points at the node in its file. */
export function placeInFile(source: SourceFile, diagnostic: Diagnostic): Diagnostic {
  const id = diagnostic.node?.split("/")[0];
  if (diagnostic.location || id === undefined) return diagnostic;
  // Ids hold no character that JSON escapes.
  const pattern = new RegExp(`"${RegExp.escape(id)}"(?=\\s*:\\s*\\{\\s*"type")`);
  const match = pattern.exec(source.text);
  if (!match) return diagnostic;
  const location = locate({ file: source, start: match.index, end: match.index + match[0].length });
  return { ...diagnostic, location, quote: lineText(source, location.line) };
}

/** A failure comes with the library's own faults, which explain a node that is missing from it. */
export async function inFile<Result>(
  { source, project }: OpenProject,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    const placed = error.diagnostics.map((diagnostic) => placeInFile(source, diagnostic));
    const inLibrary = project.library.diagnostics.map(
      (diagnostic): Diagnostic => ({ ...diagnostic, severity: "warning" }),
    );
    throw new DiagnosticError([...placed, ...inLibrary]);
  }
}
