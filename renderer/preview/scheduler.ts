import type { RunProgress } from "#shared/protocol/engine";
import type { PreviewReport, PreviewRequest } from "#shared/protocol/preview";
import { draftScale, msPerPixel, scaleSize } from "./sizes";

/** Work younger than this is left to finish, so that a drag shows pictures on its way. */
const PATIENCE_MS = 200;
/** How long a draft stands with no further change before the full picture is asked for. */
const REFINE_AFTER_MS = 120;

export interface Wish extends Omit<PreviewRequest, "revision"> {
  /** A smaller picture would not be a draft of this one, as in a simulation. */
  exact: boolean;
}

export interface Sent {
  revision: number;
  wish: Wish;
  scale: number;
  sentAt: number;
}

/** Decides when, and at what size, the newest wish becomes a request. */
export class Scheduler {
  #revision = 0;
  #running: (Sent & { startedAt?: number }) | undefined;
  #waiting: Wish | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #msPerPixel: number | undefined;

  constructor(private readonly send: (request: PreviewRequest, sent: Sent) => void) {}

  get busy(): boolean {
    return this.#running !== undefined || this.#waiting !== undefined;
  }

  want(wish: Wish): void {
    this.#waiting = wish;
    clearTimeout(this.#timer);
    const running = this.#running;
    const isRefining = running?.scale === 1 && this.#scaleFor(running.wish) < 1;
    const wait = running && !isRefining ? running.sentAt + PATIENCE_MS - performance.now() : 0;
    if (wait > 0) this.#timer = setTimeout(() => this.#start(wish), wait);
    else this.#start(wish);
  }

  /** Whether this is news of the request under way. A first run that proves slow gives way to a draft. */
  progressed(revision: number, { phase, fraction }: RunProgress, hasPicture: boolean): boolean {
    const running = this.#running;
    if (running?.revision !== revision) return false;
    if (phase !== "running" || hasPicture || this.#msPerPixel !== undefined) return true;
    running.startedAt ??= performance.now();
    const elapsed = performance.now() - running.startedAt;
    if (elapsed > PATIENCE_MS && fraction > 0 && fraction < 0.3 && !running.wish.exact) {
      const { width, height } = running.wish.size;
      this.#msPerPixel = elapsed / fraction / (width * height);
      this.#start(this.#waiting ?? running.wish);
    }
    return true;
  }

  /** Returns what was asked, or nothing for a request that has been overtaken or dropped. */
  settled(revision: number, report: PreviewReport | undefined, shown?: readonly number[]): Sent | undefined {
    const sent = this.#running;
    if (sent?.revision !== revision) return undefined;
    this.#running = undefined;
    if (report?.profile.some(({ cached }) => !cached)) {
      const { document, size } = sent.wish;
      this.#msPerPixel = msPerPixel(report, document.nodes, scaleSize(size, sent.scale), shown);
    }
    if (this.#waiting) this.#start(this.#waiting);
    else if (report && sent.scale < 1)
      this.#timer = setTimeout(() => this.#start(sent.wish, 1), REFINE_AFTER_MS);
    return sent;
  }

  /** Forgets what is under way or waiting, and what pictures have cost. */
  reset(): void {
    clearTimeout(this.#timer);
    this.#running = this.#waiting = this.#msPerPixel = undefined;
  }

  #scaleFor(wish: Wish): number {
    return wish.exact || wish.paused ? 1 : draftScale(wish.size, this.#msPerPixel ?? 0);
  }

  #start(wish: Wish, scale = this.#scaleFor(wish)): void {
    clearTimeout(this.#timer);
    this.#waiting = undefined;
    const sent = { revision: ++this.#revision, wish, scale, sentAt: performance.now() };
    this.#running = sent;
    const { exact: _, ...request } = wish;
    this.send({ ...request, revision: sent.revision, size: scaleSize(wish.size, scale) }, sent);
  }
}
