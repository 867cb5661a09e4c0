import { access, constants, stat } from "node:fs/promises";
import { fail } from "#shared/protocol/diagnostic-error";
import { failToRead } from "./file-errors";

/** Differs for each version of a file. Rejects with a `DiagnosticError` if it cannot be read. */
export async function keyOf(path: string): Promise<string> {
  try {
    const [stats] = await Promise.all([stat(path), access(path, constants.R_OK)]);
    if (!stats.isFile()) fail("cannot-read", `Cannot read ${path}: it is not a file.`);
    return `${path}:${stats.mtimeMs}:${stats.ctimeMs}:${stats.size}`;
  } catch (error) {
    return failToRead(path, error);
  }
}

/**
 * What was read from the files used last, until they change. Refusals are remembered too, so that a
 * bad file is not read again at every slider move.
 */
export class FileMemory<Content> {
  private readonly remembered = new Map<string, { key: string; content: Promise<Content> }>();

  constructor(
    private readonly fileCount: number,
    private readonly read: (path: string, key: string) => Promise<Content>,
  ) {}

  async get(path: string): Promise<Content> {
    const { remembered } = this;
    const key = await keyOf(path);
    const known = remembered.get(path);
    const entry = known?.key === key ? known : { key, content: this.read(path, key) };
    remembered.delete(path);
    remembered.set(path, entry);
    if (remembered.size > this.fileCount) remembered.delete(remembered.keys().next().value as string);
    return entry.content;
  }
}
