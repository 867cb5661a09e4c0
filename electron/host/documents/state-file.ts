import { readFileSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { dirname } from "node:path";
import type { z } from "zod";
import { failToWrite } from "../media/file-errors";
import { writeFileAtomically } from "./atomic-file";

/** One of the app's own JSON files. Changes are written in order, and those that wait share one write. */
export class StateFile<Value> {
  /** Undefined while the file is missing or damaged. */
  value: Value | undefined;
  private writes: Promise<void> = Promise.resolve();
  /** The write that has not begun yet. */
  private waiting: Promise<void> | undefined;

  constructor(
    readonly path: string,
    schema: z.ZodType<Value>,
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
    this.waiting ??= this.settled().then(() => {
      this.waiting = undefined;
      return this.write(this.value);
    });
    this.writes = this.waiting;
    return this.writes;
  }

  /** Resolves once every change so far has been written or has failed. */
  settled(): Promise<void> {
    return this.writes.catch(() => {});
  }

  private async write(value: Value | undefined): Promise<void> {
    try {
      if (value === undefined) return await rm(this.path, { force: true });
      await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
      await writeFileAtomically(this.path, `${JSON.stringify(value)}\n`);
    } catch (error) {
      failToWrite(this.path, error);
    }
  }
}
