import { EventEmitter, once } from "node:events";
import { isAbort, type Member, type Team } from "./team";

/** Idle devices are offered work this often, since a slow device's may have become worth taking over. */
const OFFER_INTERVAL_MS = 50;

/** How long another device is waited for, where nothing tells how long its work should take. */
export const PATIENCE_MS = 30_000;

/** Ends the run, whichever device met it. */
export class RunError extends Error {}

/** Keeps a team's devices busy, one piece of work each, and drops those whose work fails. */
export class Dispatcher {
  private readonly running = new Map<Member, AbortController>();
  private readonly events = new EventEmitter();
  private readonly timer = setInterval(() => this.offer(), OFFER_INTERVAL_MS);
  private failure?: { error: unknown };
  private isClosed = false;

  /** `assign` is called for each idle device whenever anything has changed, and may `start` work on it. */
  constructor(
    private readonly team: Team,
    private readonly signal: AbortSignal | undefined,
    private readonly assign: (member: Member) => void,
  ) {
    team.on("change", this.offer);
    signal?.addEventListener("abort", this.close);
  }

  isBusy(member: Member): boolean {
    return this.running.has(member);
  }

  /** `onLost` is called if the work fails or is cancelled. Nothing that it finds after that may be used. */
  start(member: Member, work: (signal: AbortSignal) => Promise<void>, onLost: () => void): void {
    const controller = new AbortController();
    this.running.set(member, controller);
    const fail = (error: unknown): void => {
      if (controller.signal.aborted) return;
      onLost();
      if (isAbort(error)) this.failure ??= { error };
      else if (error instanceof RunError) this.failure ??= { error: error.cause };
      else this.team.noteFailure(member, error);
    };
    controller.signal.addEventListener("abort", onLost);
    void work(controller.signal)
      .then(() => this.team.noteSuccess(), fail)
      .finally(() => {
        this.running.delete(member);
        this.offer();
      });
  }

  cancel(member: Member): void {
    this.running.get(member)?.abort();
  }

  /** Hands out work until `find` gives a result. Throws if the run is stopped or no device is left. */
  async until<Result>(find: () => Result | undefined): Promise<Result> {
    this.offer();
    for (;;) {
      this.signal?.throwIfAborted();
      const result = find();
      if (result !== undefined) return result;
      if (this.failure) throw this.failure.error;
      this.team.check();
      await once(this.events, "offered");
    }
  }

  readonly offer = (): void => {
    if (!this.isClosed && !this.failure)
      for (const member of this.team.members) if (!this.running.has(member)) this.assign(member);
    this.events.emit("offered");
  };

  /** Cancels what still runs, without waiting: it may be on a device that hangs. */
  readonly close = (): void => {
    this.isClosed = true;
    clearInterval(this.timer);
    this.team.off("change", this.offer);
    this.signal?.removeEventListener("abort", this.close);
    for (const controller of this.running.values()) controller.abort();
    this.events.emit("offered");
  };
}
