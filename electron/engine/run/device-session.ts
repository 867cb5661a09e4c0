import type { Device } from "../devices";
import { CL } from "../opencl/constants";
import type { Handle } from "../opencl/library";
import { create } from "../opencl/objects";
import type { BinaryStore } from "../programs/binary-store";
import { ProgramCache } from "../programs/program-cache";
import { BufferTable } from "./buffer-table";
import { CommandQueue } from "./command-queue";
import { DeviceMemory } from "./device-memory";
import { Feedback } from "./feedback";

/** All that the engine keeps on one device between jobs. It lasts as long as the process. */
export class DeviceSession {
  readonly context: Handle;
  readonly queue: CommandQueue;
  readonly programs: ProgramCache;
  readonly memory: DeviceMemory;
  readonly buffers: BufferTable;
  readonly feedback: Feedback;

  constructor(
    readonly device: Device,
    store: BinaryStore,
  ) {
    const properties = [CL.CONTEXT_PLATFORM, device.platform, 0];
    this.context = create("context", "clCreateContext", properties, 1, [device.handle], null, null);
    this.queue = new CommandQueue(this.context, device);
    this.programs = new ProgramCache(this.context, device, store);
    this.memory = new DeviceMemory(this.context, device, this.queue);
    this.buffers = new BufferTable(this.memory);
    this.feedback = new Feedback(this.memory);
  }

  keepOnly(isUsed: (buffer: string) => boolean): void {
    this.buffers.keepOnly(isUsed);
    this.feedback.keepOnly(isUsed);
  }
}
