import { basename } from "node:path";
import { fail } from "#shared/protocol/diagnostic-error";
import type { SourceData } from "../pipeline/types";
import { Codec, CodecError } from "./codec";
import { FileMemory, keyOf } from "./file-memory";
import { formatSize, sizeOf } from "./picture";

/** 16,384² pixels of 8 bits. The decoder has 2 GiB to work in. */
export const MAX_PHOTO_BYTE_LENGTH = 2 ** 30;
const REMEMBERED_COUNT = 256;

const codec = new Codec();

function refuse(path: string, error: unknown): never {
  if (!(error instanceof CodecError)) throw error;
  const name = basename(path);
  const log = error.message;
  if (/not in a known format/.test(log)) {
    fail("unknown-picture", `${name} is not a PNG, JPEG, WebP or TIFF picture.`, {
      hint: "If it is a picture of another kind, save it as one of those.",
      log,
    });
  }
  if (/out of memory|bad_alloc|insufficient memory/i.test(log)) {
    fail("picture-too-large", `${name} is too large to read.`, { hint: "Scale it down first.", log });
  }
  return fail("damaged-picture", `${name} is damaged or incomplete, and cannot be read.`, { log });
}

async function describe(path: string, key: string): Promise<SourceData> {
  const { format, shape, pageCount } = await codec
    .call("readHeader", path)
    .catch((error) => refuse(path, error));
  const maxPixelCount = MAX_PHOTO_BYTE_LENGTH / (format === "srgb16" ? 8 : 4);
  if (shape[0] * shape[1] > maxPixelCount) {
    const limit = `${Math.floor(maxPixelCount / 1e6)} megapixels${format === "srgb16" ? " at 16 bits" : ""}`;
    fail(
      "picture-too-large",
      `${basename(path)} is ${formatSize(sizeOf({ shape }))}; the limit is ${limit}.`,
      {
        hint: "Scale it down first.",
      },
    );
  }
  let refusal: unknown;
  return {
    key,
    format,
    shape,
    warnings: pageCount > 1 ? [`${basename(path)} holds ${pageCount} pictures; the first is used.`] : [],
    async load(): Promise<Uint8Array> {
      if (refusal) refuse(path, refusal);
      const bytes = await codec.call("decode", path).catch((error) => {
        refusal = error;
        return refuse(path, error);
      });
      if ((await keyOf(path)) !== key)
        fail("picture-changed", `${basename(path)} changed while it was read.`);
      return bytes;
    },
  };
}

const photos = new FileMemory(REMEMBERED_COUNT, describe);

/**
 * A picture file as upright sRGB with straight alpha. Only its header is read until `load`, and only
 * once for each version of the file. Both reject with a `DiagnosticError`.
 */
export function openPhoto(path: string): Promise<SourceData> {
  return photos.get(path);
}
