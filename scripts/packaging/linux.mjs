// electron-builder downloads tools to make these two. The system's own tar and dpkg-deb need no network.
import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ELECTRON_LIBRARIES, POCL } from "../setup/system-packages.mjs";
import { attempt, root, run } from "../setup/terminal.mjs";

const { name, version, description } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

const DESKTOP_FILES = {
  [`usr/share/applications/${name}.desktop`]: `scripts/packaging/${name}.desktop`,
  [`usr/share/mime/packages/${name}.xml`]: "scripts/packaging/mime.xml",
  [`usr/share/icons/hicolor/512x512/apps/${name}.png`]: "assets/icons/icon.png",
  [`usr/share/icons/hicolor/scalable/apps/${name}.svg`]: "assets/icons/icon.svg",
  [`usr/share/doc/${name}/copyright`]: "LICENSE",
};

/**
 * @param {string} app The unpacked app.
 * @returns {string} The archive, beside it.
 */
export function makeTarball(app) {
  const path = join(dirname(app), `${name}-${version}-linux-${process.arch}.tar.gz`);
  run("tar", ["-czf", path, "--owner=0", "--group=0", `--transform=s,^\\.,${name},S`, "-C", app, "."]);
  return path;
}

/**
 * @param {string} app The unpacked app.
 * @returns {string} The package, beside it.
 */
export function makeDeb(app) {
  const architecture = attempt("dpkg", ["--print-architecture"]).stdout.trim();
  const tree = join(dirname(app), "deb");
  rmSync(tree, { recursive: true, force: true });
  cpSync(app, join(tree, "opt", name), { recursive: true, verbatimSymlinks: true });
  // Where user namespaces are restricted, the sandbox starts through this helper.
  chmodSync(join(tree, "opt", name, "chrome-sandbox"), 0o4755);
  for (const [to, from] of Object.entries(DESKTOP_FILES)) cpSync(join(root, from), join(tree, to));
  for (const folder of ["usr/bin", "DEBIAN"]) mkdirSync(join(tree, folder));
  for (const program of [name, "quibble"])
    symlinkSync(`../../opt/${name}/${program}`, join(tree, "usr/bin", program));

  const control = {
    Package: name,
    Version: version,
    Architecture: architecture,
    Section: "graphics",
    Priority: "optional",
    Maintainer: "Quibble Canvas contributors",
    "Installed-Size": Number.parseInt(attempt("du", ["-sk", tree]).stdout, 10),
    Depends: ELECTRON_LIBRARIES.join(", "),
    Recommends: POCL.join(", "),
    Suggests: "ffmpeg",
    Description: description,
  };
  const lines = Object.entries(control).map(([field, value]) => `${field}: ${value}\n`);
  writeFileSync(join(tree, "DEBIAN", "control"), lines.join(""));
  const path = join(dirname(app), `${name}_${version}_${architecture}.deb`);
  run("dpkg-deb", ["--root-owner-group", "-Zgzip", "--build", tree, path]);
  rmSync(tree, { recursive: true });
  return path;
}
