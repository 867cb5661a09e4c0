import { fork } from "node:child_process";
import type { SpawnEngine } from "./spawn";

/** Runs the engine as a child of plain Node. `entry` is the path of the built engine.js. */
export function nodeProcess(entry: string): SpawnEngine {
  return ({ env, onMessage, onStdout, onStderr, onExit }) => {
    const child = fork(entry, {
      env,
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "pipe", "pipe", "ipc"],
    });
    child.on("message", onMessage);
    child.stdout?.on("data", onStdout);
    child.stderr?.on("data", onStderr);
    child.on("error", (error) => onExit(error.message));
    child.on("exit", (code, signal) => onExit(signal ?? `exit code ${code}`));
    return {
      // A message can fail only because the process has ended, which `exit` reports.
      send: (message) => child.send(message, () => {}),
      kill: () => child.kill("SIGKILL"),
    };
  };
}
