import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { npm, root, SetupError, say } from "./terminal.mjs";

const SOURCES = ["shared", "electron", "renderer", "electron.vite.config.ts", "package-lock.json"];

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

export function ensureNpmPackages() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  // Electron's installer and the bundler load ES modules with require(), which these added.
  if (major < 20 || (major === 20 && minor < 19) || major === 21 || (major === 22 && minor < 12)) {
    throw new SetupError(`This is Node ${process.versions.node}. Install Node 20.19, 22.12 or later.`);
  }
  if (changedAtMs("node_modules/.package-lock.json") >= changedAtMs("package-lock.json")) return;
  say("Installing npm packages…");
  npm(["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]);
}

export function ensureBuild() {
  // The page is built last, so it marks a build that finished.
  if (changedAtMs("out/renderer/index.html") > Math.max(...SOURCES.map(changedAtMs))) return;
  say("Building…");
  npm(["run", "--silent", "build"]);
}
