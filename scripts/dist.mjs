// `npm run dist`: packages for this system, in dist/. Arguments go to electron-builder.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { makeDeb, makeTarball } from "./packaging/linux.mjs";
import { ensureElectron } from "./setup/electron-runtime.mjs";
import { ensureBuild, ensureNpmPackages } from "./setup/project.mjs";
import { isOnPath, root, run, runScript, say } from "./setup/terminal.mjs";

/** @param {string[]} args */
function electronBuilder(args) {
  run(process.execPath, ["node_modules/electron-builder/cli.js", ...args]);
}

await runScript(async () => {
  ensureNpmPackages();
  ensureBuild();
  const args = process.argv.slice(2);
  if (process.platform !== "linux" || args.length > 0) return electronBuilder(args);

  const runtime = dirname(ensureElectron());
  const version = readFileSync(join(runtime, "version"), "utf8").trim();
  electronBuilder(["--linux", "dir", `-c.electronDist=${runtime}`, `-c.electronVersion=${version}`]);
  const app = join(
    root,
    "dist",
    process.arch === "x64" ? "linux-unpacked" : `linux-${process.arch}-unpacked`,
  );
  say(`Made ${makeTarball(app)}`);
  say(isOnPath("dpkg-deb") ? `Made ${makeDeb(app)}` : "There is no dpkg-deb here, so no .deb was made.");
});
