import { z } from "zod";
import type { GraphDocument } from "#shared/graph/schema";
import { hashOf } from "./hash";
import { StateFile } from "./state-file";

function hashesOf(document: GraphDocument): string[] {
  return Object.values(document.scribbles ?? {}).map(hashOf);
}

/** The scribbles that the user agreed to run, and those of our examples. On a CPU device they are native code. */
export class TrustedCode {
  private readonly file: StateFile<string[]>;

  constructor(path: string) {
    this.file = new StateFile(path, z.array(z.string()));
  }

  covers(document: GraphDocument): boolean {
    return hashesOf(document).every((hash) => this.file.value?.includes(hash));
  }

  async add(document: GraphDocument): Promise<void> {
    if (this.covers(document)) return;
    await this.file.set([...new Set([...(this.file.value ?? []), ...hashesOf(document)])]);
  }
}
