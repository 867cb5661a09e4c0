import { randomUUID } from "node:crypto";
import type { Launch, Task } from "#shared/plan/types";
import type { RunReport } from "#shared/protocol/engine";
import type { JobMessage } from "#shared/protocol/engine-messages";
import { launchesIn } from "#shared/protocol/plan-steps";
import type { Site } from "../failure";
import type { TaskRecord } from "./buffer-table";
import type { DeviceSession } from "./device-session";
import { JobBuffers } from "./job-buffers";
import type { JobControl } from "./job-control";
import { mergeProfiles, Timeline } from "./job-log";
import { JobPrograms } from "./job-programs";
import { Launcher } from "./launcher";
import { TaskRun } from "./task-run";
import { shapeOf, signatureOf, type TaskShape, weightOf } from "./task-shape";

const PROGRESS_INTERVAL_MS = 100;

/** Runs one job's tasks in order, leaving out those whose results the device already holds. */
export class JobRun {
  private readonly id = Symbol("job");
  private readonly timeline = new Timeline();
  private readonly parameters: Record<string, number>;
  private readonly moment: NonNullable<JobMessage["state"]>;
  private readonly shapes: TaskShape[];
  /** The parameters that only the run can give. */
  private readonly undecided: Set<string>;
  private readonly programs: JobPrograms;
  private readonly buffers: JobBuffers;
  private readonly launcher: Launcher;
  private fraction = 0;

  constructor(
    private readonly job: JobMessage,
    private readonly session: DeviceSession,
    private readonly control: JobControl,
    loadInput: (key: string) => Promise<Uint8Array>,
  ) {
    const { timeline } = this;
    const parameters = { gpu: Number(session.device.info.type !== "cpu"), ...job.parameters };
    this.parameters = parameters;
    this.moment = job.state ?? { epoch: randomUUID(), frame: 0 };
    this.shapes = job.plan.tasks.map(shapeOf);
    this.undecided = new Set(this.shapes.flatMap(({ sets }) => [...sets]));
    for (const name of this.undecided) delete this.parameters[name];
    this.programs = new JobPrograms(job.plan, parameters, session, control, timeline);
    this.buffers = new JobBuffers(job, parameters, session, timeline, loadInput);
    const announce = (alone?: Launch): void => this.announce(alone, alone !== undefined);
    const { programs } = this;
    this.launcher = new Launcher({
      session,
      parameters,
      programs,
      control,
      timeline,
      careful: job.careful,
      toViewer: job.toViewer === true,
      announce,
    });
  }

  async run(): Promise<RunReport> {
    const { job, session, control } = this;
    const ticker = setInterval(() => this.tick(), PROGRESS_INTERVAL_MS);
    try {
      const launches = launchesIn(job.plan.tasks.flatMap((task) => task.steps));
      for (const { progress } of launches) if (progress !== undefined) this.parameters[progress] = 1;
      session.queue.resetClock();
      this.buffers.prepare(this.shapes);
      await this.programs.buildAhead(launches, this.undecided);
      if (control.activity) this.announce(undefined, false);

      const records = await this.runTasks(0, 1);
      const outputs = await this.buffers.readOutputs();
      if (job.toViewer) control.show(1, outputs);
      return {
        outputs: job.toViewer ? [] : outputs,
        profile: mergeProfiles(records, this.id),
        timeline: this.timeline.events.sort((a, b) => a.startMs - b.startMs),
        buildCount: this.programs.buildCount,
        bufferByteLengths: this.buffers.byteLengths(),
        parameters: this.parameters,
        printed: "",
      };
    } finally {
      // Tasks count as done once queued, so what is queued must run even if the job has been cancelled.
      await session.queue.drain().finally(() => clearInterval(ticker));
      this.launcher.release();
      session.buffers.dropSpares();
      session.memory.sweep();
      session.programs.trim(this.programs.usedCount);
    }
  }

  private announce(site: Site | undefined, alone: boolean): void {
    this.control.announce({
      phase: "running",
      fraction: this.fraction,
      node: site?.node,
      kernel: site?.kernel,
      alone,
    });
  }

  private tick(): void {
    const { activity } = this.control;
    if (activity?.phase === "building") return;
    if (activity?.alone) this.announce(activity, true);
    else this.announce(this.session.queue.runningSite(), false);
  }

  /** Runs the tasks from `first` on. `completeness` is below 1 when they work on a partial result. */
  private async runTasks(first: number, completeness: number): Promise<TaskRecord[]> {
    const records: TaskRecord[] = [];
    const weights = this.job.plan.tasks.map(({ steps }) => weightOf(steps, this.parameters));
    const totalWeight = weights.reduce((sum, weight) => sum + weight, 0);
    let doneWeight = 0;
    for (const [index, weight] of weights.entries()) {
      const onFraction = (fraction: number): void => {
        if (completeness === 1) this.fraction = (doneWeight + fraction * weight) / totalWeight;
      };
      if (index >= first) records.push(await this.runTask(index, completeness, onFraction));
      doneWeight += weight;
    }
    return records;
  }

  private async runTask(
    index: number,
    completeness: number,
    onFraction: (fraction: number) => void,
  ): Promise<TaskRecord> {
    const { job, session, parameters, buffers, launcher, control, moment } = this;
    const task = job.plan.tasks[index] as Task;
    const shape = this.shapes[index] as TaskShape;
    await buffers.makeRoomFor(index, shape);
    for (const name of shape.reads) if (!buffers.ready.has(name)) await buffers.provide(name, shape.site);

    const signature = signatureOf(task, shape, {
      plan: job.plan,
      parameters,
      // A run for a partial picture remembers nothing, so it must not stand in for the whole one.
      moment: [moment, completeness < 1],
      programKey: (name) => this.programs.key(name, this.undecided),
      contents: (name) =>
        shape.writes.has(name) ? buffers.inputKey(name) : session.buffers.get(name).version,
    });
    const held = this.heldRecord(task, shape, signature);
    if (held) {
      Object.assign(parameters, held.parameters);
      for (const name of shape.writes) buffers.ready.add(name);
      return held;
    }

    const showPartial = async ({ progress = "" }: Launch, fraction: number): Promise<void> => {
      parameters[progress] = fraction;
      await this.runTasks(index + 1, completeness * fraction);
      control.show(completeness * fraction, await buffers.readOutputs());
      parameters[progress] = 1;
    };
    const record: TaskRecord = { signature, job: this.id, profile: new Map(), parameters: {} };
    await new TaskRun(shape, record, {
      session,
      parameters,
      buffers,
      launcher,
      control,
      moment,
      isPartial: completeness < 1,
      onFraction,
      // The later tasks would end the lives of buffers that their final run needs.
      showPartial: job.toViewer && !buffers.isThrifty ? showPartial : undefined,
    }).run(task.steps);
    return record;
  }

  private heldRecord({ steps }: Task, { writes }: TaskShape, signature: string): TaskRecord | undefined {
    const origins = [...writes].map((name) => this.session.buffers.find(name)?.origin);
    const [record] = origins;
    if (typeof record !== "object" || record.signature !== signature) return undefined;
    const { fresh, freshNode } = this.job;
    const isWantedFresh =
      fresh || (freshNode !== undefined && launchesIn(steps).some(({ node }) => node === freshNode));
    if (isWantedFresh && record.job !== this.id) return undefined;
    return origins.every((origin) => origin === record) ? record : undefined;
  }
}
