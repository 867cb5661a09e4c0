import type { Device } from "../devices";
import { DeviceLost, type Site } from "../failure";
import { CL } from "../opencl/constants";
import { check, hasCode, OpenClError } from "../opencl/errors";
import { call, callInBackground, type FunctionName, type Handle } from "../opencl/library";
import { create, enqueue, release } from "../opencl/objects";

/** How far the host runs ahead of the device: enough to keep it busy, little enough to stop soon. */
const MAX_PENDING_MS = 80;
const MAX_PENDING_COUNT = 256;

/** The unfinished commands on one piece of memory. */
export interface Hazards {
  writer?: Command;
  readers: Set<Command>;
}

export interface CommandRequest {
  call: FunctionName;
  /** The call's parameters between the queue and the wait list. Holding them keeps host memory alive. */
  values: unknown[];
  reads: Hazards[];
  writes: Hazards[];
  expectedMs?: number;
  site?: Site;
  /** Its start and end on the device, on the clock of `performance.now()`. */
  onDone?(startMs: number, endMs: number): void;
}

export interface Command extends CommandRequest {
  event: Handle;
  queuedMs: number;
}

const time = new BigUint64Array(1);
const status = new Int32Array(1);

function timeOf({ event }: Command, name: number): bigint {
  call("clGetEventProfilingInfo", event, name, 8, time, null);
  return time[0] as bigint;
}

function statusOf({ event }: Command): number {
  call("clGetEventInfo", event, CL.EVENT_COMMAND_EXECUTION_STATUS, 4, status, null);
  return status[0] as number;
}

/** Orders commands only by the memory that they share, so the rest may overlap where the device can. */
export class CommandQueue {
  private readonly handle: Handle;
  private pending: Command[] = [];
  private pendingMs = 0;
  /** One instant on both clocks. */
  private origin?: { hostMs: number; ticks: bigint };

  constructor(
    context: Handle,
    private readonly device: Device,
  ) {
    const order = device.info.outOfOrder ? CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
    const properties = CL.QUEUE_PROFILING_ENABLE | order;
    this.handle = create("queue", "clCreateCommandQueue", context, device.handle, properties);
  }

  /** The clocks drift apart, so each job matches them anew. */
  resetClock(): void {
    this.origin = undefined;
  }

  submit(request: CommandRequest): Command {
    const after = new Set<Handle>();
    for (const { writer } of [...request.reads, ...request.writes]) if (writer) after.add(writer.event);
    for (const { readers } of request.writes) for (const { event } of readers) after.add(event);

    const queuedMs = performance.now();
    const event = enqueue(request.call, [this.handle, ...request.values], [...after]);
    const command = { ...request, event, queuedMs };
    for (const { readers } of request.reads) readers.add(command);
    for (const hazards of request.writes) {
      hazards.writer = command;
      hazards.readers.clear();
    }
    this.pending.push(command);
    this.pendingMs += request.expectedMs ?? 0;
    return command;
  }

  get isFull(): boolean {
    return this.pending.length >= MAX_PENDING_COUNT || this.pendingMs > MAX_PENDING_MS;
  }

  /** Waits for the older half, while the rest keeps the device busy. */
  makeRoom(): Promise<void> {
    return this.retire(Math.ceil(this.pending.length / 2));
  }

  /** Waits for this command and all that were submitted before it. */
  waitFor(command: Command): Promise<void> {
    return this.retire(this.pending.indexOf(command) + 1);
  }

  drain(): Promise<void> {
    return this.retire(this.pending.length);
  }

  /** The oldest launch that has not finished. */
  runningSite(): Site | undefined {
    try {
      return this.pending.find((command) => command.site && statusOf(command) !== CL.COMPLETE)?.site;
    } catch {
      // The wait that is under way reports a lost device.
      return undefined;
    }
  }

  private async retire(count: number): Promise<void> {
    if (count === 0) return;
    const events = this.pending.slice(0, count).map(({ event }) => event);
    try {
      call("clFlush", this.handle);
      await callInBackground("clWaitForEvents", count, events);
      for (const command of this.pending.splice(0, count)) this.finish(command);
    } catch (error) {
      throw error instanceof OpenClError ? new DeviceLost(this.causeOf(error).code) : error;
    }
    this.pendingMs = this.pending.reduce((sum, { expectedMs = 0 }) => sum + expectedMs, 0);
  }

  /** A wait says only that some command failed. That command's status says how. */
  private causeOf(error: OpenClError): OpenClError {
    if (!hasCode(error, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST")) return error;
    try {
      for (const command of this.pending) check(command.call, Math.min(0, statusOf(command)));
    } catch (cause) {
      return cause as OpenClError;
    }
    return error;
  }

  private finish(command: Command): void {
    for (const { readers } of command.reads) readers.delete(command);
    for (const hazards of command.writes) if (hazards.writer === command) hazards.writer = undefined;
    if (command.onDone) {
      this.origin ??= { hostMs: command.queuedMs, ticks: timeOf(command, CL.PROFILING_COMMAND_QUEUED) };
      const { hostMs, ticks } = this.origin;
      const at = (name: number): number =>
        hostMs + (Number(timeOf(command, name) - ticks) * this.device.tickNs) / 1e6;
      command.onDone(at(CL.PROFILING_COMMAND_START), at(CL.PROFILING_COMMAND_END));
    }
    release("event", command.event);
  }
}
