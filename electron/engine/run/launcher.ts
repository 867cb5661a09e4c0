import { setTimeout as sleep } from "node:timers/promises";
import { evaluate, type Parameters } from "#shared/plan/expression";
import { MAX_ITEMS } from "#shared/plan/launch";
import type { Launch } from "#shared/plan/types";
import type { KernelProfile } from "#shared/protocol/engine";
import { refuse } from "../failure";
import type { Kernel } from "../programs/program";
import type { Slot } from "./buffer-table";
import type { Command } from "./command-queue";
import type { Storage } from "./device-memory";
import type { DeviceSession } from "./device-session";
import { countOf } from "./job-buffers";
import type { JobControl } from "./job-control";
import type { Timeline } from "./job-log";
import type { JobPrograms } from "./job-programs";
import { ArgumentBinder } from "./kernel-arguments";
import { needsTrial, refuseLongLoops } from "./loop-trial";
import { type Slice, Slicer } from "./slicer";
import { chooseWorkSize, volume, type WorkSize } from "./work-size";

/** Counted for a launch that was never timed, so that only a few are queued blind. */
const UNKNOWN_MS = 30;
const FIRST_PARTIAL_MS = 40;
/** After a slice this long a short gap costs nothing, and a second in the queue would delay an abort. */
const LONG_SLICE_MS = 100;

export interface LaunchRequest {
  launch: Launch;
  /** The buffers among its arguments. */
  slots: ReadonlyMap<string, Slot>;
  /** The names of those that it may write. */
  writes: ReadonlySet<string>;
  profile: Map<string, KernelProfile>;
  /** Expected time from the end of this launch to the end of its task. */
  msAfter: number;
  onFraction(fraction: number): void;
  /** Shows the result so far. Other kernels run meanwhile. */
  showPartial?(fraction: number): Promise<void>;
}

interface PreparedLaunch extends LaunchRequest {
  kernel: Kernel;
  size: WorkSize;
  values: number[];
  entry: KernelProfile;
}

export interface LauncherContext {
  session: DeviceSession;
  parameters: Parameters;
  programs: JobPrograms;
  control: JobControl;
  timeline: Timeline;
  careful: boolean;
  toViewer: boolean;
  /** Tells the host that the job is running, and which launch has the device to itself, if one has. */
  announce(alone?: Launch): void;
}

/** Puts one job's launches on the queue, long ones in slices. */
export class Launcher {
  private readonly binder: ArgumentBinder;

  constructor(private readonly context: LauncherContext) {
    this.binder = new ArgumentBinder(context.session, context.parameters);
  }

  /** Returns when all of it is queued, which for a short launch is before it has run. */
  async launch(request: LaunchRequest): Promise<void> {
    const { session, parameters, control, careful, announce } = this.context;
    const { queue, device } = session;
    while (queue.isFull) await queue.makeRoom();
    const prepared = await this.prepare(request);
    if (!prepared) return;
    const { launch, kernel, size, values } = prepared;
    const msPerItem = kernel.timing.msPerItem(values);
    const steps = evaluate(launch.loops?.steps ?? 1, parameters);
    const slicer = new Slicer(size, device, { msPerItem, steps, isWatched: this.context.toViewer });
    if (needsTrial(kernel, steps, device)) await this.tryLoops(prepared, slicer.samples());
    const isSliced = launch.padded === true && slicer.isWorthSlicing;

    if (isSliced || careful) {
      await queue.drain();
      announce(launch);
      // The announcement must have left the process before the kernel can end it.
      if (careful) await sleep(1);
    } else if (control.activity?.alone) {
      announce();
    }
    if (isSliced) return this.runSlices(prepared, slicer);

    control.checkpoint(request.msAfter);
    const whole = { offset: size.global.map(() => 0), global: size.global, itemCount: volume(size.global) };
    const expectedMs = msPerItem === undefined ? UNKNOWN_MS : slicer.remainingMs;
    this.submit(prepared, whole, expectedMs, (ms) => kernel.timing.record(ms, whole.itemCount, values));
    if (careful) await queue.drain();
  }

  release(): void {
    this.binder.release();
  }

  private async prepare(request: LaunchRequest): Promise<PreparedLaunch | undefined> {
    const { session, parameters, programs } = this.context;
    const { launch, slots, profile } = request;
    const global = launch.global.map((count) => countOf(count, parameters, launch));
    if (global.length < 1 || global.length > 3) {
      refuse(
        "launch",
        `"${launch.kernel}" was given ${global.length} dimensions; it can have 1, 2 or 3.`,
        launch,
      );
    }
    if (global.includes(0)) return undefined;
    const itemCount = countOf(launch.itemCount ?? 0, parameters, launch);
    if (itemCount > MAX_ITEMS) {
      const [needed, most] = [itemCount, MAX_ITEMS].map((count) => count.toLocaleString("en-US"));
      refuse("launch", `"${launch.kernel}" would need ${needed} items; the most is ${most}.`, launch);
    }

    const program = programs.find(launch) ?? (await programs.build(launch, 0));
    const kernel = program.kernel(launch.kernel);
    const asked = launch.local?.map((count) => countOf(count, parameters, launch));
    const size = chooseWorkSize(launch, global, asked, kernel, session.device);
    const { values, localMemoryBytes } = this.binder.bind(launch, kernel, slots);

    const key = `${launch.node}\n${launch.program}\n${launch.kernel}`;
    const entry = profile.getOrInsertComputed(key, () => ({
      node: launch.node,
      kernel: launch.kernel,
      program: launch.program,
      programKey: programs.key(launch.program, new Set()),
      ms: 0,
      cached: false,
      launchCount: 0,
      passCount: 0,
      local: size.local,
      bufferBytes: 0,
      privateMemoryBytes: kernel.privateMemoryBytes,
      localMemoryBytes,
      buildMs: program.buildMs,
    }));
    entry.passCount++;
    for (const { byteLength } of slots.values()) entry.bufferBytes += byteLength;
    return { ...request, kernel, size, values, entry };
  }

  /** Trials write to copies of the buffers, so they leave no trace in the result or the profile. */
  private async tryLoops(prepared: PreparedLaunch, samples: Slice[]): Promise<void> {
    const { session, parameters, control, announce } = this.context;
    const { memory, queue, device } = session;
    const { launch, kernel, writes, entry } = prepared;
    const slots = new Map(prepared.slots);
    const copies: Storage[] = [];
    try {
      for (const [name, slot] of prepared.slots) {
        if (!writes.has(name)) continue;
        const storage = memory.allocate(slot.byteLength, undefined, launch);
        copies.push(storage);
        memory.copy(slot.storage, storage, slot.byteLength);
        slots.set(name, { ...slot, storage });
      }
      await queue.drain();
      announce(launch);
      await refuseLongLoops(launch, kernel, device, parameters, async (shortened) => {
        control.signal.throwIfAborted();
        const times: number[] = [];
        this.binder.bind(shortened, kernel, slots);
        for (const sample of samples) {
          this.submit({ ...prepared, slots, entry: { ...entry } }, sample, 0, (ms) => times.push(ms));
          await queue.drain();
        }
        return Math.max(...times);
      });
    } finally {
      for (const storage of copies) memory.discard(storage);
    }
    this.binder.bind(launch, kernel, prepared.slots);
  }

  private submit(
    prepared: PreparedLaunch,
    slice: Slice,
    expectedMs: number,
    onTimed: (ms: number) => void,
  ): Command {
    const { launch, kernel, size, slots, writes, entry } = prepared;
    const storages = (written: boolean): Slot["storage"][] =>
      [...slots].filter(([name]) => writes.has(name) === written).map(([, slot]) => slot.storage);
    const record = this.context.timeline.recorder("kernel", launch.kernel, launch.node);
    const offset = slice.offset.map((start, axis) => start + (launch.offset?.[axis] ?? 0));
    entry.launchCount++;
    return this.context.session.queue.submit({
      call: "clEnqueueNDRangeKernel",
      values: [kernel.handle, slice.global.length, offset, slice.global, size.local],
      reads: storages(false),
      writes: storages(true),
      expectedMs,
      site: launch,
      onDone: (startMs, endMs) => {
        entry.ms += endMs - startMs;
        record(startMs, endMs);
        onTimed(endMs - startMs);
      },
    });
  }

  private async runSlices(prepared: PreparedLaunch, slicer: Slicer): Promise<void> {
    const { session, control, announce } = this.context;
    const { launch, kernel, slots, values, showPartial } = prepared;
    const done = { ms: 0, itemCount: 0 };
    let intervalMs = FIRST_PARTIAL_MS;
    let partialDueMs = showPartial ? performance.now() + intervalMs : Number.POSITIVE_INFINITY;
    let previous: Command | undefined;

    while (slicer.fraction < 1) {
      // Until a slice has been timed, the guess is too cautious to give up a picture for.
      const remainingMs = done.itemCount > 0 ? slicer.remainingMs : 0;
      control.checkpoint(
        Math.min(remainingMs + prepared.msAfter, Math.max(0, partialDueMs - performance.now())),
      );
      const beforeMs = slicer.remainingMs;
      const slice = slicer.next();
      const expectedMs = beforeMs - slicer.remainingMs;
      const command = this.submit(prepared, slice, 0, (ms) => {
        slicer.observe(slice, ms);
        done.ms += ms;
        done.itemCount += slice.itemCount;
        kernel.timing.record(done.ms, done.itemCount, values);
      });
      // One slice stays queued behind the running one, so that the device never waits for this loop.
      const isDueIn = (ms: number): boolean => performance.now() + ms >= partialDueMs - FIRST_PARTIAL_MS / 4;
      const awaited =
        done.itemCount === 0 || expectedMs > LONG_SLICE_MS || isDueIn(expectedMs) ? command : previous;
      if (awaited) await session.queue.waitFor(awaited);
      previous = command;
      prepared.onFraction(slicer.fraction);

      if (showPartial && awaited === command && isDueIn(0) && slicer.remainingMs > FIRST_PARTIAL_MS) {
        const start = performance.now();
        await showPartial(slicer.fraction);
        const end = performance.now();
        intervalMs = Math.max(2 * intervalMs, 4 * (end - start));
        partialDueMs = end + intervalMs;
        announce(launch);
        // The later tasks may have launched this same kernel with other arguments.
        this.binder.bind(launch, kernel, slots);
      }
    }
    await session.queue.drain();
  }
}
