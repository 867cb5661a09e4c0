import { mkdir, open, readlink, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { temporaryPathIn } from "./temporary-files";

/** A file being written under another name. Until `commit`, its destination is untouched. */
export interface PendingFile {
  temporaryPath: string;
  commit(): Promise<void>;
  /** Does nothing after `commit`. */
  discard(): Promise<void>;
}

/** With the folders above it. Node's own way reports a read-only disk as a missing folder. */
export async function makeFolder(path: string, mode?: number): Promise<void> {
  try {
    await mkdir(path, { recursive: true, mode });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT" || dirname(path) === path) throw error;
    await makeFolder(dirname(path), mode);
    await mkdir(path, { mode });
  }
}

/** Follows links, also one whose target does not exist yet. */
async function finalTarget(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    const link = await readlink(path).catch(() => undefined);
    return link === undefined ? path : finalTarget(resolve(await realpath(dirname(path)), link));
  }
}

/** A file that is replaced keeps its mode, its owner where we may set it, and the links that lead to it. */
export async function beginFile(path: string): Promise<PendingFile> {
  const target = await finalTarget(path);
  const old = await stat(target).catch(() => undefined);
  // A device or a pipe is written to, never replaced.
  if (old && !old.isFile() && !old.isDirectory()) {
    return { temporaryPath: target, commit: async () => {}, discard: async () => {} };
  }
  // Renaming would replace a read-only file without complaint.
  if (old) await (await open(target, "r+")).close();
  const temporaryPath = await temporaryPathIn(dirname(target));
  await writeFile(temporaryPath, "", { flag: "wx", mode: old && 0o600 });
  return {
    temporaryPath,
    async commit(): Promise<void> {
      const file = await open(temporaryPath, "r+");
      try {
        if (old) {
          // Only root may give a file away, and some file systems have neither owners nor modes.
          await file.chown(old.uid, old.gid).catch(() => {});
          await file.chmod(old.mode).catch(() => {});
        }
        await file.sync();
      } finally {
        await file.close();
      }
      await rename(temporaryPath, target);
    },
    discard: () => rm(temporaryPath, { force: true }),
  };
}

async function syncFolder(path: string): Promise<void> {
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}

/**
 * Whenever the process dies or the disk fills, the file is either the old one or the new one.
 * The write-file-atomic package cannot promise that: it takes a short write for a whole one.
 */
export async function writeFileAtomically(path: string, data: string | Uint8Array): Promise<void> {
  const file = await beginFile(path);
  try {
    await writeFile(file.temporaryPath, data);
    await file.commit();
  } finally {
    await file.discard();
  }
  // A power cut could otherwise undo the renaming after the recovery copy has gone. Windows cannot do this.
  await syncFolder(dirname(file.temporaryPath)).catch(() => {});
}
