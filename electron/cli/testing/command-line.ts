import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll } from "vitest";
import { packageDirectory } from "../../host/paths";

const REQUIRE =
  'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);';

/**
 * The command line for the tests of a file, bundled from its present source, with a cache and a user
 * folder of its own. Call the result inside a test.
 */
export function suiteCommandLine() {
  let home: string;
  beforeAll(async () => {
    mkdirSync(join(packageDirectory, "out"), { recursive: true });
    home = mkdtempSync(join(packageDirectory, "out", "cli-test-"));
    await build({
      absWorkingDir: packageDirectory,
      entryPoints: {
        cli: "electron/cli/main.ts",
        engine: "electron/engine/main.ts",
        "codec-worker": "electron/host/media/codec-worker.ts",
        "relay-worker": "electron/engine/remote/relay-worker.ts",
      },
      outdir: home,
      bundle: true,
      splitting: true,
      format: "esm",
      platform: "node",
      mainFields: ["module", "main"],
      external: ["koffi", "wasm-vips"],
      banner: { js: REQUIRE },
    });
    const script = `#!/bin/sh\nexec '${process.execPath}' '${join(home, "cli.js")}' "$@"\n`;
    mkdirSync(join(home, "bin"));
    writeFileSync(join(home, "bin", "quibble"), script, { mode: 0o700 });
  });
  afterAll(() => rmSync(home, { recursive: true, force: true }));

  /** The command leads a process group, as one run from a shell does. */
  const start = (cwd: string, [program, ...args]: string[], env: NodeJS.ProcessEnv = {}) => {
    const PATH = [join(home, "bin"), process.env.PATH].join(delimiter);
    const child = spawn(program!, args, {
      cwd,
      env: { ...process.env, PATH, XDG_CACHE_HOME: home, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, ...env },
      detached: true,
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (chunk) => {
        output[name] += chunk;
      });
    }
    const ended = once(child, "close").then(([status]) => ({ status, ...output }));
    return Object.assign(ended, { pid: child.pid!, output });
  };

  /** A string is split at its spaces. `start` runs any program, with `quibble` on its path. */
  return Object.assign(
    (cwd: string, words: string | string[], env?: NodeJS.ProcessEnv) =>
      start(
        cwd,
        [process.execPath, join(home, "cli.js"), ...(typeof words === "string" ? words.split(" ") : words)],
        env,
      ),
    { start },
  );
}

/** Runs a shell's line on a pseudo-terminal, whose screen arrives as standard output. */
export const onTerminal = (line: string) => ["script", "-qfec", line, "/dev/null"];

/** Each percentage that a progress bar has shown. */
export const percentagesIn = (screen: string) =>
  [...screen.matchAll(/[█░] (\d+)%/g)].map(([, number]) => Number(number));
