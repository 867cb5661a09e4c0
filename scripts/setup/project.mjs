import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { npm, root, SetupError, say } from "./terminal.mjs";

const SOURCES = [
  "shared",
  "electron",
  "renderer",
  "docs",
  "README.md",
  "electron.vite.config.ts",
  "package-lock.json",
];

/**
 * The last change to a file or to anything in a folder, or 0 if it is missing.
 * @param {string} name
 * @returns {number}
 */
function changedAtMs(name) {
  const path = join(root, name);
  if (!existsSync(path)) return 0;
  const stats = statSync(path);
  const children = stats.isDirectory() ? readdirSync(path) : [];
  return Math.max(stats.mtimeMs, ...children.map((child) => changedAtMs(join(name, child))));
}

/**
 * @param {string} name A lock file.
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(name) {
  const path = join(root, name);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {};
}

/** By versions, since git gives the lock file a new time whenever it checks it out. */
function hasLockedPackages() {
  const installed = packagesIn("node_modules/.package-lock.json");
  return Object.entries(packagesIn("package-lock.json")).every(
    ([path, { version, optional }]) =>
      path === "" || (installed[path] ? installed[path].version === version : optional),
  );
}

export function ensureNpmPackages() {
  const oldest = Number(
    JSON.parse(readFileSync(join(root, "package.json"), "utf8")).engines.node.replace(">=", ""),
  );
  if (Number.parseInt(process.versions.node, 10) < oldest)
    throw new SetupError(`This is Node ${process.versions.node}. Install Node ${oldest} or later.`);
  if (hasLockedPackages()) return;
  // `npm ci` would first empty the folder that the link leads to, under whoever else uses it.
  if (lstatSync(join(root, "node_modules"), { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new SetupError(
      "node_modules is a link to packages that do not match package-lock.json. Update them where they lie, or remove the link.",
    );
  }
  say("Installing npm packages…");
  npm(["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]);
}

export function ensureBuild() {
  // The page is built last, so it marks a build that finished.
  if (changedAtMs("out/renderer/index.html") > Math.max(...SOURCES.map(changedAtMs))) return;
  say("Building…");
  npm(["run", "--silent", "build"]);
}
