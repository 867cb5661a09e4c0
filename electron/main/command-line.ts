// biome-ignore-all lint/style/noRestrictedImports: Here alone the app stands in for Node, under the command line.
import { join } from "node:path";
import { app } from "electron";
import { fail } from "#shared/protocol/diagnostic-error";
import { runtime } from "../cli/runtime";
import { cacheDirectory } from "../host/paths";
import { utilitySpawn } from "./engine-process";

function appCommand(): [string, ...string[]] {
  if (!process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    fail("no-display", "No window opened, because there is no display.", {
      hint: '"quibble run FILE -o picture.png" needs none.',
    });
  }
  // Chromium refuses to start its sandbox as root.
  return [process.execPath, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
}

/**
 * The `quibble` command of a desktop package, whose fuses stop Electron from acting as plain Node.
 * scripts/packaging/quibble starts the app with no display, and with the command's words after `--`.
 */
export async function runCommandLine(): Promise<void> {
  // Apart from the window's, so that neither waits for the other.
  app.setPath("userData", join(cacheDirectory(), "chromium"));
  // Electron's own reading of its archive draws such a warning.
  process.noDeprecation = true;
  process.argv = [process.execPath, ...process.argv.slice(process.argv.indexOf("--") + 1)];
  Object.assign(runtime, { spawnEngine: utilitySpawn, appCommand } satisfies typeof runtime);
  try {
    await app.whenReady();
    await (await import("../cli/main")).finished;
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
  // A pipe may not have taken all of it yet.
  for (const stream of [process.stdout, process.stderr]) await new Promise((done) => stream.write("", done));
  app.exit(Number(process.exitCode ?? 0));
}
