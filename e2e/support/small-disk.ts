import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";

const UNSHARE = ["--user", "--map-root-user", "--mount"];

/**
 * A real file system of a few megabytes. It is mounted in a namespace of its own, which needs no root and
 * leaves nothing mounted, so only commands that run `through` it see it at `path`.
 */
export async function mountSmallDisk(path: string) {
  mkdirSync(path, { recursive: true });
  const script = 'mount -t tmpfs -o size=16m tmpfs "$0" && echo && exec cat';
  const holder = spawn("unshare", [...UNSHARE, "sh", "-c", script, path], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  await Promise.race([
    once(holder.stdout, "data"),
    once(holder, "exit").then(() => Promise.reject(new Error(`No disk could be mounted at ${path}.`))),
  ]);
  const enter = [`--target=${holder.pid}`, "--user", "--mount", "--preserve-credentials"];
  /** A file on the disk, as the test itself reaches it. */
  const reach = (...names: string[]) => join(`/proc/${holder.pid}/root`, path, ...names);
  // It is refused while the app has a file open for writing.
  const remount = (mode: string) =>
    expect(() => execFileSync("nsenter", [...enter, "mount", "-o", `remount,bind,${mode}`, path])).toPass();
  return {
    path,
    through: ["nsenter", ...enter],
    reach,
    faults: {
      full: {
        begin() {
          try {
            writeFileSync(reach("filler"), Buffer.alloc(17 * 2 ** 20));
          } catch (error) {
            if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
          }
        },
        end: () => rmSync(reach("filler")),
      },
      "read-only": { begin: () => remount("ro"), end: () => remount("rw") },
    },
    unmount: () => void holder.stdin.end(),
  };
}
