import type { DeviceInfo } from "#shared/protocol/engine";
import type { Device } from "../devices";
import { volume, type WorkSize } from "./work-size";

const SLICE_MS = 40;
/** Each slice's end idles a CPU's cores, so they get fewer when no one is waiting for a picture. */
const UNWATCHED_CPU_SLICE_MS = 150;
/** A launch that is expected to take less than this is not worth dividing. */
const QUICK_MS = 60;
/** Work items that one compute unit of a GPU keeps in flight. */
const GPU_UNIT_ITEMS = 2048;
/** A wave that takes more than this share of the device's time limit is divided too. */
const WAVE_SHARE_OF_LIMIT = 0.25;

/**
 * The loop steps that one compute unit's work items may take in a slice. Loops that ended early so far
 * may not in the rows ahead. A CPU's work items have many lanes each.
 */
const UNIT_STEPS = { gpu: 2e8, cpu: 8e6, untimed: 4e6 };

export interface Slice {
  offset: number[];
  global: number[];
  itemCount: number;
}

export interface Expectation {
  /** Absent if the kernel was never timed. */
  msPerItem?: number;
  /** The most that the loops of one item take. */
  steps: number;
  /** Someone is waiting for a picture. */
  isWatched: boolean;
}

/** Divides a launch into boxes of whole work groups, in order: whole rows, or runs within one. */
export class Slicer {
  /** Groups along each axis, and how far apart in the order they are. */
  private readonly counts: number[];
  private readonly strides: number[];
  private readonly groupCount: number;
  private readonly groupItems: number;
  /** The groups that keep every compute unit busy. Smaller or uneven slices would leave some idle. */
  private readonly waveGroups: number;
  private readonly leastGroups: number;
  private readonly untimedGroups: number;
  private readonly mostGroups: number;
  private readonly sliceMs: number;
  private readonly longestWaveMs: number;
  private msPerItem?: number;
  private nextGroup = 0;
  private measured = false;

  constructor(
    private readonly size: WorkSize,
    device: Pick<Device, "launchLimitMs"> & { info: Pick<DeviceInfo, "type" | "computeUnits"> },
    { msPerItem, steps, isWatched }: Expectation,
  ) {
    const { type, computeUnits } = device.info;
    this.msPerItem = msPerItem;
    this.sliceMs = type === "cpu" && !isWatched ? UNWATCHED_CPU_SLICE_MS : SLICE_MS;
    this.longestWaveMs = WAVE_SHARE_OF_LIMIT * (device.launchLimitMs ?? Number.POSITIVE_INFINITY);
    this.groupItems = volume(size.local);
    this.counts = size.global.map((count, axis) => count / (size.local[axis] as number));
    this.strides = this.counts.map((_, axis) => volume(this.counts.slice(0, axis)));
    this.groupCount = volume(this.counts);
    this.waveGroups = computeUnits * (type === "gpu" ? Math.ceil(GPU_UNIT_ITEMS / this.groupItems) : 1);
    // Less than a wave wastes time, which is worth it only to spare the device a reset.
    this.leastGroups = device.launchLimitMs === undefined ? this.waveGroups : computeUnits;
    const groupsFor = (unitSteps: number): number =>
      Math.max(this.leastGroups, computeUnits * Math.floor(unitSteps / (steps || 1) / this.groupItems));
    this.untimedGroups = Math.min(this.waveGroups, groupsFor(UNIT_STEPS.untimed));
    this.mostGroups = groupsFor(UNIT_STEPS[type === "cpu" ? "cpu" : "gpu"]);
  }

  get isWorthSlicing(): boolean {
    if (this.msPerItem === undefined) return this.groupCount > this.untimedGroups;
    return this.groupCount > (this.remainingMs > QUICK_MS ? this.leastGroups : this.mostGroups);
  }

  get fraction(): number {
    return this.nextGroup / this.groupCount;
  }

  get remainingMs(): number {
    return (this.groupCount - this.nextGroup) * this.groupItems * (this.msPerItem ?? 0);
  }

  /** Follows a slowdown at once, and a speed-up by halves: the cheap part of a picture may end. */
  observe(slice: Slice, ms: number): void {
    const rate = ms / slice.itemCount;
    this.msPerItem = this.measured ? Math.max(rate, (rate + (this.msPerItem ?? 0)) / 2) : rate;
    this.measured = true;
  }

  next(): Slice {
    const slice = this.boxAt(this.nextGroup, Math.min(this.mostGroups, this.wantedGroups()));
    this.nextGroup += slice.itemCount / this.groupItems;
    return slice;
  }

  /** The smallest slices there can be, for a trial: the first, which some poems give all the work, and the middle one. */
  samples(): Slice[] {
    const middle = this.counts.reduce((first, count, axis) => {
      const before = axis === 0 ? Math.max(0, count - this.leastGroups) : count;
      return first + Math.floor(before / 2) * (this.strides[axis] as number);
    }, 0);
    return [...new Set([0, middle])].map((first) => this.boxAt(first, this.leastGroups));
  }

  /** The largest box of about `wanted` groups or fewer that starts at this one. */
  private boxAt(first: number, wanted: number): Slice {
    const { counts, strides } = this;
    const { local } = this.size;
    const place = strides.map((stride, axis) => Math.floor(first / stride) % (counts[axis] as number));
    const along = strides.findLastIndex((stride) => first % stride === 0 && stride <= wanted);
    const [stride, left] = [strides[along] as number, (counts[along] as number) - (place[along] as number)];
    // A scrap at the end of a row would leave units idle, so it comes along.
    const isScrap = left * stride - wanted < this.leastGroups / 2;
    const length = isScrap ? left : Math.floor(wanted / stride);
    const box = counts.map((count, axis) => (axis < along ? count : axis === along ? length : 1));
    const inItems = (groups: number, axis: number): number => groups * (local[axis] as number);
    return { offset: place.map(inItems), global: box.map(inItems), itemCount: volume(box) * this.groupItems };
  }

  private wantedGroups(): number {
    if (this.msPerItem === undefined) return this.untimedGroups;
    const waveMs = this.waveGroups * this.groupItems * this.msPerItem;
    if (waveMs > this.longestWaveMs) {
      const rounds = Math.floor(((this.waveGroups / this.leastGroups) * this.longestWaveMs) / waveMs);
      return this.leastGroups * Math.max(1, rounds);
    }
    // Units idle while the last groups of a slice end, so slow waves still go a few at a time.
    const wanted = Math.max(this.sliceMs / waveMs, this.measured ? Math.min(4, (2 * SLICE_MS) / waveMs) : 0);
    // The rows ahead may cost far more than those behind. Take an eighth, unless the margin is vast.
    const safe = Math.max(this.groupCount / this.waveGroups / 8, 2 / waveMs);
    return this.waveGroups * Math.max(1, Math.floor(Math.min(wanted, safe)));
  }
}
