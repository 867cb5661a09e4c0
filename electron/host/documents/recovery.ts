import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { StateFile } from "./state-file";

export const MAX_EARLIER_COPIES = 30;

const copySchema = z.object({
  name: z.string(),
  file: z
    .object({
      path: z.string(),
      /** Of the file as the document last read or wrote it. */
      hash: z.string(),
      /** Of what a save was about to write there. */
      nextHash: z.string().optional(),
    })
    .optional(),
  /** The document as `.qgraph` text, with its files named in full. */
  text: z.string(),
});

export type RecoveryCopy = z.infer<typeof copySchema>;

export interface EarlierCopy {
  id: string;
  name: string;
  timeMs: number;
}

/**
 * Unsaved work, kept in the app's own folder. `open/` holds one copy for each edited document, so
 * what lies there at launch was left by a crash. `earlier/` holds snapshots and discarded work.
 */
export class Recovery {
  constructor(
    private readonly directory: string,
    private readonly onEarlierChanged: () => void,
  ) {}

  /** Where the open document with this id keeps its copy. */
  slot(id: string): StateFile<RecoveryCopy> {
    return new StateFile(join(this.directory, "open", `${id}.json`), copySchema, { retries: true });
  }

  /** The ids of the documents that were open and edited when the app last died. */
  leftOpen(): string[] {
    return this.idsIn("open");
  }

  /** Moves a copy that cannot be opened out of the next launch's way. Returns where it now lies. */
  async setAside(id: string): Promise<string> {
    const { path } = this.slot(id);
    const aside = join(this.directory, `unreadable-${id}.json`);
    return rename(path, aside).then(
      () => aside,
      () => path,
    );
  }

  async keep(copy: RecoveryCopy): Promise<void> {
    // The menu is made from file names alone, so that launching reads none of the copies.
    const name = Buffer.from([...copy.name].slice(0, 36).join("")).toString("base64url");
    await this.earlierFile(`${Date.now()}.${name}.${randomUUID().slice(0, 8)}`).set(copy);
    for (const { id } of this.earlier().slice(MAX_EARLIER_COPIES))
      await rm(this.earlierPath(id), { force: true });
    this.onEarlierChanged();
  }

  /** Newest first. */
  earlier(): EarlierCopy[] {
    return this.idsIn("earlier")
      .map((id) => {
        const [timeMs, name = ""] = id.split(".");
        return { id, name: Buffer.from(name, "base64url").toString(), timeMs: Number(timeMs) };
      })
      .filter(({ timeMs }) => timeMs > 0)
      .sort((a, b) => b.timeMs - a.timeMs);
  }

  earlierFile(id: string): StateFile<RecoveryCopy> {
    return new StateFile(this.earlierPath(id), copySchema);
  }

  private earlierPath(id: string): string {
    return join(this.directory, "earlier", `${id}.json`);
  }

  private idsIn(folder: string): string[] {
    try {
      const names = readdirSync(join(this.directory, folder));
      return names.filter((name) => name.endsWith(".json")).map((name) => name.slice(0, -".json".length));
    } catch {
      // A folder that cannot be listed cannot be written either, which the first edit reports.
      return [];
    }
  }
}
