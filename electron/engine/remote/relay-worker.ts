// Carries the bytes between PoCL's remote client and its server, unchanged, and holds each request back until
// the client has finished with it.
//
// The client keeps a request on its caller's stack, and stamps it with the time after sending it. If the answer
// comes before the stamp, the caller has moved on and the time lands in another call's variables, such as the
// size of a launch. That crashes the client or the server, or spoils a result.
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import { Transform } from "node:stream";
import { parentPort, workerData } from "node:worker_threads";
import { waitForOtherThreads } from "./other-threads";

/** After a lost connection, the host has this long to notice it too and end the process with a better reason. */
const GRACE_MS = 2000;

const { host, port } = workerData as { host: string; port: number };

async function reach(serverPort: number): Promise<Socket> {
  const socket = connect({ host, port: serverPort, noDelay: true });
  await once(socket, "connect");
  return socket;
}

async function listen(localPort: number): Promise<Server> {
  const server = createServer({ noDelay: true }).listen(localPort, "127.0.0.1");
  await once(server, "listening");
  return server;
}

const portOf = (server: Server): number => (server.address() as AddressInfo).port;

/** The client expects its second port right after the first. */
async function listenOnPair(): Promise<[Server, Server]> {
  const first = await listen(0);
  try {
    return [first, await listen(portOf(first) + 1)];
  } catch {
    first.close();
    return listenOnPair();
  }
}

/** Takes one connection, and then listens no more. */
function relay(listener: Server, server: Socket, gate?: Transform): void {
  server.on("error", () => {});
  server.on("close", () => setTimeout(() => process.kill(process.pid, "SIGKILL"), GRACE_MS));
  listener.once("connection", (client) => {
    listener.close();
    client.on("error", () => {});
    (gate ? client.pipe(gate) : client).pipe(server).pipe(client, { end: false });
  });
}

async function start(): Promise<void> {
  const [commands, transfers] = await Promise.all([reach(port), reach(port + 1)]);
  const [first, second] = await listenOnPair();
  const gate = new Transform({
    transform(bytes: Buffer, _encoding, pass): void {
      waitForOtherThreads();
      pass(null, bytes);
    },
  });
  relay(first, commands, gate);
  // The second port carries only requests that do not lie on a stack.
  relay(second, transfers);
  parentPort?.postMessage(portOf(first));
}

void start();
