import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { CodecOperations, CodecReply, CodecRequest } from "./codec-protocol";

/** WebAssembly never gives memory back, so an idle thread is ended. */
const IDLE_MS = 5000;

/** The library refused or ran out of memory. The message is its own. */
export class CodecError extends Error {}

function startWorker(): Worker {
  const here = import.meta.url;
  if (!here.endsWith(".ts")) return new Worker(new URL("codec-worker.js", here), { execArgv: [] });
  // Tests and benchmarks run from source.
  const [api, entry] = [
    new URL("../../../node_modules/tsx/dist/esm/api/index.mjs", here),
    new URL("codec-worker.ts", here),
  ];
  const boot = `import("${api}").then(({ tsImport }) => tsImport("${entry}", "${here}"))`;
  return new Worker(boot, { eval: true, execArgv: [] });
}

/** Decodes and encodes pictures on a thread of its own, one at a time. */
export class Codec {
  private worker?: Worker;
  private queue: Promise<unknown> = Promise.resolve();
  private idleTimer?: NodeJS.Timeout;

  /** `signal` ends the work in hand at once, and refuses all later work. */
  constructor(private readonly signal?: AbortSignal) {}

  call<Name extends keyof CodecOperations>(
    operation: Name,
    ...parameters: Parameters<CodecOperations[Name]>
  ): Promise<ReturnType<CodecOperations[Name]>> {
    const result = this.queue.then(() => this.send({ operation, parameters }));
    this.queue = result.catch(() => {});
    return result as Promise<ReturnType<CodecOperations[Name]>>;
  }

  private async send(request: CodecRequest): Promise<unknown> {
    this.signal?.throwIfAborted();
    clearTimeout(this.idleTimer);
    this.worker ??= startWorker();
    const { worker } = this;
    try {
      worker.postMessage(request);
      // Listening keeps the process alive; an idle thread does not.
      const [reply] = (await once(worker, "message", { signal: this.signal })) as [CodecReply];
      if ("error" in reply) throw new CodecError(reply.error);
      this.idleTimer = setTimeout(() => this.stop(), IDLE_MS).unref();
      return reply.result;
    } catch (error) {
      this.stop();
      this.signal?.throwIfAborted();
      throw error;
    } finally {
      worker.unref();
    }
  }

  private stop(): void {
    this.worker?.on("error", () => {}).terminate();
    this.worker = undefined;
  }
}
