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
  EFBIG: "it is larger than the disk allows a file to be",
  EIO: "the disk reported an error",
  EBUSY: "another program is using it",
  ELOOP: "its links lead in a circle",
  ENAMETOOLONG: "its name is too long",
};

/** What the system refused, in words. Anything else is thrown again. */
function reasonOf(error: unknown, missing: string): string {
  const { code, syscall, message } = error as NodeJS.ErrnoException;
  if (code === "ERR_INVALID_ARG_VALUE" && message.includes("null bytes")) return "no file can have that name";
  if (!code || !syscall) throw error;
  return code === "ENOENT" ? missing : (REASONS[code] ?? message);
}

export function failToRead(path: string, error: unknown): never {
  return fail("cannot-read", `Cannot read ${path}: ${reasonOf(error, "there is no such file")}.`);
}

export function failToWrite(path: string, error: unknown): never {
  return fail("cannot-write", `Cannot write ${path}: ${reasonOf(error, "its folder does not exist")}.`);
}
