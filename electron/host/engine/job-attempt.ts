import type { Job, OutputData, RunOutcome } from "#shared/protocol/engine";
import type { Activity, EngineMessage } from "#shared/protocol/engine-messages";
import { addPiece, piecesOf } from "#shared/protocol/engine-pieces";
import type { Connection } from "./connection";
import type { RunOptions } from "./types";

export type AttemptEnd =
  | { kind: "outcome"; outcome: RunOutcome }
  /** The process is gone. */
  | { kind: "crashed"; reason: string }
  | { kind: "killed"; cause: "abort" | "build-timeout" }
  /** An input did not load, or the plan or the engine has a fault. */
  | { kind: "error"; error: unknown };

/** Node delivers bytes as a view into the whole message, at any alignment. */
function ownBytes(output: OutputData): OutputData {
  const { bytes } = output;
  return bytes.byteLength === bytes.buffer.byteLength ? output : { ...output, bytes: new Uint8Array(bytes) };
}

/** One try at a job on one process. */
export class JobAttempt {
  readonly ended: Promise<AttemptEnd>;
  activity?: Activity;
  private end!: (end: AttemptEnd) => void;
  private readonly prints: boolean;
  private readonly largeOutputs: Uint8Array[] = [];
  private buildTimer?: NodeJS.Timeout;
  private inputFailure?: { error: unknown };
  private isOver = false;

  constructor(
    private readonly connection: Connection,
    private readonly job: Job,
    private readonly options: RunOptions & { careful: boolean; buildTimeoutMs: number },
  ) {
    const stopListening = connection.listen(
      (message) => this.receive(message),
      (reason) => this.end({ kind: "crashed", reason }),
    );
    this.ended = new Promise((resolve) => {
      this.end = (end) => {
        this.isOver = true;
        stopListening();
        clearTimeout(this.buildTimer);
        resolve(end);
      };
    });
    const { inputs, ...rest } = job;
    const inputKeys = Object.fromEntries(Object.entries(inputs).map(([name, { key }]) => [name, key]));
    this.prints = Object.values(job.plan.programs).some(({ source }) => source.includes("printf"));
    connection.startPrinting();
    connection.send({
      kind: "run",
      job: { ...rest, inputKeys, careful: options.careful, prints: this.prints },
    });
  }

  /** The source that the driver is compiling, if it is. */
  get building(): string | undefined {
    const program = this.activity?.phase === "building" ? this.activity.program : undefined;
    return program === undefined ? undefined : this.job.plan.programs[program]?.source;
  }

  abort(atOnce: boolean): void {
    if (!this.isOver) this.connection.send({ kind: "abort", atOnce });
  }

  kill(cause: "abort" | "build-timeout"): void {
    if (this.isOver) return;
    this.connection.kill();
    this.end({ kind: "killed", cause });
  }

  private receive(message: EngineMessage): void {
    if (message.kind === "activity") {
      this.activity = message.activity;
      const { phase, fraction, node, kernel } = message.activity;
      clearTimeout(this.buildTimer);
      if (phase === "building")
        this.buildTimer = setTimeout(() => this.kill("build-timeout"), this.options.buildTimeoutMs);
      this.options.onProgress?.({ phase, fraction, node, kernel });
    } else if (message.kind === "need-input") {
      this.supply(message.key);
    } else if (message.kind === "viewer") {
      this.options.onViewer?.({ ...message.message, outputs: message.message.outputs.map(ownBytes) });
    } else if (message.kind === "output") {
      this.largeOutputs[message.index] = addPiece(this.largeOutputs[message.index], message);
    } else if (message.kind === "outcome") {
      void this.finish({ kind: "outcome", outcome: message.outcome });
    } else if (message.kind === "bug") {
      void this.finish({ kind: "error", error: new Error(`The engine failed: ${message.stack}`) });
    } else if (message.kind === "device-lost") {
      this.connection.kill();
      this.end({ kind: "crashed", reason: message.reason });
    }
  }

  private async finish(end: AttemptEnd): Promise<void> {
    const printed = this.prints ? await this.connection.finishPrinting() : "";
    if (end.kind === "outcome" && end.outcome.status === "done") {
      const { report } = end.outcome;
      const outputs = report.outputs.map((output, index) =>
        ownBytes({ ...output, bytes: this.largeOutputs[index] ?? output.bytes }),
      );
      Object.assign(report, { printed, outputs });
    }
    this.end(this.inputFailure ? { kind: "error", ...this.inputFailure } : end);
  }

  /** A transfer outlives an aborted job, and the next one joins it. */
  private supply(key: string): void {
    const { transfers } = this.connection;
    const transfer = transfers.getOrInsertComputed(key, () =>
      this.transfer(key).finally(() => transfers.delete(key)),
    );
    transfer.catch((error: unknown) => {
      this.inputFailure = { error };
      this.abort(true);
    });
  }

  private async transfer(key: string): Promise<void> {
    const data = await Object.values(this.job.inputs)
      .find((input) => input.key === key)
      ?.load();
    if (!data) throw new Error(`The job has no input with the key "${key}".`);
    for (const piece of piecesOf(data)) {
      this.connection.send({ kind: "input", key, ...piece });
      await new Promise(setImmediate);
    }
  }
}
