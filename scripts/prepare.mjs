// npm runs this before it packs or links the project, and in its own clone when it installs from a git URL.
import { cpSync, existsSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { ensureBuild, ensureNpmPackages } from "./setup/project.mjs";
import { root, runScript } from "./setup/terminal.mjs";

/**
 * Under `--global`, npm's "install this clone's packages" is global too. So it installs none, and replaces
 * the half-installed package, dependencies included, by a link to a clone that it is about to delete.
 */
function undoGlobalLink() {
  const { npm_config_global_prefix: prefix = "", npm_package_name: name = "" } = process.env;
  const place = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  const isLinked = existsSync(place) && realpathSync(place) === realpathSync(root);
  if (!isLinked || !basename(root).startsWith("git-clone")) return;
  rmSync(place);
  /** @type {Record<string, { dev?: boolean }>} */
  const locked = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8")).packages;
  for (const [path, { dev }] of Object.entries(locked)) {
    if (path && !dev && existsSync(join(root, path)))
      cpSync(join(root, path), join(place, path), { recursive: true });
  }
}

await runScript(async () => {
  delete process.env.npm_config_global;
  delete process.env.npm_config_location;
  ensureNpmPackages();
  ensureBuild();
  undoGlobalLink();
});
