import { freemem, totalmem } from "node:os";
import type { PlanBuffer } from "#shared/plan/types";
import type { Device } from "../devices";
import { formatBytes, refuse, type Site } from "../failure";
import { CL } from "../opencl/constants";
import { canMapMemory, mapMemory, unmapMemory } from "../opencl/libc";
import type { Handle } from "../opencl/library";
import { create, release } from "../opencl/objects";
import type { CommandQueue, CommandRequest, Hazards } from "./command-queue";

/** OpenCL has no empty buffers. This leaves room for a guarded read of element 0. */
const EMPTY_BYTES = 256;
/** From here up, a CPU's buffers bypass Electron's allocator, which ends the process on large requests. */
const MAPPED_BYTES = 4 * 2 ** 20;
/** Smaller needs are not worth asking the system about. */
const NOTABLE_BYTES = 32 * 2 ** 20;

/** Up to this size a read reuses its host memory: touching new pages takes longer than the transfer. */
const KEPT_READ_BACK_BYTES = 64 * 2 ** 20;

export interface Storage extends Hazards {
  handle: Handle;
  capacity: number;
  image?: PlanBuffer["image"];
  mapped?: bigint;
  readBack?: Uint8Array;
}

export function imageByteLength({ width, height, channelType }: NonNullable<PlanBuffer["image"]>): number {
  return width * height * (channelType === "float" ? 16 : 4);
}

function freeHostBytes(): number {
  // macOS counts its caches as used, and gives them up on demand.
  const free = process.platform === "darwin" ? totalmem() * 0.75 - process.memoryUsage.rss() : freemem();
  const limit = process.constrainedMemory() || Number.POSITIVE_INFINITY;
  return Math.max(0, Math.min(free, limit - process.memoryUsage.rss()));
}

/** Allocates buffers and images on one device, within its limits, and moves their contents. */
export class DeviceMemory {
  heldBytes = 0;
  private discarded: Storage[] = [];

  constructor(
    private readonly context: Handle,
    private readonly device: Device,
    private readonly queue: CommandQueue,
  ) {}

  checkBuffer(byteLength: number, image: PlanBuffer["image"], site: Site): void {
    const { info, maxImageSize } = this.device;
    if (image && (image.width > maxImageSize[0] || image.height > maxImageSize[1])) {
      const limit = maxImageSize[0] ? `takes at most ${maxImageSize.join("×")}` : "has no image support";
      refuse(
        "memory",
        `This needs an image of ${image.width}×${image.height}, but ${info.name} ${limit}.`,
        site,
      );
    }
    if (byteLength > info.maxBufferBytes) {
      const limit = `${info.name} allows at most ${formatBytes(info.maxBufferBytes)} in one`;
      refuse(
        "memory",
        `This needs a buffer of ${formatBytes(byteLength)}, but ${limit}. Try a smaller size.`,
        site,
      );
    }
  }

  /**
   * Why this much cannot be had in all, counting what the device holds already; nothing if it can.
   * `hostBytes` are needed of the computer's own memory besides.
   */
  shortage(totalBytes: number, hostBytes = 0): string | undefined {
    const { info, sharesMemory } = this.device;
    const needs = (byteLength: number, limit: string): string =>
      `The run needs ${formatBytes(byteLength)} of memory, but ${limit}. Try a smaller size.`;
    if (totalBytes > info.globalMemoryBytes)
      return needs(totalBytes, `${info.name} has ${formatBytes(info.globalMemoryBytes)}`);
    const [needed, held] = sharesMemory ? [hostBytes + totalBytes, this.heldBytes] : [hostBytes, 0];
    if (needed - held < NOTABLE_BYTES) return undefined;
    const available = freeHostBytes() + held;
    return needed > available ? needs(needed, `this computer has ${formatBytes(available)} free`) : undefined;
  }

  checkTotal(totalBytes: number, site: Site, hostBytes = 0): void {
    const shortage = this.shortage(totalBytes, hostBytes);
    if (shortage) refuse("memory", shortage, site);
  }

  allocate(byteLength: number, image: PlanBuffer["image"], site: Site): Storage {
    this.checkBuffer(byteLength, image, site);
    this.checkTotal(this.heldBytes + byteLength, site);
    const capacity = byteLength || EMPTY_BYTES;
    let mapped: bigint | undefined;
    if (canMapMemory && this.device.info.type === "cpu" && capacity >= MAPPED_BYTES) {
      mapped =
        mapMemory(capacity) ??
        refuse("memory", `The system refused ${formatBytes(capacity)} of memory.`, site);
    }
    try {
      const handle = this.createObject(capacity, image, mapped);
      this.heldBytes += capacity;
      return { handle, capacity, image, mapped, readers: new Set() };
    } catch (error) {
      if (mapped) unmapMemory(mapped, capacity);
      throw error;
    }
  }

  /** Whether a buffer of this size can reuse it. The fit is exact, so that checking devices see overruns. */
  fits(storage: Storage, byteLength: number, image: PlanBuffer["image"]): boolean {
    return (
      storage.capacity === (byteLength || EMPTY_BYTES) &&
      JSON.stringify(storage.image) === JSON.stringify(image)
    );
  }

  /** Frees it once no command uses it. */
  discard(storage: Storage): void {
    this.discarded.push(storage);
    this.sweep();
  }

  sweep(): void {
    this.discarded = this.discarded.filter(({ writer, readers, handle, mapped, capacity }) => {
      if (writer || readers.size > 0) return true;
      release("memory", handle);
      if (mapped) unmapMemory(mapped, capacity);
      this.heldBytes -= capacity;
      return false;
    });
  }

  copy(from: Storage, to: Storage, byteLength: number): void {
    if (byteLength === 0) return;
    const values = [from.handle, to.handle, 0, 0, byteLength];
    this.queue.submit({ call: "clEnqueueCopyBuffer", values, reads: [from], writes: [to] });
  }

  write(storage: Storage, bytes: Uint8Array, onDone: CommandRequest["onDone"]): void {
    if (bytes.length === 0) return;
    const call = storage.image ? "clEnqueueWriteImage" : "clEnqueueWriteBuffer";
    this.queue.submit({ call, values: transfer(storage, bytes), reads: [], writes: [storage], onDone });
  }

  /** The bytes are filled in by the time the queue has drained, and last until the storage's next read. */
  read(storage: Storage, byteLength: number, onDone?: CommandRequest["onDone"]): Uint8Array {
    const length = storage.image ? storage.capacity : byteLength;
    // With an ArrayBuffer of its own, the garbage collector never moves the data.
    const bytes =
      storage.readBack?.length === length ? storage.readBack : new Uint8Array(new ArrayBuffer(length));
    if (length <= KEPT_READ_BACK_BYTES) storage.readBack = bytes;
    if (bytes.length === 0) return bytes;
    const call = storage.image ? "clEnqueueReadImage" : "clEnqueueReadBuffer";
    this.queue.submit({ call, values: transfer(storage, bytes), reads: [storage], writes: [], onDone });
    return bytes.subarray(0, byteLength);
  }

  private createObject(capacity: number, image: PlanBuffer["image"], mapped: bigint | undefined): Handle {
    const flags = CL.MEM_READ_WRITE | (mapped ? CL.MEM_USE_HOST_PTR : 0);
    if (!image) return create("memory", "clCreateBuffer", this.context, flags, capacity, mapped ?? null);
    const { width, height, channelType } = image;
    const format = { order: CL.RGBA, type: channelType === "float" ? CL.FLOAT : CL.UNORM_INT8 };
    const unused = {
      depth: 0,
      arraySize: 0,
      rowPitch: 0,
      slicePitch: 0,
      mipLevels: 0,
      samples: 0,
      buffer: null,
    };
    const description = { type: CL.MEM_OBJECT_IMAGE2D, width, height, ...unused };
    return create("memory", "clCreateImage", this.context, flags, format, description, mapped ?? null);
  }
}

/** The parameters of a read or write that does not block. */
function transfer({ handle, image, capacity }: Storage, bytes: Uint8Array): unknown[] {
  if (!image) return [handle, 0, 0, bytes.length, bytes];
  if (bytes.length !== capacity) throw new Error(`An image of ${capacity} bytes was given ${bytes.length}.`);
  return [handle, 0, [0, 0, 0], [image.width, image.height, 1], 0, 0, bytes];
}
