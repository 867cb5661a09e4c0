import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { Codec } from "./codec";
import { writeOutputFile } from "./output-file";
import type { Picture } from "./picture";
import { encode } from "./stills";

/*
 * libvips writes an animation only from one tall picture, which must fit its memory. So it encodes
 * each frame as a GIF of its own, and those are joined here as they come.
 */

const SCREEN_BYTE_LENGTH = 13;
const HAS_TABLE = 0x80;
const TABLE_SIZE = 0x07;
const EXTENSION = 0x21;
const GRAPHIC_CONTROL = 0xf9;
const CLEAR_AFTERWARDS = 2 << 2;
const LOOP_FOREVER = Buffer.from("\x21\xff\x0bNETSCAPE2.0\x03\x01\0\0\0", "latin1");
const TRAILER = Buffer.of(0x3b);
/** In hundredths of a second. Browsers slow anything shorter to a tenth. */
const MIN_DELAY = 2;
const MAX_DELAY = 0xffff;

function opening(gif: Buffer): Buffer {
  return Buffer.concat([Buffer.from("GIF89a"), gif.subarray(6, 10), Buffer.of(0x70, 0, 0), LOOP_FOREVER]);
}

/** A one-frame GIF's picture as a frame, which takes the file's colour table as its own. */
function asFrame(gif: Buffer, delay: number): Buffer {
  const screenFlags = gif.readUInt8(10);
  let at = SCREEN_BYTE_LENGTH + (screenFlags & HAS_TABLE ? 6 << (screenFlags & TABLE_SIZE) : 0);
  const table = gif.subarray(SCREEN_BYTE_LENGTH, at);
  const control = Buffer.of(EXTENSION, GRAPHIC_CONTROL, 4, CLEAR_AFTERWARDS, delay & 0xff, delay >> 8, 0, 0);
  while (gif[at] === EXTENSION) {
    if (gif[at + 1] === GRAPHIC_CONTROL) {
      // Whether a colour is transparent, and which.
      control[3] = CLEAR_AFTERWARDS | (gif.readUInt8(at + 3) & 1);
      control[6] = gif.readUInt8(at + 6);
    }
    for (at += 2; gif[at] !== 0;) at += gif.readUInt8(at) + 1;
    at++;
  }
  const flags = gif.readUInt8(at + 9);
  const flagsAndTable =
    flags & HAS_TABLE
      ? [Buffer.of(flags)]
      : [Buffer.of(flags | HAS_TABLE | (screenFlags & TABLE_SIZE)), table];
  return Buffer.concat([control, gif.subarray(at, at + 9), ...flagsAndTable, gif.subarray(at + 10, -1)]);
}

/** Delays are rounded so that their sum keeps time. Above 50 frames a second, some frames are left out. */
export function writeGif(
  path: string,
  pictures: AsyncIterable<Picture>,
  { framesPerSecond, signal }: { framesPerSecond: number; signal?: AbortSignal },
): Promise<void> {
  async function* blocks(): AsyncGenerator<Buffer> {
    const codec = new Codec(signal);
    let [count, elapsed] = [0, 0];
    for await (const picture of pictures) {
      const due = Math.round((++count * 100) / framesPerSecond) - elapsed;
      if (due < MIN_DELAY && count > 1) continue;
      const delay = Math.max(due, MIN_DELAY);
      elapsed += delay;
      const gif = Buffer.from(await encode(codec, picture, "gif"));
      if (count === 1) yield opening(gif);
      yield asFrame(gif, Math.min(delay, MAX_DELAY));
    }
    yield TRAILER;
  }
  return writeOutputFile(path, signal, (temporaryPath) =>
    pipeline(blocks(), createWriteStream(temporaryPath, { flags: "r+" })),
  );
}
