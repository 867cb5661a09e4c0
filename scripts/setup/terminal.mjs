import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline/promises";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const isRoot = process.getuid?.() === 0;

/** A failure whose message tells the user what to do, so it is shown without a stack. */
export class SetupError extends Error {}

/** @param {string} message */
export function say(message) {
  console.error(`quibble: ${message}`);
}

/** @param {string} program */
export function isOnPath(program) {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));
}

/** @returns {string | undefined} A client for conda-forge. */
export function findMamba() {
  return ["micromamba", "mamba"].find(isOnPath);
}

/**
 * Runs a program in the project's folder, showing its output.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: "inherit", ...options });
  if (status !== 0) {
    throw new SetupError(`"${[program, ...args].join(" ")}" failed${error ? `: ${error.message}` : "."}`);
  }
}

/**
 * Runs a program quietly. `ok` is false if it failed or does not exist.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function attempt(program, args, options) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: root, ...options, encoding: "utf8" });
  return { ok: status === 0, stdout: stdout ?? "", stderr: stderr ?? "" };
}

/**
 * @param {string[]} args
 * @param {string} [cwd]
 */
export function npm(args, cwd = root) {
  // On Windows npm is a batch file, which only a shell can start.
  run("npm", args, { cwd, shell: process.platform === "win32" });
}

/**
 * Runs commands as root: directly if we are, else through sudo once the user agrees.
 * @param {string[][]} commands
 * @returns {Promise<boolean>} False if they were shown but not run.
 */
export async function runAsRoot(commands) {
  if (!isRoot) {
    say(`That takes:\n${commands.map((command) => `  sudo ${command.join(" ")}`).join("\n")}`);
    if (!process.stdin.isTTY || !isOnPath("sudo")) return false;
    const terminal = createInterface({ input: process.stdin, output: process.stderr });
    const answer = await terminal.question("Run this now? [y/N] ");
    terminal.close();
    if (!/^y/i.test(answer)) return false;
  }
  for (const command of commands) run(isRoot ? "env" : "sudo", command);
  return true;
}

/**
 * Runs a script's work, turning a `SetupError` into its message and exit status 1.
 * @param {() => Promise<void>} work
 */
export async function runScript(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    say(error.message);
    process.exitCode = 1;
  }
}
