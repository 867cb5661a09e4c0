import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { chromium, type Page } from "@playwright/test";
import { PNG } from "pngjs";
import type { OpenedDocument } from "#shared/protocol/bridge";
import { findElectron } from "../scripts/setup/electron-runtime.mjs";
import { isRoot, root } from "../scripts/setup/terminal.mjs";
import { environmentFor } from "./support/app";
import { expect, test } from "./support/test";

test.skip(process.platform !== "linux", "These are the Linux packages.");
test.describe.configure({ timeout: 600_000 });

function run(program: string, args: string[], cwd = root, env?: NodeJS.ProcessEnv) {
  return execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
}

/** The fuses shut out Playwright's own launcher, so this joins the page over the DevTools protocol. */
async function withPackagedApp(program: string, folder: string, use: (page: Page) => Promise<void>) {
  const args = ["--remote-debugging-port=0", ...(isRoot ? ["--no-sandbox"] : [])];
  // A fused app ignores this variable, where another would start as plain Node.
  const env = environmentFor(folder, { ELECTRON_RUN_AS_NODE: "1" });
  const app = spawn(program, args, { env, detached: true, stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  app.stderr.on("data", (chunk) => {
    log += chunk;
  });
  try {
    await expect.poll(() => log).toMatch(/ws:\S+\n/);
    const [context] = (await chromium.connectOverCDP(log.match(/ws:\S+/)![0])).contexts();
    await use(context!.pages()[0] ?? (await context!.waitForEvent("page")));
  } finally {
    process.kill(-app.pid!, "SIGKILL");
    await once(app, "exit");
  }
}

test("the .deb holds an app that runs its examples, photos included", async ({ folder }) => {
  run("npm", ["run", "dist"]);
  const made = (ending: string) =>
    join(root, "dist", readdirSync(join(root, "dist")).find((name) => name.endsWith(ending))!);
  expect(run("tar", ["-tzf", made(".tar.gz")])).toContain("quibble-canvas/quibble-canvas\n");
  expect(run("dpkg-deb", ["--field", made(".deb"), "Recommends"])).toContain("pocl-opencl-icd");
  run("dpkg-deb", ["--extract", made(".deb"), join(folder, "system")]);

  await withPackagedApp(join(folder, "system/opt/quibble-canvas/quibble-canvas"), folder, async (page) => {
    await expect(page.getByText(/\d ms/).first()).toBeVisible();
    const outcome = await page.evaluate(async () => {
      const { on, openExample, renderPicture } = window.quibble;
      const opened = new Promise<OpenedDocument>((resolve) => on("document-opened", resolve));
      await openExample("photo-adjust");
      const { document } = await opened;
      return renderPicture({ document, size: { width: 8, height: 8 }, frames: { first: 0, last: 0 } }).then(
        (outcome) => (outcome.status === "failed" ? outcome.message : outcome.status),
      );
    });
    expect(outcome).toBe("done");
  });
});

test("installed from its npm tarball, quibble draws a picture and opens the app", async ({ folder }) => {
  const tarball = run("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", folder]).trim();
  const prefix = join(folder, "prefix");
  mkdirSync(prefix);
  run(
    "npm",
    ["install", "--global", "--prefix", prefix, "--prefer-offline", "--no-audit", join(folder, tarball)],
    folder,
  );
  const quibble = join(prefix, "bin", "quibble");
  const example = join(prefix, "lib/node_modules/quibble-canvas/assets/examples/gradient.qgraph");
  const env = environmentFor(folder, { ELECTRON_OVERRIDE_DIST_PATH: dirname(findElectron()!) });

  run(quibble, ["run", example, "--size", "64x36", "-o", "picture.png"], folder, env);
  expect(PNG.sync.read(readFileSync(join(folder, "picture.png")))).toMatchObject({ width: 64, height: 36 });

  const app = spawn(quibble, [example], { cwd: folder, env, stdio: "ignore" });
  try {
    // The app makes this folder when a page first asks it to run a graph.
    await expect.poll(() => existsSync(join(folder, "state", "quibble", "running"))).toBe(true);
  } finally {
    app.kill();
  }
  expect((await once(app, "exit"))[0]).toBe(0);
});
