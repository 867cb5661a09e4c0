import type { GraphDocument } from "#shared/graph/schema";
import type { Library } from "#shared/library/types";
import { mapFilePaths } from "./file-paths";

/** The files that the user picked or dropped, or that a document they opened names. The page gets no others. */
export class ChosenFiles {
  private readonly paths = new Set<string>();

  add(path: string): string {
    this.paths.add(path);
    return path;
  }

  has(path: string): boolean {
    return this.paths.has(path);
  }

  addAllIn(document: GraphDocument, library: Library): void {
    mapFilePaths(document, library.definitions, (path) => this.add(path));
  }

  /** Any other file is left out, so that its node asks for one to be chosen. */
  confine(document: GraphDocument, library: Library): GraphDocument {
    return mapFilePaths(document, library.definitions, (path) => (this.paths.has(path) ? path : ""));
  }
}
