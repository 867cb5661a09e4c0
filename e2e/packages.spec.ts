import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { FuseV1Options, getCurrentFuseWire } from "@electron/fuses";
import { type BrowserContext, chromium } from "@playwright/test";
import { PNG } from "pngjs";
import { openNamespace, REMOTE_CLIENT, startPocld } from "../electron/host/devices/testing/loopback";
import { findElectron } from "../scripts/setup/electron-runtime.mjs";
import { isRoot, root } from "../scripts/setup/terminal.mjs";
import { environmentFor } from "./support/app";
import { readGraph } from "./support/documents";
import { examplePath, expect, test } from "./support/test";

test.skip(process.platform !== "linux", "These are the Linux packages.");
test.describe.configure({ timeout: 900_000 });

function run(program: string, args: string[], cwd = root, env?: NodeJS.ProcessEnv) {
  return execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
}

/** `command` is the program, or the words up to it. */
function expectToDraw(
  command: string | string[],
  folder: string,
  env: NodeJS.ProcessEnv,
  more: string[] = [],
) {
  const [program, ...before] = [command].flat();
  const { DISPLAY: _, ...withoutDisplay } = env;
  const args = ["run", examplePath("photo-adjust"), "--size", "64x36", "-o", "picture.png", "--json"];
  const { status, stdout, stderr } = spawnSync(program!, [...before, ...args, ...more], {
    cwd: folder,
    env: withoutDisplay,
    encoding: "utf8",
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(JSON.parse(stdout).files).toEqual(["picture.png"]);
  const { width, height, data } = PNG.sync.read(readFileSync(join(folder, "picture.png")));
  expect([width, height]).toEqual([64, 36]);
  expect(new Set(data).size).toBeGreaterThan(100);
}

async function expectToOpenTheApp(quibble: string, folder: string, env: NodeJS.ProcessEnv) {
  const app = spawn(quibble, [examplePath("gradient")], { cwd: folder, env, stdio: "ignore" });
  const exit = once(app, "exit");
  try {
    // The app makes this folder when a page first asks it to run a graph.
    await expect.poll(() => existsSync(join(folder, "state", "quibble", "running"))).toBe(true);
  } finally {
    app.kill();
  }
  expect((await exit)[0]).toBe(0);
}

test.describe("the desktop packages", () => {
  const made = (ending: string) =>
    join(root, "dist", readdirSync(join(root, "dist")).find((name) => name.endsWith(ending))!);

  test.beforeAll(() => {
    test.setTimeout(900_000);
    run("npm", ["run", "dist"]);
  });

  /** Has dpkg install the .deb under a root of the test's own. Returns the environment of a desktop there. */
  function installDeb(folder: string) {
    const system = join(folder, "system");
    mkdirSync(join(system, "var/lib/dpkg"), { recursive: true });
    const options = [`--root=${system}`, `--log=${folder}/dpkg.log`, "--force-depends,not-root,bad-path"];
    run("dpkg", [...options, "--install", made(".deb")]);
    // On a whole system, other packages' triggers run these.
    run("update-mime-database", [join(system, "usr/share/mime")]);
    run("update-desktop-database", [join(system, "usr/share/applications")]);
    return environmentFor(folder, {
      PATH: `${system}/usr/bin:${process.env.PATH}`,
      XDG_DATA_DIRS: `${system}/usr/share`,
      // A fused app ignores this variable, where another would start as plain Node.
      ELECTRON_RUN_AS_NODE: "1",
      ...(isRoot && { ELECTRON_DISABLE_SANDBOX: "1" }),
    });
  }

  /** The fuses shut out Playwright's own launcher, so this joins the pages over the DevTools protocol. */
  async function withInstalledApp(env: NodeJS.ProcessEnv, use: (context: BrowserContext) => Promise<void>) {
    const app = spawn("quibble-canvas", ["--remote-debugging-port=0"], {
      env,
      detached: true,
      stdio: ["ignore", "ignore", "pipe"],
    });
    const exit = once(app, "exit");
    let log = "";
    app.stderr.on("data", (chunk) => {
      log += chunk;
    });
    try {
      await expect.poll(() => log).toMatch(/ws:\S+\n/);
      await use((await chromium.connectOverCDP(log.match(/ws:\S+/)![0])).contexts()[0]!);
    } finally {
      process.kill(-app.pid!, "SIGKILL");
      await exit;
    }
  }

  test("the installed .deb runs an example, shows the manual, and takes double-clicked files", async ({
    folder,
  }) => {
    expect(run("dpkg-deb", ["--field", made(".deb"), "Recommends"])).toContain("pocl-opencl-icd");
    run("desktop-file-validate", ["scripts/packaging/quibble-canvas.desktop"]);
    const env = installDeb(folder);
    cpSync(examplePath("gradient"), join(folder, "my ramp.qgraph"));
    writeFileSync(join(folder, "twice.qbl"), "__poem twice(__global float *data){ data[_idx] *= 2; }\n");

    await withInstalledApp(env, async (context) => {
      context.setDefaultTimeout(90_000);
      const { title } = readGraph(examplePath("tilt-shift"));
      const page = context.pages()[0] ?? (await context.waitForEvent("page"));
      await page.getByRole("button", { name: "Gallery" }).click();
      await page.getByRole("dialog").getByRole("button", { name: title }).click();
      await expect(page.getByRole("heading", { level: 1 })).toHaveText(title!);
      await expect(page.getByTestId("stage")).toHaveAttribute("data-outcome", "done");

      await page.keyboard.press("F1");
      await page.getByRole("link", { name: "Your first picture" }).click();
      await expect(page.getByRole("article").getByRole("img").first()).not.toHaveJSProperty(
        "naturalWidth",
        0,
      );

      for (const [file, name] of [
        ["my ramp.qgraph", "my ramp"],
        ["twice.qbl", "twice"],
      ] as const) {
        const opened = context.waitForEvent("page");
        execFileSync("gio", ["open", file], { cwd: folder, env, stdio: "ignore" });
        await expect((await opened).getByRole("heading", { level: 1 })).toHaveText(name);
      }
    });
  });

  test("the .deb's quibble draws a picture with no Node and no display, and opens the app", async ({
    folder,
  }) => {
    const env = installDeb(folder);
    // The wrapper's two tools, and the linker that PoCL calls.
    const tools = join(folder, "system/usr/bin");
    for (const name of ["dirname", "readlink", "ld"]) symlinkSync(`/usr/bin/${name}`, join(tools, name));
    expectToDraw("quibble", folder, { ...env, PATH: tools });
    expect(spawnSync("quibble", ["run", "missing.qgraph"], { env }).status).toBe(1);
    expect(spawnSync("quibble", ["run", "--no-such-option"], { env }).status).toBe(2);
    await expectToOpenTheApp("quibble", folder, env);
  });

  test("the packaged app has its fuses set", async () => {
    const wire = await getCurrentFuseWire(join(root, "dist/linux-unpacked/quibble-canvas"));
    const isOn = (name: string) =>
      String.fromCharCode(Reflect.get(wire, Reflect.get(FuseV1Options, name))) === "1";
    const fuses = {
      RunAsNode: false,
      EnableNodeOptionsEnvironmentVariable: false,
      EnableNodeCliInspectArguments: false,
      EnableEmbeddedAsarIntegrityValidation: true,
      OnlyLoadAppFromAsar: true,
      GrantFileProtocolExtraPrivileges: false,
    };
    expect(Object.fromEntries(Object.keys(fuses).map((name) => [name, isOn(name)]))).toEqual(fuses);
  });

  test("the .tar.gz runs from wherever it is unpacked, also on a server", async ({ folder }) => {
    run("tar", ["-xzf", made(".tar.gz")], folder);
    const quibble = join(folder, "quibble-canvas", "quibble");
    expectToDraw(quibble, folder, environmentFor(folder));

    const { enter, close } = await openNamespace();
    const server = await startPocld(11000, join(root, ".runtime", "test-cache", "pocld"), enter);
    try {
      const env = environmentFor(folder, REMOTE_CLIENT);
      expectToDraw([...enter, quibble], folder, env, ["--remote", server.address]);
    } finally {
      await server.kill();
      await close();
    }
  });
});

/** Each gives what `npm install` is told to install. */
const NPM_SOURCES = {
  "npm pack's tarball"(folder: string) {
    return join(
      folder,
      run("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", folder]).trim(),
    );
  },
  // A repository of the files as they stand, committed or not.
  "a git URL"(folder: string) {
    const repository = join(folder, "repository.git");
    run("git", ["init", "--bare", repository]);
    const git = ["--git-dir", repository, "--work-tree", root, "-c", "user.name=Test", "-c", "user.email="];
    run("git", [...git, "add", "--all"]);
    run("git", [...git, "commit", "--no-gpg-sign", "--message", "Test"]);
    return `git+file://${repository}`;
  },
};

for (const [source, prepare] of Object.entries(NPM_SOURCES)) {
  test(`installed from ${source}, quibble draws a picture and opens the app`, async ({ folder }) => {
    const prefix = join(folder, "prefix");
    mkdirSync(prefix);
    run(
      "npm",
      ["install", "--global", "--prefix", prefix, "--prefer-offline", "--no-audit", prepare(folder)],
      folder,
    );
    const quibble = join(prefix, "bin", "quibble");
    const env = environmentFor(folder, { ELECTRON_OVERRIDE_DIST_PATH: dirname(findElectron()!) });
    expectToDraw(quibble, folder, env);
    await expectToOpenTheApp(quibble, folder, env);
  });
}
