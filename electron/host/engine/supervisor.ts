import { setTimeout as sleep } from "node:timers/promises";
import type { DeviceList, EngineStatistics, Job, RunOutcome } from "#shared/protocol/engine";
import { buildTimeoutFailure, crashFailure } from "./crash-report";
import { type AttemptEnd, JobAttempt } from "./job-attempt";
import { hasFeedback, ProcessHistory } from "./process-history";
import { type StartedEngine, Starter } from "./starter";
import { TuningStore, tuneJob } from "./tunings";
import type { EngineOptions, RunOptions, SupervisedEngine } from "./types";

const BUILD_TIMEOUT_MS = 120_000;
/** How long an aborted job has to come back. It exceeds what the engine allows itself for a picture. */
const ABORT_GRACE_MS = 2000;
const STOP_GRACE_MS = 300;
const WATCH_INTERVAL_MS = 50;
const MAX_RESTART_DELAY_MS = 4000;
const MAX_LOOK_AGAIN_MS = 5000;

const CANCELLED: RunOutcome = { status: "cancelled" };

interface Entry {
  job: Job;
  options: RunOptions;
  /** Only the first call counts. */
  resolve(outcome: RunOutcome): void;
  reject(error: unknown): void;
  attempt?: JobAttempt;
  /** Once it is cancelled: when its process is to be killed. */
  deadlineMs?: number;
  isStopped?: boolean;
}

class Supervisor implements SupervisedEngine {
  private readonly starter: Starter;
  private readonly tunings: TuningStore;
  private readonly history: ProcessHistory;
  private starting?: Promise<StartedEngine>;
  private started?: StartedEngine;
  private waiting: Entry[] = [];
  private active?: Entry;
  private watcher?: NodeJS.Timeout;
  private lookAgainMs = 0;
  private crashCount = 0;
  private crashedMs = 0;
  private isDisposed = false;

  constructor(private readonly options: EngineOptions) {
    this.starter = new Starter(options);
    this.history = new ProcessHistory(options.maxProgramCount);
    this.tunings = new TuningStore(options.cacheDirectory);
  }

  async listDevices(): Promise<DeviceList> {
    return (await this.connect()).list;
  }

  run(job: Job, options: RunOptions = {}): Promise<RunOutcome> {
    const { signal } = options;
    if (signal?.aborted || this.isDisposed) return Promise.resolve(CANCELLED);
    let entry: Entry;
    const onAbort = (): void => this.cancel(entry, false);
    signal?.addEventListener("abort", onAbort);
    return new Promise<RunOutcome>((resolve, reject) => {
      entry = { job, options, resolve, reject };
      this.waiting.push(entry);
      void this.pump();
    }).finally(() => signal?.removeEventListener("abort", onAbort));
  }

  async stop(): Promise<void> {
    const { active } = this;
    for (const entry of this.waiting) this.cancel(entry, true);
    if (active) this.cancel(active, true);
    await active?.attempt?.ended;
  }

  async dispose(): Promise<void> {
    this.isDisposed = true;
    const stopped = this.stop();
    this.active?.attempt?.kill("abort");
    await Promise.all([stopped, this.starter.close()]);
  }

  async statistics(): Promise<EngineStatistics> {
    const { connection } = await this.connect();
    return new Promise((resolve, reject) => {
      if (!connection.isAlive) throw new Error("The engine is not running.");
      const stopListening = connection.listen(
        (message) => {
          if (message.kind !== "statistics") return;
          stopListening();
          resolve(message.statistics);
        },
        (reason) => reject(new Error(`The engine stopped (${reason}).`)),
      );
      connection.send({ kind: "statistics" });
    });
  }

  /** A process starts only when something needs one, so a crash never causes another by itself. */
  private async connect(): Promise<StartedEngine> {
    const startMs = performance.now();
    if (this.started && (this.started.connection.isAlive || startMs < this.lookAgainMs)) return this.started;
    this.starting ??= this.starter.start().finally(() => {
      this.starting = undefined;
    });
    const started = await this.starting;
    this.started = started;
    if (started.list.devices.length === 0) {
      // Drivers are found once in a process, and the user may be installing one. Every edit asks for the
      // list, so looking again must take only a small share of the time.
      started.connection.kill();
      this.lookAgainMs = performance.now() + Math.min(MAX_LOOK_AGAIN_MS, 20 * (performance.now() - startMs));
    }
    return started;
  }

  private async pump(): Promise<void> {
    while (!this.active && this.waiting.length > 0) {
      const entry = this.waiting.shift() as Entry;
      this.active = entry;
      const ended = await this.execute(entry).then(
        (outcome) => () => entry.resolve(outcome),
        (error: unknown) => () => entry.reject(error),
      );
      clearInterval(this.watcher);
      this.active = undefined;
      ended();
    }
  }

  private cancel(entry: Entry, isStop: boolean): void {
    this.waiting = this.waiting.filter((other) => other !== entry);
    entry.isStopped ||= isStop;
    const deadlineMs = performance.now() + (isStop ? STOP_GRACE_MS : ABORT_GRACE_MS);
    entry.deadlineMs = Math.min(deadlineMs, entry.deadlineMs ?? deadlineMs);
    const { attempt } = entry;
    if (!attempt) {
      entry.resolve(CANCELLED);
      return;
    }
    attempt.abort(isStop);
    clearInterval(this.watcher);
    this.watcher = setInterval(() => this.watch(entry, attempt), WATCH_INTERVAL_MS);
  }

  /** Kills the process under a cancelled job that is overdue, but spares a build that may yet be wanted. */
  private watch(entry: Entry, attempt: JobAttempt): void {
    const source = entry.isStopped ? undefined : attempt.building;
    if (source !== undefined) {
      entry.resolve(CANCELLED);
      const next = this.waiting[0];
      if (!next || Object.values(next.job.plan.programs).some((program) => program.source === source)) {
        entry.deadlineMs = performance.now() + ABORT_GRACE_MS;
      }
    }
    if (performance.now() >= (entry.deadlineMs ?? 0)) attempt.kill("abort");
  }

  private async execute(entry: Entry): Promise<RunOutcome> {
    await this.backOff(entry);
    this.history.wornOut(entry.job)?.kill();
    const first = await this.attempt(entry, false);
    let outcome = this.outcomeOf(first, entry);
    const hasCrashed = outcome.status === "failed" && outcome.failure.kind === "crash";

    // Launches are queued several at a time, and an earlier job may have damaged the process. A second
    // try, launch by launch in a new one, finds the culprit.
    const isCertain = first.activity?.alone && first.activity.phase === "running";
    if (first.end.kind === "crashed" && hasCrashed && !isCertain) {
      const second = this.outcomeOf(await this.attempt(entry, true), entry);
      // Feedback went with the process, so a second try that succeeds has the wrong picture.
      if (second.status !== "done" || !hasFeedback(entry.job.plan)) outcome = second;
    }
    if (outcome.status === "done") {
      this.crashCount = 0;
    } else if (hasCrashed) {
      this.crashCount++;
      this.crashedMs = performance.now();
    }
    return outcome;
  }

  /** Playback of a graph that always crashes must not start processes as fast as it can. */
  private async backOff(entry: Entry): Promise<void> {
    if (this.crashCount < 2) return;
    const untilMs = this.crashedMs + Math.min(MAX_RESTART_DELAY_MS, 125 * 2 ** this.crashCount);
    while (performance.now() < untilMs && entry.deadlineMs === undefined) await sleep(WATCH_INTERVAL_MS);
  }

  private async attempt(
    entry: Entry,
    careful: boolean,
  ): Promise<Pick<JobAttempt, "activity"> & { end: AttemptEnd }> {
    entry.attempt = undefined;
    const started = entry.deadlineMs === undefined ? await this.connect() : undefined;
    if (!started || entry.deadlineMs !== undefined) return { end: { kind: "outcome", outcome: CANCELLED } };
    if (!started.connection.isAlive) {
      const message = `No OpenCL device was found. ${started.list.advice ?? ""}`.trim();
      return {
        end: { kind: "outcome", outcome: { status: "failed", failure: { kind: "device", message } } },
      };
    }
    if (!careful && this.history.hasLostState(started.connection, entry.job)) {
      const message = "The engine stopped between two frames, and the state of the Feedback nodes was lost.";
      return { end: { kind: "outcome", outcome: { status: "failed", failure: { kind: "crash", message } } } };
    }
    const { buildTimeoutMs = BUILD_TIMEOUT_MS } = this.options;
    const { job, tunings } = tuneJob(entry.job, started.list, this.tunings);
    const attempt = new JobAttempt(started.connection, job, {
      ...entry.options,
      careful,
      buildTimeoutMs,
    });
    entry.attempt = attempt;
    const end = await attempt.ended;
    if (end.kind === "outcome" && end.outcome.status === "done") {
      this.history.record(started.connection, job, end.outcome.report);
      for (const kernel of end.outcome.report.profile) kernel.tuning = tunings.get(kernel.program);
    }
    return { end, activity: attempt.activity };
  }

  private outcomeOf(
    { end, activity }: Pick<JobAttempt, "activity"> & { end: AttemptEnd },
    entry: Entry,
  ): RunOutcome {
    if (end.kind === "error") throw end.error;
    if (end.kind === "outcome") return end.outcome;
    if (end.kind === "crashed") {
      // Ctrl+C in a terminal reaches the engine too, and often first.
      if (end.reason === "SIGINT" || entry.isStopped) return CANCELLED;
      return { status: "failed", failure: crashFailure(end.reason, activity) };
    }
    if (end.cause === "build-timeout") {
      return {
        status: "failed",
        failure: buildTimeoutFailure(this.options.buildTimeoutMs ?? BUILD_TIMEOUT_MS, activity),
      };
    }
    if (activity?.phase !== "running" || !activity.kernel) return CANCELLED;
    return { status: "cancelled", stuck: { node: activity.node, kernel: activity.kernel } };
  }
}

export function createEngine(options: EngineOptions): SupervisedEngine {
  return new Supervisor(options);
}
