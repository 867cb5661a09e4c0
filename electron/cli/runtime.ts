import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { nodeProcess } from "../host/engine/node-process";
import type { SpawnEngine } from "../host/engine/spawn";
import { packageDirectory } from "../host/paths";

interface Runtime {
  spawnEngine: SpawnEngine;
  /** The program that opens the app, and its arguments before the files. */
  appCommand(): [program: string, ...args: string[]];
}

/** How the command line starts other processes. A desktop package has no Node, and puts its own ways here. */
export const runtime: Runtime = {
  spawnEngine: nodeProcess(fileURLToPath(new URL("engine.js", import.meta.url))),
  appCommand: () => [process.execPath, join(packageDirectory, "scripts", "launch.mjs")],
};
