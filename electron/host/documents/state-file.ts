import { readFileSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { dirname } from "node:path";
import type { z } from "zod";
import { failToWrite } from "../media/file-errors";
import { writeFileAtomically } from "./atomic-file";

/** One of the app's own JSON files. Changes are written in order, and one that is overtaken is skipped. */
export class StateFile<Value> {
  /** Undefined while the file is missing or damaged. */
  value: Value | undefined;
  private writes: Promise<void> = Promise.resolve();
  private changeCount = 0;

  constructor(
    readonly path: string,
    schema: z.ZodType<Value>,
  ) {
    try {
      this.value = schema.parse(JSON.parse(readFileSync(path, "utf8")));
    } catch {
      this.value = undefined;
    }
  }

  /** Undefined removes the file. Rejects with a `DiagnosticError`. */
  set(value: Value | undefined): Promise<void> {
    this.value = value;
    const change = ++this.changeCount;
    this.writes = this.settled().then(() => (change === this.changeCount ? this.write(value) : undefined));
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
