/** A message is copied several times on its way, and one of 1 GiB ends an Electron process. */
const PIECE_BYTES = 16 * 2 ** 20;

export interface Piece {
  /** Of the whole. */
  byteLength: number;
  offset: number;
  bytes: Uint8Array;
}

/** In order, and at least one. Each is a copy, because Electron would send the whole buffer behind a view. */
export function* piecesOf(data: Uint8Array): Generator<Piece> {
  for (let offset = 0; offset === 0 || offset < data.length; offset += PIECE_BYTES) {
    yield {
      byteLength: data.length,
      offset,
      bytes: new Uint8Array(data.subarray(offset, offset + PIECE_BYTES)),
    };
  }
}

/** Puts a piece in its place, in a new whole if it is the first. */
export function addPiece(whole: Uint8Array | undefined, { byteLength, offset, bytes }: Piece): Uint8Array {
  const data = whole ?? new Uint8Array(new ArrayBuffer(byteLength));
  data.set(bytes, offset);
  return data;
}
