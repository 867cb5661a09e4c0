import { isUtf8 } from "node:buffer";
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { win32 } from "node:path";
import { fail } from "#shared/protocol/diagnostic-error";
import { locate } from "#shared/scribble/source";
import { failToRead } from "../media/file-errors";

const PIECE_BYTE_LENGTH = 2 ** 16;

/** A pipe that the shell has already opened, as in `cat a.qbl | quibble compile /dev/stdin`. */
const PASSED_PIPE = /^\/dev\/(stdin|fd\/\d+)$/;

/** UTF-8 takes at most three bytes for each code unit. */
export const byteLengthFor = (length: number): number => 3 * length;

/** Whether the path stays in the folder that it starts from. */
export function leadsDownward(path: string): boolean {
  return !win32.isAbsolute(path) && !path.split(/[\\/]/).includes("..");
}

/** Its size. Opening a named pipe would wait for a writer, and a device may never end. */
export function requirePlainFile(path: string): number {
  try {
    const stats = statSync(path);
    if (stats.isFile()) return stats.size;
  } catch (error) {
    failToRead(path, error);
  }
  return fail("cannot-read", `Cannot read ${path}: it is not a file.`);
}

/** The whole of a file that the user named. Throws a `DiagnosticError`. */
export function readBytes(path: string, maxByteLength: number): Buffer {
  const refuse = (): never =>
    fail("file-too-large", `${path} is too large: the limit is ${maxByteLength / 1e6} MB.`);
  const size = PASSED_PIPE.test(path) ? 0 : requirePlainFile(path);
  if (size > maxByteLength) refuse();
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    const pieces: Buffer[] = [];
    // The size is only a guess: a file may grow, and those under /proc have none.
    for (let total = 0, room = size + 1; total <= maxByteLength; room = PIECE_BYTE_LENGTH) {
      const piece = Buffer.allocUnsafe(room);
      const count = readSync(descriptor, piece);
      if (count === 0) return Buffer.concat(pieces);
      // A pipe gives little at a time, and a copy lets go of the rest of the piece.
      pieces.push(count === size ? piece.subarray(0, count) : Buffer.from(piece.subarray(0, count)));
      total += count;
    }
    return refuse();
  } catch (error) {
    return failToRead(path, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** For text that will be saved again, where a letter that is misread now would be lost for good. */
export function strictText(bytes: Buffer, path: string): string {
  const text = bytes.toString();
  const start = isUtf8(bytes) ? -1 : text.indexOf("\uFFFD");
  // A file that is cut short may end inside a letter, and its reader has more to say about that.
  if (start < 0 || start === text.length - 1) return text;
  return fail("not-utf-8", `${path} is not UTF-8 text. Save it with the encoding UTF-8, and try again.`, {
    location: locate({ file: { path, text }, start, end: start + 1 }),
  });
}
