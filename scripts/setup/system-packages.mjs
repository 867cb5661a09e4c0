import { existsSync } from "node:fs";
import { join } from "node:path";
import { attempt, isOnPath, root, runAsRoot, SetupError, say } from "./terminal.mjs";

/**
 * @typedef {object} Need
 * @property {string} what Its name on any system.
 * @property {string[]} debian Package names. In `a|b`, the first that apt knows is taken.
 * @property {() => boolean} isMet
 * @property {boolean} [optional] The app is of use without it.
 */

export const POCL = ["ocl-icd-libopencl1", "pocl-opencl-icd"];
export const ELECTRON_LIBRARIES = [
  "libgtk-3-0t64|libgtk-3-0",
  "libnss3",
  "libasound2t64|libasound2",
  "libgbm1",
  "libudev1",
];

const isLinux = process.platform === "linux";

/** @param {string} name */
function hasLibrary(name) {
  return attempt("/sbin/ldconfig", ["-p"]).stdout.includes(name);
}

export function hasDisplay() {
  return !isLinux || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/**
 * Asks the built command line, so it sees what the app will.
 * @type {Need}
 */
export const OPENCL_DEVICE = {
  what: "an OpenCL driver (your graphics card's, or PoCL for the CPU)",
  debian: POCL,
  isMet: () =>
    attempt(process.execPath, [join(root, "out/main/cli.js"), "devices", "--json"]).stdout.includes('"id"'),
};

/**
 * @param {string} electron
 * @returns {Need[]}
 */
export function windowNeeds(electron) {
  if (!isLinux) return [];
  return [
    {
      what: "Electron's libraries (GTK 3, NSS, ALSA, GBM and udev)",
      debian: ELECTRON_LIBRARIES,
      isMet: () => !attempt("ldd", [electron]).stdout.includes("not found"),
    },
    {
      what: "a font",
      debian: ["fontconfig", "fonts-dejavu-core"],
      isMet: () => attempt("fc-list", []).stdout !== "",
    },
  ];
}

/** @type {Need[]} */
export const TEST_NEEDS = isLinux
  ? [
      { what: "Xvfb", debian: ["xvfb", "xauth"], isMet: () => isOnPath("Xvfb") },
      { what: "Oclgrind", debian: ["oclgrind"], isMet: () => isOnPath("oclgrind") },
      { what: "ffmpeg", debian: ["ffmpeg"], isMet: () => isOnPath("ffmpeg") },
      {
        what: "GNU parallel",
        debian: ["parallel"],
        isMet: () => attempt("parallel", ["--version"]).stdout.includes("GNU"),
      },
      { what: "iproute2", debian: ["iproute2"], isMet: () => isOnPath("ip") },
      {
        what: "util-linux (unshare, nsenter, prlimit and script)",
        debian: ["util-linux", "bsdutils"],
        isMet: () => ["unshare", "nsenter", "prlimit", "script"].every(isOnPath),
      },
      {
        what: "the sources of the locales",
        debian: ["locales"],
        isMet: () => existsSync("/usr/share/i18n/locales/tr_TR"),
      },
      {
        what: "the desktop file tools",
        debian: ["libglib2.0-bin", "shared-mime-info", "desktop-file-utils"],
        isMet: () => ["gio", "update-mime-database", "update-desktop-database"].every(isOnPath),
      },
      {
        what: "PoCL",
        debian: POCL,
        isMet: () => hasLibrary("libpocl.so"),
      },
      {
        what: "gcc with the OpenCL headers",
        debian: ["gcc", "libc6-dev", "ocl-icd-opencl-dev"],
        isMet: () => isOnPath("gcc") && existsSync("/usr/include/CL/cl.h") && hasLibrary("libOpenCL.so ("),
      },
    ]
  : [];

/** @param {string} choices */
function aptName(choices) {
  const names = choices.split("|");
  return names.find((name) => attempt("apt-cache", ["show", name]).stdout !== "") ?? names.at(-1) ?? choices;
}

/** @param {Need[]} needs */
function listed(needs) {
  return needs.map(({ what }) => what).join("; ");
}

/**
 * Installs what is missing on Debian and Ubuntu, and names it elsewhere.
 * @param {Need[]} needs
 */
export async function ensureSystemPackages(needs) {
  let missing = needs.filter((need) => !need.isMet());
  if (missing.length > 0 && isOnPath("apt-get")) {
    say(`Missing: ${listed(missing)}. Installing with apt…`);
    const names = new Set(missing.flatMap(({ debian }) => debian.map(aptName)));
    await runAsRoot([
      ["apt-get", "update", "-qq"],
      [
        "DEBIAN_FRONTEND=noninteractive",
        "apt-get",
        "install",
        "-y",
        "-qq",
        "--no-install-recommends",
        ...names,
      ],
    ]);
    missing = missing.filter((need) => !need.isMet());
  }
  if (missing.length === 0) return;
  const message = `Please install ${listed(missing)}.`;
  if (missing.some(({ optional }) => !optional)) throw new SetupError(message);
  say(`${message} Until then graphs can be edited and exported, but not run.`);
}
