import { EventEmitter, once } from "node:events";
import { distinctName } from "#shared/protocol/device-names";
import { DiagnosticError } from "#shared/protocol/diagnostic-error";
import type { DeviceInfo } from "#shared/protocol/engine";
import type { Diagnostic } from "#shared/scribble/types";
import type { Engine } from "../engine/types";

/** A device, with an engine that runs nothing else meanwhile. */
export interface Member {
  device: DeviceInfo;
  engine: Pick<Engine, "run">;
}

export interface Contribution {
  device: DeviceInfo;
  /** The frames of the result that it drew. Sample batches count as parts of a frame. */
  frames: number;
  isLost: boolean;
}

/** Whether it says that the user, or the system, has stopped the run. */
export const isAbort = (error: unknown): boolean => error instanceof Error && error.name === "AbortError";

const reasonOf = (error: unknown): string =>
  (error instanceof DiagnosticError
    ? error.diagnostics[0]?.message
    : (error as Error).message.split("\n")[0]) ?? "";

/** The devices that share one run. Some may join late, and any may drop out. */
export class Team extends EventEmitter<{ change: [] }> {
  /** Those at work, in the order in which they joined. */
  members: Member[] = [];
  private readonly record = new Map<Member, Contribution>();
  private pendingCount: number;
  private failure: unknown;
  private untold: { member: Member; reason: string }[] = [];

  /** An arrival that rejects gives the run's error if no device is left. */
  constructor(
    arrivals: readonly Promise<Member[]>[],
    private readonly onLoss: (warning: Diagnostic) => void = () => {},
  ) {
    super();
    this.pendingCount = arrivals.length;
    const arrive = (members: Member[]): void => {
      for (const member of members)
        this.record.set(member, { device: member.device, frames: 0, isLost: false });
      this.members = [...this.members, ...members];
      this.pendingCount--;
      this.emit("change");
    };
    for (const arrival of arrivals) {
      arrival.then(arrive, (error: unknown) => {
        this.failure ??= error;
        arrive([]);
      });
    }
  }

  /** Counting one for each arrival to come. */
  get size(): number {
    return this.members.length + this.pendingCount;
  }

  get contributions(): Contribution[] {
    return [...this.record.values()];
  }

  /** Throws what ended the last device, if none is left or to come. */
  check(): void {
    if (this.size === 0) throw this.failure;
  }

  async leader(signal?: AbortSignal): Promise<Member> {
    while (this.members.length === 0) {
      this.check();
      await once(this, "change", { signal }).catch(() => signal?.throwIfAborted());
    }
    return this.members[0] as Member;
  }

  credit(member: Member, frames: number): void {
    (this.record.get(member) as Contribution).frames += frames;
  }

  /** Its job has failed, so it drops out, and what it held is lost. */
  noteFailure(member: Member, error: unknown): void {
    this.members = this.members.filter((other) => other !== member);
    (this.record.get(member) as Contribution).isLost = true;
    this.failure = error;
    this.untold.push({ member, reason: reasonOf(error) });
    if (this.size === 0) this.tell((reason) => reason !== reasonOf(error));
    this.emit("change");
  }

  /** A job has succeeded. Losses are told only now, since a fault of the graph's own fails every device alike. */
  noteSuccess(): void {
    this.tell(() => true);
  }

  private tell(isNews: (reason: string) => boolean): void {
    for (const { member, reason } of this.untold.splice(0).filter((loss) => isNews(loss.reason))) {
      const rest = this.size > 0 ? " Its share goes to the other devices." : "";
      const message = `${distinctName(member.device)} dropped out. ${reason.replace(/[^.!?]$/, "$&.")}${rest}`;
      this.onLoss({ severity: "warning", code: "device-lost", message });
    }
  }
}
