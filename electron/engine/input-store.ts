import { EventEmitter, once } from "node:events";
import { addPiece, type Piece } from "#shared/protocol/engine-pieces";

/** Room for inputs that the last job did not name, so that undo does not decode a photo again. */
const MAX_SPARE_BYTES = 256 * 2 ** 20;

/** The data that buffers start as, fetched from the host once for each key. */
export class InputStore {
  /** In order of last use. */
  private readonly whole = new Map<string, Uint8Array>();
  private readonly arriving = new Map<string, Uint8Array>();
  private readonly arrivals = new EventEmitter();

  constructor(private readonly request: (key: string) => void) {}

  get byteLength(): number {
    return [...this.whole.values()].reduce((sum, bytes) => sum + bytes.length, 0);
  }

  /** An abort ends the wait but not the transfer, which the next job most likely wants too. */
  async load(key: string, signal: AbortSignal): Promise<Uint8Array> {
    if (!this.whole.has(key)) this.request(key);
    while (!this.whole.has(key)) {
      await once(this.arrivals, "input", { signal }).catch(() => signal.throwIfAborted());
    }
    return this.whole.get(key) as Uint8Array;
  }

  receive(key: string, piece: Piece): void {
    const data = addPiece(this.arriving.get(key), piece);
    this.arriving.set(key, data);
    if (piece.offset + piece.bytes.length < data.length) return;
    this.arriving.delete(key);
    this.whole.set(key, data);
    this.arrivals.emit("input");
  }

  /** Call before a job with the keys that it names. */
  trim(keys: readonly string[]): void {
    let spareBytes = 0;
    for (const [key, bytes] of [...this.whole].reverse()) {
      if (keys.includes(key)) {
        this.whole.delete(key);
        this.whole.set(key, bytes);
        continue;
      }
      // Counting a page for each also bounds the number of tiny ones.
      spareBytes += Math.max(bytes.length, 2 ** 16);
      if (spareBytes > MAX_SPARE_BYTES) this.whole.delete(key);
    }
  }
}
