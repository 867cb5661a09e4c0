import { DiagnosticError } from "../../protocol/diagnostic-error";
import type { Diagnostic } from "../../scribble/types";
import { documentSchema, type GraphDocument } from "../schema";
import { JsonSource } from "./json-source";
import { DOCUMENT_LIMITS } from "./limits";
import { migrate } from "./migrations";
import { refusePast, repairGroups, repairNodes } from "./repair";

export interface ParsedDocument {
  /** Absent if the text is refused. */
  document?: GraphDocument;
  /** With a document, warnings of what was mended. Without one, the errors. */
  diagnostics: Diagnostic[];
}

/** Reads a `.qgraph` file as far as it can be read. Whether the graph makes sense is for `checkDocument`. */
export function parseDocument(text: string, fileName: string): ParsedDocument {
  try {
    const source = new JsonSource({ path: fileName, text });
    const document = source.validate(documentSchema, migrate(source, fileName, "a Quibble Canvas document"));
    for (const side of ["width", "height"] as const) {
      refusePast(source, [side], document[side], DOCUMENT_LIMITS.pictureSide, "pixels");
    }
    const { frameCount = 0, framesPerSecond = 0 } = document.timeline ?? {};
    refusePast(source, ["timeline", "frameCount"], frameCount, DOCUMENT_LIMITS.frameCount, "frames");
    refusePast(
      source,
      ["timeline", "framesPerSecond"],
      framesPerSecond,
      DOCUMENT_LIMITS.framesPerSecond,
      "frames a second",
    );
    repairNodes(source, ["nodes"], document.nodes);
    repairGroups(source, document.groups);
    return { document, diagnostics: source.warnings };
  } catch (error) {
    if (error instanceof DiagnosticError) return { diagnostics: [...error.diagnostics] };
    throw error;
  }
}
