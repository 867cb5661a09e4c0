import { EventEmitter, once } from "node:events";
import {
  END_OF_PRINTING,
  type EngineMessage,
  HOST_PID_VARIABLE,
  type HostMessage,
} from "#shared/protocol/engine-messages";
import { createScratch, removeScratch } from "./pocl-scratch";
import type { EngineProcess, SpawnRequest } from "./spawn";
import type { EngineOptions } from "./types";

const MAX_PRINTED_LENGTH = 64 * 1024;
const PRINTING_TIMEOUT_MS = 2000;
const KEPT_STDERR_LENGTH = 2000;

export type Environment = Record<string, string | undefined>;

function environmentFor(overrides: Environment, scratch: string | undefined): Record<string, string> {
  const variables: Environment = {
    // Otherwise PoCL compiles a kernel again for each work-group size, and again for slices with an offset.
    POCL_WORK_GROUP_SPECIALIZATION: "0",
    POCL_CACHE_DIR: scratch,
    ...process.env,
    ...overrides,
    [HOST_PID_VARIABLE]: String(process.pid),
  };
  return Object.fromEntries(
    Object.entries(variables).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
  );
}

/** One engine process, from its start to its end. */
export class Connection {
  /** Resolves with the reason for its end. */
  readonly exited: Promise<string>;
  isAlive = true;
  /** The keys of the inputs that are on their way to it. */
  readonly transfers = new Map<string, Promise<void>>();
  private readonly process: EngineProcess;
  private readonly events = new EventEmitter();
  private readonly decoder = new TextDecoder();
  private printed = "";
  private printedTail = "";
  private stderr = "";

  constructor(
    { spawn, cacheDirectory }: EngineOptions,
    role: SpawnRequest["role"],
    environment: Environment,
  ) {
    const scratch = createScratch(cacheDirectory);
    this.exited = new Promise((resolve) => this.events.once("exit", resolve));
    this.process = spawn({
      role,
      env: environmentFor(environment, scratch),
      onMessage: (message) => this.isAlive && this.events.emit("message", message),
      onStdout: (chunk) => this.print(this.decoder.decode(chunk, { stream: true })),
      onStderr: (chunk) => {
        this.stderr = (this.stderr + Buffer.from(chunk).toString()).slice(-KEPT_STDERR_LENGTH);
      },
      onExit: (reason) => {
        this.isAlive = false;
        if (scratch) removeScratch(scratch);
        this.events.emit("exit", reason);
      },
    });
  }

  /** The end of what it wrote on standard error. */
  get lastWords(): string {
    return this.stderr.trim();
  }

  send(message: HostMessage): void {
    if (this.isAlive) this.process.send(message);
  }

  /** Returns what stops the listening. */
  listen(onMessage: (message: EngineMessage) => void, onExit: (reason: string) => void): () => void {
    this.events.on("message", onMessage).on("exit", onExit);
    return () => void this.events.off("message", onMessage).off("exit", onExit);
  }

  kill(): void {
    if (this.isAlive) this.process.kill();
    this.isAlive = false;
  }

  /** Forgets what was printed so far. */
  startPrinting(): void {
    this.printed = "";
    this.printedTail = "";
  }

  /** What the job printed, once the last of it has arrived. */
  async finishPrinting(): Promise<string> {
    if (!this.printedTail.includes(END_OF_PRINTING)) {
      await once(this.events, "printed", { signal: AbortSignal.timeout(PRINTING_TIMEOUT_MS) }).catch(
        () => {},
      );
    }
    const text = this.printed.replace(END_OF_PRINTING, "");
    if (text.length <= MAX_PRINTED_LENGTH) return text;
    return `${text.slice(0, MAX_PRINTED_LENGTH)}\n… The rest of the printed text was left out.\n`;
  }

  private print(text: string): void {
    if (this.printed.length <= MAX_PRINTED_LENGTH + END_OF_PRINTING.length) this.printed += text;
    if (this.printedTail.includes(END_OF_PRINTING)) return;
    this.printedTail = this.printedTail.slice(-END_OF_PRINTING.length) + text;
    if (this.printedTail.includes(END_OF_PRINTING)) this.events.emit("printed");
  }
}
