import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { basename } from "node:path";

const PAUSE_MS = 0.05;
const neverNotified = new Int32Array(new SharedArrayBuffer(4));
const ownThread = basename(readlinkSync("/proc/thread-self"));

/** Running, waiting for a processor, or waiting for a page. */
function isAtWork(thread: string): boolean {
  try {
    return /\) [RD] /.test(readFileSync(`/proc/self/task/${thread}/stat`, "utf8"));
  } catch {
    // It has ended.
    return false;
  }
}

/** Blocks until each other thread of this process has been seen asleep. Linux only. */
export function waitForOtherThreads(): void {
  for (const thread of readdirSync("/proc/self/task")) {
    while (thread !== ownThread && isAtWork(thread)) Atomics.wait(neverNotified, 0, 0, PAUSE_MS);
  }
}
