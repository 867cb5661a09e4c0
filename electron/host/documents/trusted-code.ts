import { z } from "zod";
import { ownCode } from "#shared/graph/own-code";
import type { GraphDocument } from "#shared/graph/schema";
import type { Library, LibraryFile } from "#shared/library/types";
import { withLibraryCopies } from "../scribbles/library-copies";
import { hashOf } from "./hash";
import { StateFile } from "./state-file";

/** As many as there are steps to undo. What is saved is remembered for good. */
const MAX_TYPED_COUNT = 1000;

/** The code that the user wrote or agreed to run, and that of our examples. On a CPU device it is native code. */
export class TrustedCode {
  private readonly file: StateFile<string[]>;
  private readonly typed: StateFile<string[]>;

  constructor(
    path: string,
    private readonly library: { readonly files: readonly LibraryFile[]; readonly library: Library },
  ) {
    this.file = new StateFile(path, z.array(z.string()));
    this.typed = new StateFile(path.replace(/\.json$/, "-typed.json"), z.array(z.string()));
  }

  private hashesOf(document: GraphDocument): string[] {
    return Object.values(ownCode(document, this.library.library)).map(hashOf);
  }

  private has(hash: string): boolean {
    return [this.file, this.typed].some(({ value }) => value?.includes(hash));
  }

  covers(document: GraphDocument): boolean {
    return this.hashesOf(document).every((hash) => this.has(hash));
  }

  async add(document: GraphDocument): Promise<void> {
    const added = this.hashesOf(document).filter((hash) => !this.file.value?.includes(hash));
    if (added.length > 0) await this.file.set([...(this.file.value ?? []), ...new Set(added)]);
  }

  /** Editing code from elsewhere is no consent to it. Takes effect at once, even if it cannot be written. */
  addEdit(before: readonly string[], after: readonly string[]): void {
    const isTrusted = (text: string): boolean =>
      this.has(hashOf(text)) || this.library.files.some((file) => file.text === text);
    if (!before.every(isTrusted)) return;
    const hashes = after.map(hashOf);
    const earlier = (this.typed.value ?? []).filter((hash) => !hashes.includes(hash));
    this.typed.set([...earlier.slice(-MAX_TYPED_COUNT), ...hashes]).catch(() => {});
  }

  /** The document is being written out. If it may run now, then that file may too, however much later. */
  async keep(document: GraphDocument): Promise<void> {
    if (this.covers(document))
      await this.add(withLibraryCopies(this.library.library, document)).catch(() => {});
  }
}
