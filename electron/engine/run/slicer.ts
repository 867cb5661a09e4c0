import type { DeviceInfo } from "#shared/protocol/engine";
import { volume, type WorkSize } from "./work-size";

const SLICE_MS = 40;
/** Each slice's end idles a CPU's cores, so they get fewer when no one is waiting for a picture. */
const UNWATCHED_CPU_SLICE_MS = 150;
/** A launch that is expected to take less than this is not worth dividing. */
const QUICK_MS = 60;
/** Work items that one compute unit of a GPU keeps in flight. */
const GPU_UNIT_ITEMS = 2048;

export interface Slice {
  offset: number[];
  global: number[];
  itemCount: number;
}

/** Divides a launch into runs of whole work groups, along its last dimension that has several. */
export class Slicer {
  private readonly axis: number;
  private readonly rowCount: number;
  private readonly rowItems: number;
  /** The rows that give every compute unit work. Smaller or uneven slices would leave some idle. */
  private readonly waveRows: number;
  private readonly sliceMs: number;
  private nextRow = 0;
  private measured = false;

  constructor(
    private readonly size: WorkSize,
    device: Pick<DeviceInfo, "type" | "computeUnits">,
    private msPerItem: number | undefined,
    isWatched: boolean,
  ) {
    this.sliceMs = device.type === "cpu" && !isWatched ? UNWATCHED_CPU_SLICE_MS : SLICE_MS;
    const { global, local } = size;
    const groups = global.map((count, axis) => count / (local[axis] as number));
    this.axis = Math.max(
      0,
      groups.findLastIndex((count) => count > 1),
    );
    this.rowCount = groups[this.axis] as number;
    this.rowItems = volume(global) / this.rowCount;
    const unitItems = device.type === "gpu" ? Math.max(GPU_UNIT_ITEMS, volume(local)) : volume(local);
    this.waveRows = Math.ceil((device.computeUnits * unitItems) / this.rowItems);
  }

  get isWorthSlicing(): boolean {
    return this.rowCount > this.waveRows && (this.msPerItem === undefined || this.remainingMs > QUICK_MS);
  }

  get fraction(): number {
    return this.nextRow / this.rowCount;
  }

  get remainingMs(): number {
    return (this.rowCount - this.nextRow) * this.rowItems * (this.msPerItem ?? 0);
  }

  /** Follows a slowdown at once, and a speed-up by halves: the cheap part of a picture may end. */
  observe(slice: Slice, ms: number): void {
    const rate = ms / slice.itemCount;
    this.msPerItem = this.measured ? Math.max(rate, (rate + (this.msPerItem ?? 0)) / 2) : rate;
    this.measured = true;
  }

  next(): Slice {
    const rows = Math.min(this.rowCount - this.nextRow, this.waveCount() * this.waveRows);
    const step = this.size.local[this.axis] as number;
    const offset = this.size.global.map((_, axis) => (axis === this.axis ? this.nextRow * step : 0));
    this.nextRow += rows;
    return { offset, global: this.size.global.with(this.axis, rows * step), itemCount: rows * this.rowItems };
  }

  private waveCount(): number {
    if (this.msPerItem === undefined) return 1;
    const waveMs = this.waveRows * this.rowItems * this.msPerItem;
    // Units idle while the last groups of a slice end, so slow waves still go a few at a time.
    const wanted = Math.max(this.sliceMs / waveMs, this.measured ? Math.min(4, (2 * SLICE_MS) / waveMs) : 0);
    // The rows ahead may cost far more than those behind. Take an eighth, unless the margin is vast.
    const safe = Math.max(this.rowCount / this.waveRows / 8, 2 / waveMs);
    return Math.max(1, Math.floor(Math.min(wanted, safe)));
  }
}
