import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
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
  });
  afterAll(() => rmSync(home, { recursive: true, force: true }));

  /** A string is split at its spaces. The command leads a process group, as one run from a shell does. */
  return (cwd: string, words: string | string[], env: NodeJS.ProcessEnv = {}) => {
    const child = spawn(
      process.execPath,
      [join(home, "cli.js"), ...(typeof words === "string" ? words.split(" ") : words)],
      {
        cwd,
        env: { ...process.env, XDG_CACHE_HOME: home, XDG_CONFIG_HOME: home, ...env },
        detached: true,
      },
    );
    const ended = Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
    return Object.assign(
      ended.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })),
      { pid: child.pid! },
    );
  };
}
