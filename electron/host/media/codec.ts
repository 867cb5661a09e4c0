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

interface Idle {
  worker: Worker;
  timer: NodeJS.Timeout;
}

/** A thread takes longer to start than to encode a picture, so any codec may take up one that another has left. */
const idle = new Set<Idle>();

function stop(worker: Worker): void {
  void worker.on("error", () => {}).terminate();
}

function takeWorker(): Worker {
  const [waiting] = idle;
  if (!waiting) return startWorker();
  idle.delete(waiting);
  clearTimeout(waiting.timer);
  return waiting.worker;
}

function leaveWorker(worker: Worker): void {
  const waiting: Idle = {
    worker,
    timer: setTimeout(() => idle.delete(waiting) && stop(worker), IDLE_MS).unref(),
  };
  idle.add(waiting);
}

/** Decodes and encodes pictures on another thread, one at a time. */
export class Codec {
  private queue: Promise<unknown> = Promise.resolve();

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
    const worker = takeWorker();
    try {
      worker.postMessage(request);
      // Listening keeps the process alive; an idle thread does not.
      const [reply] = (await once(worker, "message", { signal: this.signal })) as [CodecReply];
      if ("error" in reply) throw new CodecError(reply.error);
      leaveWorker(worker);
      return reply.result;
    } catch (error) {
      stop(worker);
      this.signal?.throwIfAborted();
      throw error;
    } finally {
      worker.unref();
    }
  }
}
