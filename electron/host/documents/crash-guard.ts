import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Engine } from "../engine/types";
import { hashOf } from "./hash";

/** Runs that follow each other this closely, as in a slider's drag, share one mark. */
const LINGER_MS = 300;

/**
 * Marks a document on disk while it runs. The mark outlives an engine that the run brought down, and
 * an app or a machine that it took with it, and then tells the next launch to open the document paused.
 */
export class CrashGuard {
  private marks = new Set<string>();
  private crashed = new Set<string>();
  private runCount = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly directory: string) {}

  /** `key` is what a document is known by from one launch to the next. */
  crashedLastTime(key: string): boolean {
    const mark = this.markOf(key);
    // A mark of our own may say only that a run is under way.
    return this.marks.has(mark) ? this.crashed.has(mark) : existsSync(mark);
  }

  watch(engine: Engine, currentKey: () => string): Engine {
    return {
      listDevices: () => engine.listDevices(),
      stop: () => engine.stop(),
      dispose: () => engine.dispose().finally(() => this.clearMarks()),
      run: async (job, options) => {
        const mark = this.markOf(currentKey());
        this.setMark(mark);
        this.runCount++;
        try {
          const outcome = await engine.run(job, options);
          if (outcome.status === "done") this.crashed.delete(mark);
          if (outcome.status === "failed" && outcome.failure.kind === "crash") this.crashed.add(mark);
          return outcome;
        } finally {
          if (--this.runCount === 0) this.timer = setTimeout(() => this.clearMarks(), LINGER_MS).unref();
        }
      },
    };
  }

  private markOf(key: string): string {
    return join(this.directory, hashOf(key));
  }

  private setMark(mark: string): void {
    clearTimeout(this.timer);
    if (this.marks.has(mark)) return;
    // The window has gone on to another document.
    this.clearMarks();
    try {
      mkdirSync(this.directory, { recursive: true, mode: 0o700 });
      writeFileSync(mark, "");
      this.marks.add(mark);
    } catch {
      // A full disk is no reason not to run.
    }
  }

  private clearMarks(): void {
    for (const mark of this.marks) {
      if (this.crashed.has(mark)) continue;
      try {
        rmSync(mark, { force: true });
        this.marks.delete(mark);
      } catch {
        // The disk has turned read-only. The next run tries again.
      }
    }
  }
}
