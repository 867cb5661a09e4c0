import { Worker } from "node:worker_threads";
import { type EngineMessage, HOST_PID_VARIABLE, type HostMessage } from "#shared/protocol/engine-messages";
import { EngineServer } from "./server";

/** The parts of Electron's ports that a utility process uses. */
interface Port {
  postMessage(message: unknown): void;
  close(): void;
  on(
    event: "message",
    listener: (event: { data: HostMessage | { kind: "viewer" }; ports: Port[] }) => void,
  ): void;
}

/** Runs on a thread of its own, because the main one may be inside the driver when the host dies. */
const WATCHDOG = `
  const parent = process.ppid;
  setInterval(() => {
    try {
      process.kill(Number(process.env.${HOST_PID_VARIABLE}), 0);
      if (process.ppid === parent) return;
    } catch {}
    process.kill(process.pid, "SIGKILL");
  }, 1000);
`;

const { parentPort } = process as unknown as { parentPort?: Port };
let viewerPort: Port | undefined;

function send(message: EngineMessage): void {
  if (parentPort) parentPort.postMessage(message);
  else process.send?.(message);
}

const server = new EngineServer(send, {
  post: (message) => (viewerPort ? viewerPort.postMessage(message) : send({ kind: "viewer", message })),
});

if (parentPort) {
  parentPort.on("message", ({ data, ports }) => {
    if (data.kind !== "viewer") return server.receive(data);
    viewerPort?.close();
    viewerPort = ports[0];
  });
} else {
  process.on("message", (message: HostMessage) => server.receive(message));
  // An ordinary exit would wait for the thread that waits for the driver.
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
}
// With streams of its own it leaves standard output blocking, which a driver's `printf` relies on.
new Worker(WATCHDOG, { eval: true, execArgv: [], stdout: true, stderr: true }).unref();
