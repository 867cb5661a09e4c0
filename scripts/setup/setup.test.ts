import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../electron/host/documents/testing/folder";
import { root } from "./terminal.mjs";

function write(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: 0o755 });
}

/** Runs `code` in a checkout whose Electron cannot download, with only `programs` on the path. */
function setUp(code: string, programs: Record<string, string> = {}) {
  const checkout = temporaryFolder();
  cpSync(join(root, "scripts", "setup"), join(checkout, "scripts", "setup"), { recursive: true });
  write(join(checkout, "electron.vite.config.ts"), "");
  write(join(checkout, "node_modules/electron/install.js"), 'console.error("no route"); process.exit(1);');
  for (const [name, text] of Object.entries(programs))
    write(join(checkout, "bin", name), `#!/bin/sh\n${text}`);
  write(
    join(checkout, "scripts", "try.mjs"),
    `import { ensureElectron } from "./setup/electron-runtime.mjs";
     import { ensureSystemPackages } from "./setup/system-packages.mjs";
     import { runScript } from "./setup/terminal.mjs";
     await runScript(async () => { ${code} });`,
  );
  const env = { PATH: join(checkout, "bin") };
  return {
    checkout,
    ...spawnSync(process.execPath, [join(checkout, "scripts/try.mjs")], { env, encoding: "utf8" }),
  };
}

test("packages are installed only when their versions differ, and never through a link", () => {
  const lock = (version: string) => JSON.stringify({ packages: { "node_modules/a": { version } } });
  const install = (installed: string, isLink: boolean) =>
    setUp(
      `const fs = await import("node:fs");
       process.chdir(new URL("..", import.meta.url).pathname);
       fs.writeFileSync("node_modules/.package-lock.json", '${lock(installed)}');
       fs.writeFileSync("package-lock.json", '${lock("2.0.0")}');
       fs.writeFileSync("package.json", '{ "engines": { "node": ">=26" } }');
       if (${isLink}) { fs.renameSync("node_modules", "shared"); fs.symlinkSync("shared", "node_modules"); }
       (await import("./setup/project.mjs")).ensureNpmPackages();`,
      { npm: 'echo "npm $1"' },
    );
  expect(install("2.0.0", false)).toMatchObject({ status: 0, stdout: "" });
  expect(install("1.0.0", false)).toMatchObject({ status: 0, stdout: "npm ci\n" });
  expect(install("2.0.0", true)).toMatchObject({ status: 0, stdout: "" });
  expect(install("1.0.0", true)).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("is a link"),
  });
});

test("with no route to Electron, set-up says what to install", () => {
  const { status, stderr } = setUp("ensureElectron()");
  expect(status).toBe(1);
  expect(stderr).toMatch(/own download failed: no route.*ELECTRON_OVERRIDE_DIST_PATH.*install micromamba/s);
});

test.runIf(process.platform === "linux" && process.arch === "x64")(
  "a download with the wrong checksum is not used",
  () => {
    const sha256 = readFileSync(join(root, "scripts/setup/electron-runtime.mjs"), "utf8").match(
      /[0-9a-f]{64}/,
    )![0];
    const listing = JSON.stringify({ result: { pkgs: [{ sha256, url: "unused", fn: "a.conda" }] } });
    const micromamba = `if [ "$1" = search ]; then echo '${listing}'; else echo damaged > "$CONDA_PKGS_DIRS/a.conda"; fi`;
    const { status, stderr, checkout } = setUp("ensureElectron()", { micromamba });
    expect([status, readdirSync(join(checkout, ".runtime"))]).toEqual([1, []]);
    expect(stderr).toContain("does not have the expected checksum");
  },
);

test("away from apt a missing package is named, and an optional one does not stop the app", () => {
  const need = (optional: boolean) =>
    setUp(
      `await ensureSystemPackages([{ what: "a gadget", debian: [], isMet: () => false, optional: ${optional} }])`,
    );
  expect(need(false)).toMatchObject({ status: 1, stderr: "quibble: Please install a gadget.\n" });
  expect(need(true)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("Please install a gadget."),
  });
});

test.runIf(process.platform === "linux")("with no display, npm start renders an example and says why", () => {
  const picture = join(root, "out", "swirled-square.png");
  rmSync(picture, { force: true });
  const env = { ...process.env, DISPLAY: "", WAYLAND_DISPLAY: "" };
  const { status, stdout, stderr } = spawnSync("npm", ["start"], { cwd: root, env, encoding: "utf8" });
  expect(stderr).toContain("No window opened, because there is no display");
  expect(stdout + stderr).toMatch(/\d ms/);
  expect([status, existsSync(picture)]).toEqual([0, true]);
  expect(new Set(PNG.sync.read(readFileSync(picture)).data).size).toBeGreaterThan(2);
});
