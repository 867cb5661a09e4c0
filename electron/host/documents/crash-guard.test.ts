import { expect, test } from "vitest";
import type { Job, RunOutcome, RunReport } from "#shared/protocol/engine";
import type { Engine } from "../engine/types";
import { CrashGuard } from "./crash-guard";
import { temporaryFolder } from "./testing/folder";

const DONE: RunOutcome = { status: "done", report: {} as RunReport };
const CRASH: RunOutcome = { status: "failed", failure: { kind: "crash", message: "It stopped." } };
const BUILD_ERROR: RunOutcome = { status: "failed", failure: { kind: "build", program: "p", log: "" } };

function guarded(folder: string, run: Engine["run"]) {
  return new CrashGuard(folder).watch({ run, dispose: async () => {} } as Engine, () => "a.qgraph");
}

async function session(folder: string, outcomes: RunOutcome[]) {
  const engine = guarded(folder, async () => outcomes.shift()!);
  while (outcomes.length > 0) await engine.run({} as Job);
  await engine.dispose();
  return new CrashGuard(folder).crashedLastTime("a.qgraph");
}

test("a document is marked from the run that crashed until one that works", async () => {
  const folder = temporaryFolder();
  expect(await session(folder, [DONE, BUILD_ERROR, { status: "cancelled" }])).toBe(false);
  expect(await session(folder, [DONE, CRASH, { status: "cancelled" }])).toBe(true);
  expect(new CrashGuard(folder).crashedLastTime("b.qgraph")).toBe(false);
  expect(await session(folder, [])).toBe(true);
  expect(await session(folder, [DONE])).toBe(false);
});

test("an app that dies during a run leaves the mark, and one that dies idle does not", async () => {
  const [busy, idle] = [temporaryFolder(), temporaryFolder()];
  void guarded(busy, () => new Promise(() => {})).run({} as Job);
  await guarded(idle, async () => DONE).run({} as Job);
  await expect.poll(() => new CrashGuard(idle).crashedLastTime("a.qgraph"), { timeout: 30_000 }).toBe(false);
  expect(new CrashGuard(busy).crashedLastTime("a.qgraph")).toBe(true);
});

test("a document that is running, or was a moment ago, has not crashed", () => {
  const folder = temporaryFolder();
  const guard = new CrashGuard(folder);
  let key = "a.qgraph";
  const engine = guard.watch({ run: (_job) => new Promise(() => {}) } as Engine, () => key);
  void engine.run({} as Job);
  expect(guard.crashedLastTime("a.qgraph")).toBe(false);
  key = "b.qgraph";
  void engine.run({} as Job);
  const nextLaunch = new CrashGuard(folder);
  expect([nextLaunch.crashedLastTime("a.qgraph"), nextLaunch.crashedLastTime("b.qgraph")]).toEqual([
    false,
    true,
  ]);
});
