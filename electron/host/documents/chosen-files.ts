import type { GraphDocument } from "#shared/graph/schema";
import type { Library } from "#shared/library/types";
import { mapFilePaths } from "./file-paths";
import type { DocumentSource } from "./sources";

/** The server of a Windows path such as `\\server\share\photo.png`. A device counts as one. */
function serverOf(path: string): string | undefined {
  return /^\\\\((?:[?.]\\(?:UNC\\)?)?[^\\]*)/i.exec(path)?.[1]?.toLowerCase();
}

/** The files that the user picked or dropped, or that a document they opened names. The page gets no others. */
export class ChosenFiles {
  private readonly paths = new Set<string>();
  /** Windows logs in to any server that a path names, so a document may name only those that the user has used. */
  private readonly servers = new Set<string | undefined>([undefined]);
  private readonly savedHashes = new Set<string>();

  add(path: string): string {
    this.paths.add(path);
    this.servers.add(serverOf(path));
    return path;
  }

  has(path: string): boolean {
    return this.paths.has(path) && this.servers.has(serverOf(path));
  }

  /** The page gave this file its text, and must not widen its own reach by having it opened again. */
  noteSaved(hash: string): void {
    this.savedHashes.add(hash);
  }

  addAllIn({ document, file, copiedFrom, mended }: DocumentSource, library: Library): void {
    if (mended || (file && this.savedHashes.has(file.hash))) return;
    this.servers.add(serverOf(file?.path ?? copiedFrom ?? ""));
    mapFilePaths(document, library.definitions, (path) => {
      this.paths.add(path);
      return path;
    });
  }

  /** Any other file is left out, so that its node asks for one to be chosen. */
  confine(document: GraphDocument, library: Library): GraphDocument {
    return mapFilePaths(document, library.definitions, (path) => (this.has(path) ? path : ""));
  }
}
