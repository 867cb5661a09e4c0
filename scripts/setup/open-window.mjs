import { spawn } from "node:child_process";
import { once } from "node:events";
import { electronArguments, ensureElectron, ensureSandbox } from "./electron-runtime.mjs";
import { ensureSystemPackages, windowNeeds } from "./system-packages.mjs";

export const NO_DISPLAY =
  "No window opened, because there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set.";

/**
 * Fetches what the window needs, runs the built app, and takes on its exit status.
 * @param {string[]} files
 */
export async function openWindow(files) {
  const electron = ensureElectron();
  await ensureSystemPackages(windowNeeds(electron));
  await ensureSandbox(electron);
  // Terminals inside other Electron apps set this, which would start a plain Node.
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  // npm runs scripts in the package's folder, but the user named files from their own.
  const cwd = process.env.npm_lifecycle_event === "start" ? process.env.INIT_CWD : undefined;
  const app = spawn(electron, electronArguments(files), { stdio: "inherit", env, cwd });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"]))
    process.on(signal, () => app.kill(signal));
  const [status] = await once(app, "exit");
  process.exitCode = status ?? 1;
}
