import { randomUUID } from "node:crypto";
import type { Accumulation } from "#shared/plan/accumulations";
import { type Batch, BatchPlans } from "#shared/plan/batch-plans";
import type { Job, OutputData, RunReport } from "#shared/protocol/engine";
import type { RenderedFrame, RenderOptions } from "../pipeline/types";
import { Dispatcher, PATIENCE_MS } from "./dispatcher";
import { type DeviceWork, type FrameWork, runJob } from "./frame-work";
import { onAdvance } from "./on-advance";
import type { Member, Team } from "./team";

const BATCH_MS = 500;
const MAX_GROWTH = 8;
/** About what reading sums back, passing them on and merging them costs. */
const HAND_IN_BYTES_PER_MS = 300_000;
/** The batches' part of the progress bar. The rest is for merging, and for the poems after them. */
const BATCHES_FRACTION = 0.95;

/** What one device has to do with the frame. */
interface Share {
  member: Member;
  work?: DeviceWork;
  /** The batches whose sums are in its buffers, and who ran each. */
  held: (Batch & { by: Member })[];
  running?: Batch;
  lastUnits: number;
  /** Absent until it has run a batch. */
  unitsPerMs?: number;
  idleSinceMs: number;
  /** When its job began, or last showed progress. */
  heardMs: number;
  /** Another device has taken its share over. */
  isBenched: boolean;
}

const unitsIn = (batches: readonly Batch[]): number =>
  batches.reduce((sum, { start, end }) => sum + end - start, 0);

const unitsAtStake = ({ held, running }: Share): number => unitsIn(running ? [running, ...held] : held);

/**
 * Draws one frame on several devices. Each adds batches to sums of its own, and at the end the one that
 * holds most merges the others', one at a time. Every batch is at all times waiting, running, held by one
 * device or on its way between two, so a device that drops out costs only time.
 */
class BatchedFrame {
  private readonly plans: BatchPlans;
  private readonly dispatcher: Dispatcher;
  private readonly shares = new Map<Member, Share>();
  private readonly waiting: Batch[];
  private readonly reports: { report: RunReport; startMs: number }[] = [];
  private readonly startMs = performance.now();
  /** Sums that a device has handed in, and that none has merged yet. */
  private parcel?: { parts: OutputData[]; held: Share["held"] };
  /** The device that is handing in, merging or finishing. */
  private gatherer?: Share;
  /** Doubles each time it runs out, so that a step which is merely slow does end. */
  private patienceMs = PATIENCE_MS;
  private result?: RenderedFrame;

  constructor(
    private readonly frame: FrameWork,
    accumulations: readonly Accumulation[],
    private readonly team: Team,
    private readonly options: RenderOptions,
  ) {
    this.plans = new BatchPlans(accumulations);
    this.waiting = [{ start: 0, end: this.plans.unitCount }];
    this.dispatcher = new Dispatcher(team, options.signal, (member) => this.assign(this.shareOf(member)));
  }

  async draw(): Promise<RenderedFrame> {
    try {
      return await this.dispatcher.until(() => this.result);
    } finally {
      this.dispatcher.close();
    }
  }

  private shareOf(member: Member): Share {
    return this.shares.getOrInsertComputed(member, () => ({
      member,
      held: [],
      lastUnits: 0,
      idleSinceMs: 0,
      heardMs: 0,
      isBenched: false,
    }));
  }

  private assign(share: Share): void {
    if (this.result) return;
    const shares = this.team.members.map((member) => this.shareOf(member));
    this.relieveSilent(share, shares);
    if (share.isBenched && shares.some(({ isBenched }) => !isBenched)) return;
    share.isBenched = false;
    if (this.waiting.length === 0) this.takeOver(share, shares);
    if (this.waiting.length > 0) this.start(share, (signal) => this.runBatch(share, signal));
    else if (!this.gatherer && !shares.some(({ running }) => running)) this.gather(share, shares);
  }

  /** Waits for another device only for as long as it would take to do that one's whole share again. */
  private takeOver({ unitsPerMs, idleSinceMs }: Share, shares: readonly Share[]): void {
    if (unitsPerMs === undefined) return;
    const affordable = (performance.now() - idleSinceMs) * unitsPerMs;
    const slow = shares.find((other) => other.running && unitsAtStake(other) < affordable);
    if (slow) this.bench(slow);
  }

  /** At any step, a device that shows no progress for well over the time to redo its share is taken to hang. */
  private relieveSilent(idle: Share, shares: readonly Share[]): void {
    const silent = shares.find((other) => {
      if (!other.running && other !== this.gatherer) return false;
      const redoMs = unitsAtStake(other) / (idle.unitsPerMs ?? other.unitsPerMs ?? Number.POSITIVE_INFINITY);
      return performance.now() - other.heardMs > redoMs + this.patienceMs;
    });
    if (!silent) return;
    this.patienceMs *= 2;
    this.bench(silent);
  }

  private bench(share: Share): void {
    share.isBenched = true;
    this.dispatcher.cancel(share.member);
  }

  private gather(share: Share, shares: readonly Share[]): void {
    const home = shares
      .filter(({ isBenched }) => !isBenched)
      .reduce((most, other) => (unitsIn(other.held) > unitsIn(most.held) ? other : most));
    const isHandedIn = shares.every((other) => other === home || other.held.length === 0);
    if (this.parcel && home.held.length === 0) {
      // The device that was to merge it has dropped out, and no other has sums to add it to.
      this.waiting.push(...this.parcel.held);
      this.parcel = undefined;
    } else if (share === home && (this.parcel || isHandedIn)) {
      this.gatherer = share;
      this.start(share, (signal) => (this.parcel ? this.merge(share, signal) : this.finish(share, signal)));
    } else if (share !== home && !this.parcel && share.held.length > 0) {
      const redoMs = unitsIn(share.held) / (home.unitsPerMs ?? 0);
      if (redoMs < this.sumBytes / HAND_IN_BYTES_PER_MS) {
        share.isBenched = true;
        this.forget(share);
      } else {
        this.gatherer = share;
        this.start(share, (signal) => this.handIn(share, signal));
      }
    }
  }

  private get sumBytes(): number {
    const { bufferByteLengths = {} } = this.reports[0]?.report ?? {};
    return this.plans.bufferNames.reduce((sum, name) => sum + (bufferByteLengths[name] ?? 0), 0);
  }

  private start(share: Share, step: (signal: AbortSignal) => Promise<void>): void {
    const work = async (signal: AbortSignal): Promise<void> => {
      await step(signal);
      if (this.gatherer === share) this.gatherer = undefined;
      share.idleSinceMs = performance.now();
    };
    this.dispatcher.start(share.member, work, () => this.forget(share));
  }

  /** Its sums are lost or unwanted, so their batches wait again. */
  private forget(share: Share): void {
    this.waiting.push(...share.held.splice(0), ...(share.running ? [share.running] : []));
    share.running = undefined;
    if (this.gatherer === share) this.gatherer = undefined;
    this.showProgress();
  }

  /** Batches grow to last `BATCH_MS`, and shrink toward the end so that the devices finish together. */
  private takeBatch({ member, lastUnits, unitsPerMs = 0 }: Share): Batch {
    const fair = unitsIn(this.waiting) / (2 * this.team.members.length);
    const wanted = Math.min(unitsPerMs * BATCH_MS, lastUnits * MAX_GROWTH, fair);
    const { start, end } = this.waiting.shift() as Batch;
    const cut = Math.min(end, start + Math.max(Math.floor(wanted), this.plans.waveUnits(member.device)));
    if (cut < end) this.waiting.unshift({ start: cut, end });
    return { start, end: cut };
  }

  private async runBatch(share: Share, signal: AbortSignal): Promise<void> {
    const { member, held } = share;
    const batch = this.takeBatch(share);
    share.running = batch;
    const startMs = performance.now();
    const { timeline } = await this.run(share, signal, ({ plan }) => ({
      plan: this.plans.batch(plan, member.device, batch, held.length === 0),
      // Units are whole work groups only at the plan's own sizes.
      untuned: true,
    }));
    signal.throwIfAborted();
    const buildMs = timeline.reduce(
      (sum, each) => sum + (each.kind === "build" ? each.endMs - each.startMs : 0),
      0,
    );
    const before = held.at(-1);
    if (before?.by === member && before.end === batch.start) before.end = batch.end;
    else held.push({ ...batch, by: member });
    share.running = undefined;
    share.lastUnits = unitsIn([batch]);
    share.unitsPerMs = share.lastUnits / Math.max(1, performance.now() - startMs - buildMs);
    this.showProgress();
  }

  private async handIn(share: Share, signal: AbortSignal): Promise<void> {
    const { outputs } = await this.run(share, signal, ({ plan }) => ({ plan: this.plans.handIn(plan) }));
    signal.throwIfAborted();
    this.parcel = { parts: outputs, held: share.held.splice(0) };
  }

  private async merge(share: Share, signal: AbortSignal): Promise<void> {
    const { parts = [], held = [] } = this.parcel ?? {};
    const inputs = parts.map(({ name, bytes }) => [name, { key: randomUUID(), load: async () => bytes }]);
    await this.run(share, signal, (job) => ({
      plan: this.plans.merge(job.plan),
      inputs: { ...job.inputs, ...Object.fromEntries(inputs) },
    }));
    signal.throwIfAborted();
    share.held.push(...held);
    this.parcel = undefined;
  }

  private async finish(share: Share, signal: AbortSignal): Promise<void> {
    const report = await this.run(share, signal, ({ plan }) => ({ plan: this.plans.finish(plan) }));
    for (const batch of share.held) this.team.credit(batch.by, unitsIn([batch]) / this.plans.unitCount);
    const all = this.reports.map((each) => each.report);
    this.result = share.work?.read({
      ...report,
      profile: all.flatMap(({ profile }) => profile.filter(({ cached }) => !cached)),
      timeline: this.reports.flatMap(({ report: { timeline }, startMs }) =>
        timeline.map((event) => ({
          ...event,
          startMs: event.startMs + startMs,
          endMs: event.endMs + startMs,
        })),
      ),
      buildCount: all.reduce((sum, { buildCount }) => sum + buildCount, 0),
      printed: all.map(({ printed }) => printed).join(""),
    });
    this.options.onProgress?.(1);
  }

  private async run(
    share: Share,
    signal: AbortSignal,
    change: (job: Job) => Partial<Job>,
  ): Promise<RunReport> {
    const hear = (): void => {
      share.heardMs = performance.now();
    };
    hear();
    share.work ??= this.frame.on(share.member.device);
    const startMs = performance.now() - this.startMs;
    const report = await runJob(share.member, share.work, change(share.work.job), {
      signal,
      onProgress: onAdvance(hear),
      onActivity: this.options.onActivity,
    });
    this.reports.push({ report: { ...report, outputs: [] }, startMs });
    return report;
  }

  private showProgress(): void {
    if (this.result) return;
    const running = [...this.shares.values()].flatMap((share) => share.running ?? []);
    const left = unitsIn([...this.waiting, ...running]) / this.plans.unitCount;
    this.options.onProgress?.(BATCHES_FRACTION * (1 - left));
  }
}

/** Draws one frame in batches of its accumulations' items, which go to whichever device is free. */
export function drawInBatches(...parts: ConstructorParameters<typeof BatchedFrame>): Promise<RenderedFrame> {
  return new BatchedFrame(...parts).draw();
}
