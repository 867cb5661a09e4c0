import type { Launch, Repeat, Step } from "#shared/plan/types";
import type { Job } from "#shared/protocol/engine";
import type { Site } from "../failure";
import type { Slot, TaskRecord } from "./buffer-table";
import type { DeviceSession } from "./device-session";
import { explainDriverError } from "./driver-errors";
import { countOf, type JobBuffers } from "./job-buffers";
import type { JobControl } from "./job-control";
import type { Launcher } from "./launcher";
import { type TaskShape, weightOf } from "./task-shape";

/** A repeat whose passes launch nothing still lets messages in this often. */
const PASSES_PER_BREATH = 4096;

export interface TaskContext {
  session: DeviceSession;
  parameters: Record<string, number>;
  buffers: JobBuffers;
  launcher: Launcher;
  control: JobControl;
  moment: NonNullable<Job["state"]>;
  /** The run is for a partial picture, which is not worth remembering. */
  isPartial: boolean;
  onFraction(fraction: number): void;
  /** Runs the later tasks on this one's buffers as they are. */
  showPartial?(launch: Launch, fraction: number): Promise<void>;
}

/** The part of the task's progress that some steps stand for. */
interface Span {
  start: number;
  length: number;
  /** Expected time from their end to the task's. */
  msAfter: number;
}

/** Queues the steps of one task. */
export class TaskRun {
  /** The written buffers whose contents matter from here on. */
  private readonly touched = new Set<string>();

  constructor(
    private readonly shape: TaskShape,
    private readonly record: TaskRecord,
    private readonly context: TaskContext,
  ) {}

  async run(steps: readonly Step[]): Promise<void> {
    const { session, buffers, parameters } = this.context;
    const { writes, sets, site } = this.shape;
    // A size may name a pass before its repeat has begun.
    for (const name of sets) parameters[name] = 0;
    for (const name of writes) {
      if (buffers.inputKey(name) !== undefined) {
        await buffers.provide(name, site);
        this.touched.add(name);
      }
      session.buffers.mark(name);
    }
    await this.runSteps(steps, { start: 0, length: 1, msAfter: 0 }, true);
    this.publish(this.record);
    for (const name of sets) this.record.parameters[name] = parameters[name] as number;
  }

  private publish(record?: TaskRecord): void {
    const { session, buffers } = this.context;
    for (const name of this.shape.writes) {
      if (!this.touched.has(name)) this.slot(name, this.shape.site);
      session.buffers.mark(name, record);
      buffers.ready.add(name);
    }
  }

  private slot(name: string, site: Site): Slot {
    const { session, buffers } = this.context;
    if (!this.shape.writes.has(name)) return session.buffers.get(name);
    if (this.touched.has(name)) return buffers.resize(name, site);
    this.touched.add(name);
    return buffers.reset(name, site);
  }

  private async runSteps(steps: readonly Step[], span: Span, isOutermost: boolean): Promise<void> {
    const { session, parameters, moment, isPartial } = this.context;
    const { site } = this.shape;
    const weights = steps.map((step) => weightOf([step], parameters));
    const unit = span.length / weights.reduce((sum, weight) => sum + weight, 0);
    let part = { ...span, length: 0 };
    for (const [index, step] of steps.entries()) {
      part = { ...span, start: part.start + part.length, length: unit * (weights[index] as number) };
      if (step.kind === "launch") {
        await this.launch(step, part, isOutermost && index === steps.length - 1);
      } else if (step.kind === "repeat") {
        await this.repeat(step, part);
      } else if (step.kind === "measure") {
        const { storage, byteLength } = this.slot(step.buffer, site);
        const end = 4 * ((step.word ?? 0) + 1);
        const bytes = session.memory.read(storage, Math.min(end, byteLength));
        await session.queue.drain();
        parameters[step.parameter] =
          bytes.length === end ? new DataView(bytes.buffer).getInt32(end - 4, true) : 0;
      } else if (step.kind === "recall") {
        session.feedback.recall(
          step.buffer,
          this.slot(step.buffer, site),
          this.slot(step.initial, site),
          moment,
          site,
        );
      } else if (!isPartial) {
        session.feedback.remember(step.buffer, this.slot(step.next, site), site);
      }
    }
  }

  private async launch(launch: Launch, span: Span, isLast: boolean): Promise<void> {
    const { launcher, onFraction, showPartial } = this.context;
    const show = async (fraction: number): Promise<void> => {
      this.publish();
      await showPartial?.(launch, fraction);
    };
    try {
      const names = launch.arguments.flatMap((argument) =>
        argument.kind === "buffer" ? [argument.buffer] : [],
      );
      await launcher.launch({
        launch,
        slots: new Map(names.map((name) => [name, this.slot(name, launch)])),
        writes: this.shape.writes,
        profile: this.record.profile,
        msAfter: span.msAfter,
        onFraction: (fraction) => onFraction(span.start + fraction * span.length),
        // With steps still to come, the task's buffers are not yet what later tasks expect.
        showPartial: showPartial && isLast && launch.progress !== undefined ? show : undefined,
      });
    } catch (error) {
      throw explainDriverError(error, launch);
    }
    onFraction(span.start + span.length);
  }

  private async repeat({ count, index, steps, swaps }: Repeat, span: Span): Promise<void> {
    const { session, parameters, control } = this.context;
    const { site } = this.shape;
    const passCount = countOf(count, parameters, site);
    const length = span.length / passCount;
    const startMs = performance.now();
    for (let pass = 0; pass < passCount; pass++) {
      parameters[index] = pass;
      // The first passes are only queued, so their time says little.
      const passMs = pass < 4 ? 0 : (performance.now() - startMs) / pass;
      const msAfter = span.msAfter + passMs * (passCount - pass - 1);
      await this.runSteps(steps, { start: span.start + pass * length, length, msAfter }, false);
      for (const pair of swaps) {
        for (const name of pair) if (!this.touched.has(name)) this.slot(name, site);
        session.buffers.swap(...pair);
      }
      if (pass % PASSES_PER_BREATH === PASSES_PER_BREATH - 1) {
        await new Promise(setImmediate);
        control.checkpoint(msAfter);
      }
    }
  }
}
