import { mkdirSync, mkdtempSync, readdirSync, rmSync, statfsSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const ABANDONED_AFTER_MS = 60 * 60 * 1000;
/** PoCL writes each program several times over, and on a full disk says only that the build failed. */
const NEEDED_BYTE_LENGTH = 2 ** 26;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

export function removeScratch(directory: string): void {
  try {
    rmSync(directory, { recursive: true, force: true });
  } catch {
    // A later start sweeps it up.
  }
}

function createIn(cacheDirectory: string): string | undefined {
  const parent = resolve(cacheDirectory, "pocl");
  try {
    mkdirSync(parent, { recursive: true });
    for (const name of readdirSync(parent)) {
      const pid = /^(\d+)-/.exec(name)?.[1];
      // The age spares a host in another container, whose process is not visible here.
      const modifiedMs = statSync(join(parent, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (pid && Date.now() - modifiedMs > ABANDONED_AFTER_MS && !isRunning(Number(pid)))
        removeScratch(join(parent, name));
    }
    const { bavail, bsize } = statfsSync(parent);
    return bavail * bsize < NEEDED_BYTE_LENGTH ? undefined : mkdtempSync(join(parent, `${process.pid}-`));
  } catch {
    return undefined;
  }
}

/**
 * Makes a folder for one process's PoCL files. PoCL's own cache has no size limit and no checksums, and
 * ours already holds the machine code. Where no folder can be made, PoCL keeps to its usual one.
 */
export function createScratch(cacheDirectory: string): string | undefined {
  try {
    return createIn(cacheDirectory) ?? mkdtempSync(join(tmpdir(), "quibble-pocl-"));
  } catch {
    return undefined;
  }
}
