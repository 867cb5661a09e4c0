import { writeFile } from "node:fs/promises";
import { fail } from "#shared/protocol/diagnostic-error";
import { Codec, CodecError } from "./codec";
import type { CodecFormat } from "./codec-protocol";
import { checkSize, FORMATS, formatOf } from "./formats";
import { writeOutputFile } from "./output-file";
import { type Picture, sizeOf } from "./picture";
import { writePng } from "./png";

export const DEFAULT_QUALITY = 92;

export interface StillOptions {
  /** For JPEG and WebP, from 1 to 100. WebP at 100 is lossless. */
  quality?: number;
  /** For PNG. */
  chunks?: Buffer[];
  signal?: AbortSignal;
}

export async function encode(
  codec: Codec,
  picture: Picture,
  format: CodecFormat,
  quality = DEFAULT_QUALITY,
): Promise<Uint8Array> {
  try {
    return await codec.call("encode", picture, format, quality);
  } catch (error) {
    if (!(error instanceof CodecError)) throw error;
    return fail("cannot-encode", `The picture could not be encoded as ${FORMATS[format].label}.`, {
      hint: "Try a smaller size, or PNG.",
      log: error.message,
    });
  }
}

/** Returns a function that writes one picture, in the format that the path's extension names. */
export function stillWriter(options: StillOptions = {}): (path: string, picture: Picture) => Promise<void> {
  const codec = new Codec(options.signal);
  return async (path, picture) => {
    const format = formatOf(path);
    if (format === "mp4" || format === "webm") throw new Error(`${format} is not a format for stills.`);
    checkSize(format, sizeOf(picture));
    if (format === "png") return writePng(path, picture, options);
    const bytes = await encode(codec, picture, format, options.quality);
    return writeOutputFile(path, options.signal, (temporaryPath) => writeFile(temporaryPath, bytes));
  };
}
