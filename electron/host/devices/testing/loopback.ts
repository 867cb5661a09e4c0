import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { packageDirectory } from "../../paths";

const POCL = join(packageDirectory, ".runtime", "pocl-remote");

/** Lets the command line and the app find the client that `npm test` has fetched. */
export const REMOTE_CLIENT = { QUIBBLE_POCL_REMOTE: POCL };

/**
 * Runs the program after it in a network namespace of its own, which has only loopback. X servers get a
 * folder of their own too, since one in there cannot tell which displays are taken.
 */
export const IN_NEW_NAMESPACE = [
  ..."unshare --map-current-user --keep-caps --net --mount sh -ec".split(" "),
  'ip link set lo up; test ! -d /tmp/.X11-unix || mount -t tmpfs none /tmp/.X11-unix; exec "$@"',
  "sh",
];

async function end(child: ChildProcess) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill("SIGKILL");
  await once(child, "exit");
}

/** A namespace that lasts until `close`. `enter` runs the program after it in there. */
export async function openNamespace() {
  const [program, ...args] = [...IN_NEW_NAMESPACE, "sh", "-c", "echo ready; exec cat"];
  const holder = spawn(program!, args, { stdio: ["pipe", "pipe", "inherit"] });
  await Promise.race([
    once(holder.stdout, "data"),
    once(holder, "exit").then(() => Promise.reject(new Error("No network namespace could be made."))),
  ]);
  return {
    enter: `nsenter --target ${holder.pid} --user --net --preserve-credentials`.split(" "),
    close: () => end(holder),
  };
}

/** Takes the text of /proc/net/dev, which follows the namespace, unlike /sys/class/net. */
export function requireOnlyLoopback(interfaceTable: string) {
  const names = [...interfaceTable.matchAll(/^\s*(\S+):/gm)].map(([, name]) => name);
  if (names.join() !== "lo")
    throw new Error(`pocld must see loopback alone, but would see: ${names.join(", ")}.`);
}

/**
 * Starts a real server, through `enter` or else in this process's own namespace. `pocld` listens on every
 * interface and has no authentication, so it is refused wherever there is any but loopback.
 */
export async function startPocld(port: number, cacheDirectory: string, enter: string[] = []) {
  const read = (path: string) => {
    const [program, ...args] = [...enter, "cat", path];
    return execFileSync(program!, args, { encoding: "utf8" });
  };
  requireOnlyLoopback(read("/proc/net/dev"));
  const pocld = join(POCL, "bin", "pocld");
  if (!existsSync(pocld)) throw new Error('There is no pocld yet. Run "npm test" once.');

  const [program, ...args] = [
    ...enter,
    "setpriv",
    "--pdeathsig",
    "KILL",
    pocld,
    "-a",
    "127.0.0.1",
    "-p",
    `${port}`,
  ];
  const env = {
    ...process.env,
    OCL_ICD_VENDORS: join(POCL, "etc", "OpenCL", "vendors"),
    POCL_DEVICES: "cpu",
    POCL_CACHE_DIR: cacheDirectory,
    POCL_WORK_GROUP_SPECIALIZATION: "0",
  };
  const server = spawn(program!, args, { env, stdio: "ignore" });
  const listening = `:${(port + 1).toString(16).toUpperCase()} 00000000:0000 0A`;
  while (!read("/proc/net/tcp").includes(listening)) {
    if (server.exitCode !== null || server.signalCode !== null) throw new Error("pocld did not start.");
    await sleep(100);
  }
  return {
    address: `127.0.0.1:${port}`,
    kill: () => end(server),
    /** It keeps its connections, and takes new ones, but answers nothing. */
    freeze: () => server.kill("SIGSTOP"),
    thaw: () => server.kill("SIGCONT"),
  };
}
