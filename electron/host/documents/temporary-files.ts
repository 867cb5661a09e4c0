import { randomBytes } from "node:crypto";
import { readlinkSync } from "node:fs";
import { lstat, readdir, rm } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { hashOf } from "./hash";

/** After this long without a write, a file is abandoned whoever began it. */
export const ABANDONED_AFTER_MS = 7 * 24 * 3_600_000;

const NAME = /^\.quibble-(?:(?<place>[0-9a-f]{8})-(?<pid>\d+)-)?[0-9a-f]{12}\.tmp$/;

/** Where our process ids mean something. Other machines and containers may write to the same folder. */
function placeOfProcess(): string {
  try {
    return hostname() + readlinkSync("/proc/self/ns/pid");
  } catch {
    return hostname();
  }
}

const place = hashOf(placeOfProcess()).slice(0, 8);
const sweeps = new Map<string, Promise<void>>();

export function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

async function sweep(folder: string): Promise<void> {
  const removals = (await readdir(folder).catch(() => [])).map(async (name) => {
    const writer = NAME.exec(name)?.groups;
    if (!writer) return;
    const path = join(folder, name);
    const isDead = writer.place === place && hasEnded(Number(writer.pid));
    if (isDead || Date.now() - (await lstat(path)).mtimeMs > ABANDONED_AFTER_MS) await rm(path);
  });
  await Promise.allSettled(removals);
}

/** A new name in `folder`. The first call for a folder clears away what killed processes left there. */
export async function temporaryPathIn(folder: string): Promise<string> {
  if (!sweeps.has(folder)) sweeps.set(folder, sweep(folder));
  await sweeps.get(folder);
  return join(folder, `.quibble-${place}-${process.pid}-${randomBytes(6).toString("hex")}.tmp`);
}
