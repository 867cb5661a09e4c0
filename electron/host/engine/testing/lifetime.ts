import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { RunPlan } from "#shared/plan/types";
import type { Job } from "#shared/protocol/engine";
import type { RunOptions } from "../types";
import { startTestEngine } from "./engine";
import { jobOf } from "./plans";

/** A folder that lasts for the running test. */
export function scratchDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), "quibble-engine-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** An engine that lasts for the running test. */
export async function ownEngine(options?: Parameters<typeof startTestEngine>[0]) {
  const engine = await startTestEngine(options);
  onTestFinished(() => engine.dispose());
  return {
    ...engine,
    pid: async () => (await engine.statistics()).pid,
    runPlan: (plan: RunPlan, more?: Partial<Job>, runOptions?: RunOptions) =>
      engine.run(jobOf(engine.deviceId, plan, more), runOptions),
  };
}
