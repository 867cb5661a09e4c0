// `npm start`: from a fresh clone to the app's window, or to a rendered example where there is no display.
import { join } from "node:path";
import { NO_DISPLAY, openWindow } from "./setup/open-window.mjs";
import { ensureBuild, ensureNpmPackages } from "./setup/project.mjs";
import { ensureSystemPackages, hasDisplay, OPENCL_DEVICE } from "./setup/system-packages.mjs";
import { root, run, runScript, say } from "./setup/terminal.mjs";

const EXAMPLE = "swirled-square";

async function renderExample() {
  say(`${NO_DISPLAY} Rendering an example instead…`);
  await ensureSystemPackages([OPENCL_DEVICE]);
  const picture = join(root, "out", `${EXAMPLE}.png`);
  run(process.execPath, ["out/main/cli.js", "run", `assets/examples/${EXAMPLE}.qgraph`, "-o", picture]);
  say(`The picture is ${picture}. Run "npm start" on a desktop to edit it.`);
}

await runScript(async () => {
  ensureNpmPackages();
  ensureBuild();
  if (!hasDisplay()) return renderExample();
  await ensureSystemPackages([{ ...OPENCL_DEVICE, optional: true }]);
  say("Opening the window…");
  await openWindow(process.argv.slice(2));
});
