// npm runs this before it packs or links the project, and in its own clone when it installs from a git URL.
import { existsSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { ensureBuild, ensureNpmPackages } from "./setup/project.mjs";
import { root, runScript } from "./setup/terminal.mjs";

/**
 * Under `--global`, npm's "install this clone's packages" is global too. So it installs none, and links the
 * clone to where the package is about to be unpacked, which would leave a link to a deleted folder.
 */
function unlinkTemporaryClone() {
  const { npm_config_global_prefix: prefix = "", npm_package_name: name = "" } = process.env;
  const place = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  const isLinked = existsSync(place) && realpathSync(place) === realpathSync(root);
  if (!isLinked || !basename(root).startsWith("git-clone")) return;
  rmSync(place);
  mkdirSync(place);
}

await runScript(async () => {
  delete process.env.npm_config_global;
  delete process.env.npm_config_location;
  ensureNpmPackages();
  ensureBuild();
  unlinkTemporaryClone();
});
