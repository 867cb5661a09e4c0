import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";

const DIGEST_BYTES = 32;
const MAX_BYTES = 256 * 2 ** 20;
/** An entry, or the temporary file of a process that was killed while writing one. */
const OWN_FILE = /^[0-9a-f]{64}\.bin/;

function digest(key: string, binary: Uint8Array): Buffer {
  return createHash("sha256").update(key).update(binary).digest();
}

/**
 * Program binaries on disk, each after a checksum, because drivers crash on damaged ones. Files appear
 * whole or not at all, so processes can share the folder. No fault of the disk fails a run: the
 * program is built again.
 */
export class BinaryStore {
  private bytesUntilTrim = 0;

  constructor(
    private readonly directory: string,
    private readonly maxBytes = MAX_BYTES,
  ) {}

  /** `key` is a SHA-256 digest in hexadecimal. */
  async read(key: string): Promise<Uint8Array | undefined> {
    try {
      const file = await readFile(this.pathOf(key));
      const binary = file.subarray(DIGEST_BYTES);
      if (!digest(key, binary).equals(file.subarray(0, DIGEST_BYTES))) return undefined;
      utimes(this.pathOf(key), new Date(), new Date()).catch(() => {});
      return binary;
    } catch {
      return undefined;
    }
  }

  async write(key: string, binary: Uint8Array): Promise<void> {
    try {
      await mkdir(this.directory, { recursive: true });
      const temporaryPath = `${this.pathOf(key)}.${process.pid}`;
      await writeFile(temporaryPath, [digest(key, binary), binary]);
      await rename(temporaryPath, this.pathOf(key));
      this.bytesUntilTrim -= binary.length;
      if (this.bytesUntilTrim < 0) await this.trim();
    } catch {
      // See the class comment.
    }
  }

  private pathOf(key: string): string {
    return join(this.directory, `${key}.bin`);
  }

  /** Removes the entries unused for longest, leaving room so that few writes pay for the survey. */
  private async trim(): Promise<void> {
    this.bytesUntilTrim = this.maxBytes / 8;
    const names = (await readdir(this.directory)).filter((name) => OWN_FILE.test(name));
    const found = await Promise.allSettled(
      names.map(async (name) => ({ name, ...(await stat(join(this.directory, name))) })),
    );
    const files = found.flatMap((file) => (file.status === "fulfilled" ? [file.value] : []));
    let room = this.maxBytes - this.bytesUntilTrim;
    for (const { name, size } of files.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
      room -= size;
      if (room < 0) await rm(join(this.directory, name), { force: true });
    }
  }
}
