// `npm test`: from a fresh clone to the results of every test.
import { ensureElectron, ensureSandbox } from "./setup/electron-runtime.mjs";
import { ensurePoclRemote } from "./setup/pocl-remote.mjs";
import { ensureBuild, ensureNpmPackages } from "./setup/project.mjs";
import { ensureSystemPackages, TEST_NEEDS, windowNeeds } from "./setup/system-packages.mjs";
import { npm, runScript, say } from "./setup/terminal.mjs";

await runScript(async () => {
  ensureNpmPackages();
  ensureBuild();
  const electron = ensureElectron();
  await ensureSystemPackages([...windowNeeds(electron), ...TEST_NEEDS]);
  await ensureSandbox(electron);
  ensurePoclRemote();
  say("Running the unit and device tests…");
  npm(["run", "--silent", "test:unit"]);
  say("Running the tests on the real window…");
  npm(["run", "--silent", "test:window"]);
});
