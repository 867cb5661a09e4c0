import type { PlanBuffer } from "#shared/plan/types";
import type { KernelProfile } from "#shared/protocol/engine";
import type { Site } from "../failure";
import type { DeviceMemory, Storage } from "./device-memory";

/** A task's completed run. */
export interface TaskRecord {
  signature: string;
  /** Identifies the job that ran it. */
  job: symbol;
  profile: Map<string, KernelProfile>;
  /** The parameters that it measured or counted. */
  parameters: Record<string, number>;
}

export interface Slot {
  storage: Storage;
  byteLength: number;
  /** Changes whenever the contents may have. */
  version: number;
  /** What the contents are, if they are whole: a task's result, or the input with this key. */
  origin?: TaskRecord | string;
}

/** The buffers that live from one job to the next, by name. */
export class BufferTable {
  private readonly slots = new Map<string, Slot>();
  /** Memory whose buffer is done with, for the next of its size. */
  private readonly spares: Storage[] = [];
  private lastVersion = 0;

  constructor(private readonly memory: DeviceMemory) {}

  find(name: string): Slot | undefined {
    return this.slots.get(name);
  }

  get(name: string): Slot {
    const slot = this.slots.get(name);
    if (!slot) throw new Error(`The plan uses the buffer "${name}" before it exists.`);
    return slot;
  }

  /** Gives it a size and undefined contents. */
  reset(name: string, byteLength: number, image: PlanBuffer["image"], site: Site): Slot {
    const old = this.slots.get(name)?.storage;
    const reused = old && this.memory.fits(old, byteLength, image) ? old : undefined;
    if (!reused) this.remove(name);
    const storage =
      reused ?? this.takeSpare(byteLength, image) ?? this.memory.allocate(byteLength, image, site);
    const slot = { storage, byteLength, version: ++this.lastVersion };
    this.slots.set(name, slot);
    return slot;
  }

  /** Keeps the contents, even past a shorter length: a later pass may still read them. */
  resize(name: string, byteLength: number, site: Site): Slot {
    const slot = this.get(name);
    const old = slot.storage;
    if (byteLength > old.capacity) {
      slot.storage = this.memory.allocate(byteLength, undefined, site);
      this.memory.copy(old, slot.storage, old.capacity);
      this.memory.discard(old);
    }
    slot.byteLength = byteLength;
    return slot;
  }

  /** Says that its contents are new. Without an origin, no later job will trust them. */
  mark(name: string, origin?: Slot["origin"]): void {
    const slot = this.slots.get(name);
    if (slot) Object.assign(slot, { origin, version: ++this.lastVersion });
  }

  swap(first: string, second: string): void {
    const [a, b] = [this.get(first), this.get(second)];
    this.slots.set(first, b).set(second, a);
  }

  remove(name: string): void {
    const slot = this.slots.get(name);
    if (slot) this.memory.discard(slot.storage);
    this.slots.delete(name);
  }

  /** Removes it, but keeps its memory until `dropSpares`. */
  retire(name: string): void {
    this.spares.push(this.get(name).storage);
    this.slots.delete(name);
  }

  /** Frees the spare memory unless it has room for buffers of all these sizes. Returns whether any went. */
  dropSparesUnlessFor(byteLengths: readonly (number | undefined)[]): boolean {
    const left = [...this.spares];
    const isEnough = byteLengths.every((byteLength) => {
      const index = left.findIndex((spare) => this.memory.fits(spare, byteLength ?? -1, undefined));
      return index >= 0 && left.splice(index, 1).length > 0;
    });
    return !isEnough && this.dropSpares();
  }

  dropSpares(): boolean {
    const dropped = this.spares.splice(0);
    for (const spare of dropped) this.memory.discard(spare);
    return dropped.length > 0;
  }

  private takeSpare(byteLength: number, image: PlanBuffer["image"]): Storage | undefined {
    const index = this.spares.findIndex((spare) => this.memory.fits(spare, byteLength, image));
    return index < 0 ? undefined : this.spares.splice(index, 1)[0];
  }

  keepOnly(isUsed: (name: string) => boolean): void {
    for (const name of this.slots.keys()) if (!isUsed(name)) this.remove(name);
  }
}
