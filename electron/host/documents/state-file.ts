import { readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname } from "node:path";
import type { z } from "zod";
import { failToWrite } from "../media/file-errors";
import { makeFolder, writeFileAtomically } from "./atomic-file";

const RETRY_MS = 3000;

/**
 * One of the app's own JSON files. Changes are written in order, and those that wait share one write.
 */
export class StateFile<Value> {
  /** Undefined while the file is missing or damaged. */
  value: Value | undefined;
  private writes: Promise<void> = Promise.resolve();
  /** The write that has not begun yet. */
  private waiting: Promise<void> | undefined;
  private retry: NodeJS.Timeout | undefined;
  /** The last write failed. */
  isBehind = false;

  constructor(
    readonly path: string,
    schema: z.ZodType<Value>,
    /** With `retries`, a write that fails is tried again until it works. */
    private readonly options: { retries?: boolean } = {},
  ) {
    try {
      this.value = schema.parse(JSON.parse(new TextDecoder().decode(readFileSync(path))));
    } catch {
      this.value = undefined;
    }
  }

  /** Undefined removes the file. Rejects with a `DiagnosticError`. */
  set(value: Value | undefined): Promise<void> {
    this.value = value;
    clearTimeout(this.retry);
    this.waiting ??= this.writes
      .catch(() => {})
      .then(() => {
        this.waiting = undefined;
        return this.write(this.value);
      });
    this.writes = this.waiting;
    return this.writes;
  }

  /** Resolves once every change so far has been written, or has failed one more try. */
  settled(): Promise<void> {
    return (this.isBehind ? this.set(this.value) : this.writes).catch(() => {});
  }

  private async write(value: Value | undefined): Promise<void> {
    try {
      if (value === undefined) await rm(this.path, { force: true });
      else {
        await makeFolder(dirname(this.path), 0o700);
        await writeFileAtomically(this.path, `${JSON.stringify(value)}\n`);
      }
      this.isBehind = false;
    } catch (error) {
      this.isBehind = true;
      clearTimeout(this.retry);
      if (this.options.retries) this.retry = setTimeout(() => void this.settled(), RETRY_MS).unref();
      failToWrite(this.path, error);
    }
  }
}
