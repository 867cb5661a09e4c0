import { once } from "node:events";
import { Worker } from "node:worker_threads";

/** Points PoCL's client, before it is loaded, at `host:port/index` by way of a relay on a thread of its own. */
export async function relayTo(remoteDevice: string): Promise<void> {
  const [host, port, index] = remoteDevice.split(/[:/]/);
  const worker = new Worker(new URL("relay-worker.js", import.meta.url), {
    workerData: { host, port: Number(port) },
    execArgv: [],
  });
  const [localPort] = await once(worker, "message");
  process.env.POCL_REMOTE0_PARAMETERS = `127.0.0.1:${localPort}/${index}`;
}
