import { access, constants, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { fail } from "#shared/protocol/diagnostic-error";
import { beginFile, makeFolder } from "../documents/atomic-file";
import { failToWrite } from "./file-errors";

/** Makes the file's folder if need be, so that a path that cannot be written is known before a long render. */
export async function prepareOutputFile(path: string): Promise<void> {
  const old = await stat(path).catch(() => undefined);
  if (old && !old.isFile()) {
    fail(
      "cannot-write",
      `Cannot write ${path}: it is ${old.isDirectory() ? "a folder" : "not a plain file"}.`,
    );
  }
  try {
    await makeFolder(dirname(path));
    await access(old ? path : dirname(path), constants.W_OK);
  } catch (error) {
    failToWrite(path, error);
  }
}

/** `write` fills a temporary file, which takes the place of `path` only if all goes well. */
export async function writeOutputFile(
  path: string,
  signal: AbortSignal | undefined,
  write: (temporaryPath: string) => Promise<void>,
): Promise<void> {
  await prepareOutputFile(path);
  try {
    const file = await beginFile(path);
    try {
      await write(file.temporaryPath);
      signal?.throwIfAborted();
      await file.commit();
    } finally {
      await file.discard();
    }
  } catch (error) {
    signal?.throwIfAborted();
    failToWrite(path, error);
  }
}
