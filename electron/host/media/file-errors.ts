import { fail } from "#shared/protocol/diagnostic-error";

const REASONS: Record<string, string> = {
  EACCES: "permission was denied",
  EPERM: "permission was denied",
  EISDIR: "it is a folder",
  ENOTDIR: "part of its path is not a folder",
  EEXIST: "part of its path is not a folder",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EROFS: "the disk is read-only",
};

/** What the system refused, in words. Anything else is thrown again. */
function reasonOf(error: unknown, missing: string): string {
  const { code, syscall, message } = error as NodeJS.ErrnoException;
  if (!code || !syscall) throw error;
  return code === "ENOENT" ? missing : (REASONS[code] ?? message);
}

export function failToRead(path: string, error: unknown): never {
  return fail("cannot-read", `Cannot read ${path}: ${reasonOf(error, "there is no such file")}.`);
}

export function failToWrite(path: string, error: unknown): never {
  return fail("cannot-write", `Cannot write ${path}: ${reasonOf(error, "its folder does not exist")}.`);
}
