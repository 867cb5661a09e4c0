import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createDeflate } from "node:zlib";
import { writeOutputFile } from "./output-file";
import { type Picture, sizeOf } from "./picture";
import { PNG_SIGNATURE, pngChunk } from "./png-chunks";

/*
 * Written here because the libraries at hand either take longer to start than this takes to finish a
 * frame, or hold the calling thread and several copies of the picture. Rows stream through zlib's own
 * threads a band at a time.
 */

const BAND_BYTE_LENGTH = 2 ** 21;
/** Higher levels take up to four times as long over a photo, to save a twentieth of its size. */
const COMPRESSION_LEVEL = 1;
const FILTER_UP = 2;
const COLOR_TYPE_RGBA = 6;
const SIGNS = 0x80808080 | 0;

/** Subtracts byte from byte, four at a time: setting the top bits first stops borrows between them. */
function subtract(row: Int32Array, above: Int32Array, difference: Int32Array): void {
  for (let index = 0; index < row.length; index++) {
    const a = row[index] as number;
    const b = above[index] as number;
    difference[index] = ((a | SIGNS) - (b & ~SIGNS)) ^ ((a ^ ~b) & SIGNS);
  }
}

function* filteredBands(picture: Picture): Generator<Buffer> {
  const { height } = sizeOf(picture);
  const stride = picture.bytes.length / height;
  const newRow = (): Int32Array => new Int32Array(stride / 4);
  let [row, above] = [newRow(), newRow()];
  const difference = newRow();
  const differenceBytes = Buffer.from(difference.buffer);
  const bandHeight = Math.ceil(BAND_BYTE_LENGTH / stride);
  for (let top = 0; top < height; top += bandHeight) {
    const band = Buffer.allocUnsafe(Math.min(bandHeight, height - top) * (stride + 1));
    for (let y = top, at = 0; at < band.length; y++, at += stride + 1) {
      new Uint8Array(row.buffer).set(picture.bytes.subarray(y * stride, (y + 1) * stride));
      subtract(row, above, difference);
      if (picture.format === "srgb16") differenceBytes.swap16();
      band[at] = FILTER_UP;
      band.set(differenceBytes, at + 1);
      [row, above] = [above, row];
    }
    yield band;
  }
}

function headerChunk(picture: Picture): Buffer {
  const { width, height } = sizeOf(picture);
  const data = Buffer.alloc(13);
  data.writeUInt32BE(width, 0);
  data.writeUInt32BE(height, 4);
  data.set([picture.format === "srgb16" ? 16 : 8, COLOR_TYPE_RGBA], 8);
  return pngChunk("IHDR", data);
}

/** `chunks` are whole chunks to put before the pixels. */
export function writePng(
  path: string,
  picture: Picture,
  { chunks = [], signal }: { chunks?: Buffer[]; signal?: AbortSignal } = {},
): Promise<void> {
  return writeOutputFile(path, signal, (temporaryPath) =>
    pipeline(
      filteredBands(picture),
      createDeflate({ level: COMPRESSION_LEVEL, chunkSize: 2 ** 20 }),
      async function* (compressed: AsyncIterable<Buffer>) {
        yield Buffer.concat([PNG_SIGNATURE, headerChunk(picture), pngChunk("sRGB", Buffer.of(0)), ...chunks]);
        for await (const data of compressed) yield pngChunk("IDAT", data);
        yield pngChunk("IEND", Buffer.alloc(0));
      },
      createWriteStream(temporaryPath, { flags: "r+" }),
      { signal },
    ),
  );
}
