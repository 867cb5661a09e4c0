import type { Picture } from "./picture";

export interface PhotoHeader {
  format: "srgb8" | "srgb16";
  /** Width and height, once turned upright. */
  shape: [number, number];
  pageCount: number;
}

export type CodecFormat = "jpeg" | "webp" | "gif";

/** What the codec thread does. */
export interface CodecOperations {
  readHeader(path: string): PhotoHeader;
  decode(path: string): Uint8Array;
  /** The picture is `srgb8`. Quality runs from 1 to 100. */
  encode(picture: Picture, format: CodecFormat, quality: number): Uint8Array;
}

export interface CodecRequest {
  operation: keyof CodecOperations;
  parameters: unknown[];
}

export type CodecReply = { result: unknown } | { error: string };
