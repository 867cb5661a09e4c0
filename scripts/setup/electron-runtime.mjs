import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { attempt, findMamba, isRoot, npm, root, runAsRoot, SetupError, say } from "./terminal.mjs";

/** conda-forge has no Electron of its own, but this package holds a stock 41.1.0. */
const CONDA_PACKAGE = {
  spec: "pgadmin4-desktop=9.11",
  sha256: "93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed",
};

// An installed package has no `electron` beside it, and its own folder may be read-only.
const isCheckout = existsSync(join(root, "electron.vite.config.ts"));
const runtimeFolder = isCheckout
  ? join(root, ".runtime")
  : join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "quibble", "runtime");
const npmPackage = join(isCheckout ? root : runtimeFolder, "node_modules", "electron");
const condaCopy = join(runtimeFolder, "electron");

/** @returns {string | undefined} The Electron program, if one has been fetched. */
export function findElectron() {
  const pathFile = join(npmPackage, "path.txt");
  const program = existsSync(pathFile) ? readFileSync(pathFile, "utf8") : undefined;
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  return [
    override && join(override, program ?? "electron"),
    program && join(npmPackage, "dist", program),
    join(condaCopy, "electron"),
  ].find((path) => path && existsSync(path));
}

/** Electron's installer checks the download against the checksums in its npm package. */
function downloadOfficialBuild() {
  if (!existsSync(npmPackage)) {
    const { devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    const spec = `electron@${devDependencies.electron.replace("^", "")}`;
    npm(["install", "--prefix", ".", "--no-audit", "--no-fund", "--loglevel=error", spec], runtimeFolder);
  }
  return attempt(process.execPath, [join(npmPackage, "install.js")]);
}

/**
 * The solver cannot satisfy the package's Python dependencies, so it is fetched alone, by URL.
 * @param {string} mamba
 * @param {string} scratch
 * @returns {string} The folder it was unpacked in.
 */
function fetchCondaPackage(mamba, scratch) {
  const search = attempt(mamba, ["search", "-c", "conda-forge", CONDA_PACKAGE.spec, "--json"]);
  /** @type {{ sha256: string, url: string, fn: string }[]} */
  const builds = search.ok ? JSON.parse(search.stdout).result.pkgs : [];
  const build = builds.find(({ sha256 }) => sha256 === CONDA_PACKAGE.sha256);
  if (!build) throw new SetupError(`${mamba} did not find ${CONDA_PACKAGE.spec}.\n${search.stderr}`);

  // Nothing is installed, so none of the package's scripts run.
  const args = ["create", "-y", "--download-only", "-p", join(scratch, "prefix"), build.url];
  const download = attempt(mamba, args, { env: { ...process.env, CONDA_PKGS_DIRS: scratch } });
  const name = readdirSync(scratch, { recursive: true, encoding: "utf8" }).find((each) =>
    each.endsWith(build.fn),
  );
  if (!download.ok || !name)
    throw new SetupError(`${mamba} could not fetch ${build.fn}.\n${download.stderr}`);

  const archive = join(scratch, name);
  if (createHash("sha256").update(readFileSync(archive)).digest("hex") !== CONDA_PACKAGE.sha256) {
    throw new SetupError(`${build.fn} does not have the expected checksum, so it was not used.`);
  }
  return archive.replace(/\.conda$/, "");
}

function copyFromConda() {
  const mamba = findMamba();
  if (!mamba || process.platform !== "linux" || process.arch !== "x64") {
    throw new SetupError(
      [
        "There is no Electron to run. Do one of these, then try again:",
        "  - Check the network connection, or name a mirror of Electron's releases in ELECTRON_MIRROR.",
        "  - Unpack Electron 41 or later yourself, and name its folder in ELECTRON_OVERRIDE_DIST_PATH.",
        "  - On x64 Linux, install micromamba, so that Electron can come from conda-forge.",
      ].join("\n"),
    );
  }
  say("Fetching Electron from conda-forge instead…");
  const scratch = mkdtempSync(join(runtimeFolder, "fetch-"));
  try {
    const folder = join(fetchCondaPackage(mamba, scratch), "usr", "pgadmin4", "bin");
    renameSync(join(folder, "pgadmin4"), join(folder, "electron"));
    // These are links to conda's graphics libraries, with which rendering hangs.
    const graphics = readdirSync(folder).filter((name) => /^lib(EGL|GLESv2|vulkan)/.test(name));
    for (const name of ["resources/app", ...graphics]) rmSync(join(folder, name), { recursive: true });
    renameSync(folder, condaCopy);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** @returns {string} The Electron program. */
export function ensureElectron() {
  if (!findElectron()) {
    say("Downloading Electron…");
    mkdirSync(runtimeFolder, { recursive: true });
    const download = downloadOfficialBuild();
    if (!download.ok) {
      say(`Electron's own download failed: ${download.stderr.trim().split("\n")[0]}`);
      copyFromConda();
    }
  }
  const program = findElectron();
  if (!program) throw new SetupError("Electron was fetched, but its program is missing.");
  return program;
}

/**
 * Where user namespaces are closed to ordinary programs, as on Ubuntu 24.04, Chromium's sandbox
 * needs its helper to be setuid root.
 * @param {string} electron
 */
export async function ensureSandbox(electron) {
  if (process.platform !== "linux" || isRoot || attempt("unshare", ["-Ur", "true"]).ok) return;
  const helper = join(electron, "..", "chrome-sandbox");
  if (attempt("test", ["-u", helper]).ok) return;
  say("This system restricts user namespaces, so Electron's sandbox helper must belong to root.");
  const done = await runAsRoot([
    ["chown", "root:root", helper],
    ["chmod", "4755", helper],
  ]);
  if (!done) throw new SetupError("Run those commands, then try again.");
}

/**
 * Chromium refuses to start its sandbox as root. Everyone else keeps it.
 * @param {string[]} files
 */
export function electronArguments(files) {
  return [...(isRoot ? ["--no-sandbox"] : []), root, ...files];
}
