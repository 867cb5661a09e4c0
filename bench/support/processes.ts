// What a process and all below it use, from Linux's /proc. Elsewhere only wall times are known.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { packageDirectory } from "../../electron/host/paths";
import type { Cost } from "./scaling";

const SAMPLE_MS = 25;
const TICK_MS = 10;

/** A process may end at any moment. */
function unlessGone<Result>(read: () => Result, otherwise: Result): Result {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

const textOf = (path: string): string => unlessGone(() => readFileSync(path, "utf8"), "");

const threadsOf = (pid: number): string[] =>
  unlessGone(() => readdirSync(`/proc/${pid}/task`), []).map((thread) => `/proc/${pid}/task/${thread}`);

function familyOf(pid: number): number[] {
  const children = threadsOf(pid).flatMap((thread) => textOf(`${thread}/children`).match(/\d+/g) ?? []);
  return [pid, ...children.map(Number).flatMap(familyOf)];
}

const peakMegabytesOf = (pid: number): number =>
  Number(/VmHWM:\s*(\d+)/.exec(textOf(`/proc/${pid}/status`))?.[1] ?? 0) / 1000;

const sum = (values: Iterable<number>): number => [...values].reduce((total, value) => total + value, 0);

function cpuMsByThread(family: readonly number[]): Map<string, number> {
  return new Map(
    family
      .flatMap(threadsOf)
      .map((thread) => [thread, Number(textOf(`${thread}/schedstat`).split(" ")[0]) / 1e6]),
  );
}

/** What `work` costs a running program. Memory is the sum of its processes' resident peaks meanwhile. */
export async function costWithin(pid: number, work: () => Promise<unknown>): Promise<Cost> {
  for (const each of familyOf(pid))
    unlessGone(() => writeFileSync(`/proc/${each}/clear_refs`, "5"), undefined);
  const before = cpuMsByThread(familyOf(pid));
  const start = performance.now();
  await work();
  const ms = performance.now() - start;
  const family = familyOf(pid);
  const used = [...cpuMsByThread(family)].map(([thread, now]) =>
    Math.max(0, now - (before.get(thread) ?? 0)),
  );
  return { ms, cpuMs: sum(used), peakMegabytes: sum(family.map(peakMegabytesOf)) };
}

/** Of the children that have ended, and theirs. */
const childCpuMs = (): number =>
  TICK_MS * sum(textOf("/proc/self/stat").replace(/.*\) /, "").split(" ").slice(13, 15).map(Number));

/** Runs the built command line in `folder`, with the kernel cache `folder/cache`. Throws if it fails. */
export async function quibble(folder: string, ...words: string[]): Promise<Cost & { stdout: string }> {
  const [start, cpuBefore] = [performance.now(), childCpuMs()];
  const running = promisify(execFile)(
    process.execPath,
    [join(packageDirectory, "out/main/cli.js"), ...words],
    {
      cwd: folder,
      env: { ...process.env, XDG_CACHE_HOME: join(folder, "cache") },
      maxBuffer: 2 ** 28,
    },
  );
  const peaks = new Map<number, number>();
  const sampler = setInterval(() => {
    for (const pid of familyOf(running.child.pid as number))
      peaks.set(pid, peakMegabytesOf(pid) || (peaks.get(pid) ?? 0));
  }, SAMPLE_MS);
  const { stdout } = await running.finally(() => clearInterval(sampler));
  return {
    ms: performance.now() - start,
    cpuMs: childCpuMs() - cpuBefore,
    peakMegabytes: sum(peaks.values()),
    stdout,
  };
}

/** Waits until a program has all but stopped working for `quietMs`, or for half a minute. */
export async function untilQuiet(pid: number, quietMs: number): Promise<void> {
  const deadline = performance.now() + 30_000;
  while ((await costWithin(pid, () => sleep(quietMs))).cpuMs > 10 && performance.now() < deadline);
}
