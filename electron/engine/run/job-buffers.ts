import { type Expression, evaluate, type Parameters } from "#shared/plan/expression";
import type { PlanBuffer } from "#shared/plan/types";
import type { OutputData } from "#shared/protocol/engine";
import type { JobMessage } from "#shared/protocol/engine-messages";
import { formatBytes, refuse, type Site } from "../failure";
import type { Slot } from "./buffer-table";
import { imageByteLength } from "./device-memory";
import type { DeviceSession } from "./device-session";
import type { Timeline } from "./job-log";
import { Lifetimes, SHARED_BYTES } from "./lifetimes";
import { fold, type TaskShape } from "./task-shape";

/** The most that one array holds in Electron. */
const MAX_OUTPUT_BYTES = 2000 * 2 ** 20;
/** The viewer's results go in one message. */
const MAX_VIEWER_BYTES = 768 * 2 ** 20;

/** A result is in this many places at once on its way to the host. */
const OUTPUT_COPIES = 3;
/** A plan that holds less than this gains nothing by sharing memory among its buffers. */
const THRIFT_BYTES = 256 * 2 ** 20;

/** A count of items, bytes or passes. Less than none is none. */
export function countOf(expression: Expression, parameters: Parameters, site: Site): number {
  const count = Math.max(0, Math.ceil(evaluate(expression, parameters)));
  if (!Number.isSafeInteger(count))
    refuse("launch", `A size came out as ${count}, which cannot be run.`, site);
  return count;
}

/** Sizes, fills and reads the buffers of one job's plan. */
export class JobBuffers {
  /** The buffers that hold what this job means them to. */
  readonly ready = new Set<string>();
  /** Present if buffers go as soon as the tasks are done with them. The next job then finds none. */
  private lifetimes?: Lifetimes;
  private readonly retiredByteLengths = new Map<string, number>();

  constructor(
    private readonly job: JobMessage,
    private readonly parameters: Parameters,
    private readonly session: DeviceSession,
    private readonly timeline: Timeline,
    private readonly loadInput: (key: string) => Promise<Uint8Array>,
  ) {}

  /** Frees what the plan does not use, and refuses it if what is known of its needs cannot be met. */
  prepare(shapes: readonly TaskShape[]): void {
    const { buffers, memory } = this.session;
    const { plan } = this.job;
    this.session.keepOnly((name) => Object.hasOwn(plan.buffers, name));

    const sites = new Map<string, Site>();
    for (const { reads, writes, site } of shapes) {
      for (const name of [...writes, ...reads]) if (!sites.get(name)?.kernel) sites.set(name, site);
    }
    for (const { buffer } of plan.outputs) if (!sites.has(buffer)) sites.set(buffer, {});
    const recalled = plan.tasks.flatMap(({ steps }) =>
      steps.flatMap((step) => (step.kind === "recall" ? [step.buffer] : [])),
    );

    const sizes = new Map<string, number>();
    let stateBytes = 0;
    let largest = { byteLength: 0, site: {} };
    const outgrown: string[] = [];
    for (const [name, site] of sites) {
      const byteLength = this.knownByteLength(name, site);
      if (byteLength === undefined) continue;
      if (this.definition(name).continued && buffers.find(name)?.byteLength !== byteLength)
        refuse("device", "The engine stopped, and what it had drawn so far was lost.", site);
      memory.checkBuffer(byteLength, this.definition(name).image, site);
      // Feedback keeps this frame's start and the next one's beside the buffer itself.
      if (recalled.includes(name)) stateBytes += 2 * byteLength;
      sizes.set(name, byteLength);
      if (byteLength > largest.byteLength) largest = { byteLength, site };
      const slot = buffers.find(name);
      if (
        slot &&
        slot.byteLength !== byteLength &&
        !shapes.some(({ sets, writes }) => sets.size > 0 && writes.has(name))
      )
        outgrown.push(name);
    }
    const hostBytes = OUTPUT_COPIES * this.checkOutputs((name) => sizes.get(name) ?? 0, largest.site);
    let totalBytes = [...sizes.values()].reduce((sum, byteLength) => sum + byteLength, 0);
    if ((this.job.once && totalBytes > THRIFT_BYTES) || memory.shortage(totalBytes + stateBytes, hostBytes)) {
      this.lifetimes = new Lifetimes(plan, shapes);
      totalBytes = this.lifetimes.peakBytes(sizes);
    }
    memory.checkTotal(totalBytes + stateBytes, largest.site, hostBytes);
    // Freed together, or the old sizes of some would count against the new sizes of others.
    for (const name of this.lifetimes ? sites.keys() : outgrown)
      if (!this.definition(name).continued) buffers.remove(name);
  }

  get isThrifty(): boolean {
    return this.lifetimes !== undefined;
  }

  /** Call before each task. It holds memory to the peak that `prepare` allowed. */
  async makeRoomFor(index: number, { reads, writes, site }: TaskShape): Promise<void> {
    if (!this.lifetimes) return;
    const { buffers, memory, queue } = this.session;
    for (const name of this.lifetimes.endingWith(index - 1)) {
      const { byteLength } = buffers.get(name);
      if (byteLength < SHARED_BYTES) continue;
      this.retiredByteLengths.set(name, byteLength);
      buffers.retire(name);
    }
    const wanted = [...reads, ...writes]
      .filter((name) => !this.ready.has(name))
      .map((name) => this.knownByteLength(name, site));
    if (
      !buffers.dropSparesUnlessFor(wanted.filter((byteLength = SHARED_BYTES) => byteLength >= SHARED_BYTES))
    )
      return;
    await queue.drain();
    memory.sweep();
  }

  inputKey(name: string): string | undefined {
    const { input } = this.definition(name);
    if (input === undefined) return undefined;
    const key = this.job.inputKeys[input];
    if (key === undefined) throw new Error(`The job has no input "${input}".`);
    return key;
  }

  /** Makes ready a buffer that no task has written: it holds its input, if it has one. */
  async provide(name: string, site: Site): Promise<void> {
    const { buffers, memory } = this.session;
    const key = this.inputKey(name);
    const byteLength = this.byteLength(name, site);
    const slot = buffers.find(name);
    const isCurrent =
      slot?.byteLength === byteLength &&
      slot.origin === key &&
      memory.fits(slot.storage, byteLength, this.definition(name).image);
    if (!isCurrent) {
      const bytes = key === undefined ? undefined : await this.loadInput(key);
      const { storage } = this.reset(name, site);
      if (bytes)
        memory.write(
          storage,
          bytes.subarray(0, byteLength),
          this.timeline.recorder("upload", name, site.node),
        );
      buffers.mark(name, key);
    }
    this.ready.add(name);
  }

  /** Gives it the size that the parameters now call for, with undefined contents unless it is continued. */
  reset(name: string, site: Site): Slot {
    if (this.definition(name).continued) return this.session.buffers.get(name);
    return this.session.buffers.reset(name, this.byteLength(name, site), this.definition(name).image, site);
  }

  /** Gives it the size that the parameters now call for, keeping its contents. */
  resize(name: string, site: Site): Slot {
    return this.session.buffers.resize(name, this.byteLength(name, site), site);
  }

  private knownByteLength(name: string, site: Site): number | undefined {
    const isKnown = typeof fold(this.definition(name).byteLength, this.parameters) === "number";
    return isKnown ? this.byteLength(name, site) : undefined;
  }

  byteLengths(): Record<string, number> {
    return Object.fromEntries(
      [...this.ready].map((name) => [
        name,
        this.retiredByteLengths.get(name) ?? this.session.buffers.get(name).byteLength,
      ]),
    );
  }

  async readOutputs(): Promise<OutputData[]> {
    const { buffers, memory, queue } = this.session;
    const outputs: OutputData[] = [];
    const planned = this.job.plan.outputs;
    for (const { buffer } of planned) if (!this.ready.has(buffer)) await this.provide(buffer, {});
    this.checkOutputs((name) => buffers.get(name).byteLength, {});
    for (const { name, buffer, format, shape, maxByteLength = Number.POSITIVE_INFINITY } of planned) {
      const slot = buffers.get(buffer);
      const byteLength = Math.min(slot.byteLength, maxByteLength);
      const bytes = memory.read(slot.storage, byteLength, this.timeline.recorder("read-back", name));
      outputs.push({ name, format, shape: shape.map((size) => countOf(size, this.parameters, {})), bytes });
    }
    await queue.drain();
    return outputs;
  }

  /** Returns their size. */
  private checkOutputs(byteLengthOf: (buffer: string) => number, site: Site): number {
    let totalBytes = 0;
    for (const { buffer, maxByteLength = Number.POSITIVE_INFINITY } of this.job.plan.outputs) {
      totalBytes += Math.min(byteLengthOf(buffer), maxByteLength);
    }
    const maxBytes = this.job.toViewer ? MAX_VIEWER_BYTES : MAX_OUTPUT_BYTES;
    if (totalBytes <= maxBytes) return totalBytes;
    const limit = `at most ${formatBytes(maxBytes)} can be read back`;
    refuse("memory", `The results take ${formatBytes(totalBytes)}, but ${limit}. Try a smaller size.`, site);
  }

  private definition(name: string): PlanBuffer {
    const buffer = this.job.plan.buffers[name];
    if (!buffer) throw new Error(`The plan has no buffer "${name}".`);
    return buffer;
  }

  private byteLength(name: string, site: Site): number {
    const { image, byteLength } = this.definition(name);
    return image ? imageByteLength(image) : countOf(byteLength, this.parameters, site);
  }
}
