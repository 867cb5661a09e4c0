import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { example } from "../electron/host/devices/testing/examples";
import { IN_NEW_NAMESPACE, REMOTE_CLIENT, startPocld } from "../electron/host/devices/testing/loopback";
import { root } from "../scripts/setup/terminal.mjs";
import { environmentFor } from "./support/app";
import { expect, test } from "./support/test";

const TITLE = "servers are added, used, lost, remembered and removed in the device panel";
const LONG = { timeout: 120_000 };

// pocld may run only where there is nothing but loopback, so the test runs itself again in there, with its
// own Xvfb and app.
if (!process.env.QUIBBLE_IN_NAMESPACE) {
  test(TITLE, () => {
    test.setTimeout(600_000);
    const { file, outputDir } = test.info();
    const playwright = [
      join(root, "node_modules/.bin/playwright"),
      "test",
      file,
      "--retries=0",
      `--output=${outputDir}`,
    ];
    const [program, ...args] = [...IN_NEW_NAMESPACE, ...playwright];
    const env = { ...process.env, QUIBBLE_IN_NAMESPACE: "1" };
    const { status, stdout, stderr } = spawnSync(program!, args, { cwd: root, env, encoding: "utf8" });
    expect(status, stdout + stderr).toBe(0);
    expect(stdout).toContain("1 passed");
  });
} else {
  test(TITLE, async ({ launch, folder }) => {
    test.setTimeout(500_000);
    const cache = join(root, ".runtime", "test-cache", "pocld");
    const [first, second] = [await startPocld(11000, cache), await startPocld(11010, cache)];
    const document = {
      ...example("julia-dance"),
      width: 480,
      height: 270,
      timeline: { frameCount: 90, framesPerSecond: 30 },
    };
    const options = { document, env: REMOTE_CLIENT };
    let app = await launch(options);
    const button = (name: string | RegExp) => app.page.getByRole("button", { name, exact: true });
    const row = (address: string) => app.page.getByRole("listitem", { name: address });
    const photograph = (name: string) => app.page.screenshot({ path: test.info().outputPath(`${name}.png`) });
    const add = async (text: string) => {
      await app.page.getByLabel("Server's address").fill(text);
      await button("Add server").click();
    };

    await button(/^Device: (?!Looking)/).click();
    await app.page.getByRole("menuitem", { name: "Add a server…" }).click();
    await add("not an address");
    await expect(app.page.getByRole("alert")).toContainText("such as studio:10998");
    for (const address of [first.address, second.address, "127.0.0.1:12000"]) {
      await add(address);
      expect((await app.answerDialog("Add server")).detail).toContain("unencrypted");
      await expect(row(address)).toBeVisible();
    }
    await expect(row("127.0.0.1:12000")).toContainText("Nothing is listening");
    for (const { address } of [first, second])
      await expect(row(address)).toContainText("Connected · 1 device", LONG);
    await photograph("panel");
    await button("Close").click();

    // The viewer draws on the server's device: the animation goes on.
    await button(/^Device: /).click();
    await photograph("picker");
    await app.page.getByRole("menuitemradio", { name: first.address }).click();
    await expect(button(/^Device: /)).toHaveAccessibleName(new RegExp(first.address));
    const picture = () =>
      app.page
        .locator(".viewer canvas")
        .first()
        .evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
    const seen = new Set<string>();
    await expect.poll(async () => seen.add(await picture()).size, LONG).toBeGreaterThan(5);

    await app.clickMenu("file.export-animation");
    await app.page.getByRole("radio", { name: "Numbered PNGs" }).click();
    await app.page.getByRole("checkbox", { name: second.address }).check();
    await expect(app.page.getByRole("checkbox", { name: first.address })).toBeChecked();
    await photograph("export");
    await button("Export…").click();
    await app.answerDialog(join(folder, "frames", "f.png"));
    const writtenCount = () =>
      readdirSync(folder, { recursive: true }).filter((name) => /f-\d+\.png$/.test(`${name}`)).length;
    await expect.poll(writtenCount, { ...LONG, intervals: [20] }).toBeGreaterThan(5);
    await second.kill();
    await expect(app.page.getByText(new RegExp(`${second.address} dropped out`))).toBeVisible(LONG);
    await photograph("dropped");
    await expect(app.page.getByText(/^Exported f-0000.png/)).toBeVisible(LONG);
    expect(writtenCount()).toBe(90);
    expect(app.errors).toEqual([]);
    await app.kill();

    // One server is dead and one hangs, and the app starts on this computer's device all the same.
    first.freeze();
    app = await launch(options);
    await expect(app.page.getByRole("button", { name: /on the device/ }).first()).toBeVisible(LONG);
    await app.clickMenu("run.devices");
    await expect(row(second.address)).toContainText("Not connected");
    await expect(row(first.address)).not.toContainText("Connected ·");
    await first.kill();
    await expect(row(first.address)).toContainText("Not connected");

    const again = await startPocld(11010, cache);
    await row(again.address).getByRole("button", { name: "Try again" }).click();
    const device = app.page.getByRole("region", { name: new RegExp(`on ${again.address}`) });
    await expect(device).toBeVisible(LONG);
    await button(`Remove ${again.address}`).click();
    await expect(device).toBeHidden();
    const remembered = readFileSync(join(folder, "config", "quibble", "servers.json"), "utf8");
    expect(JSON.parse(remembered)).toEqual([first.address, "127.0.0.1:12000"]);

    // The command line hands a server to the app that is open.
    const command = [join(root, "out/main/cli.js"), "--remote", again.address];
    execFileSync(process.execPath, command, { env: environmentFor(folder, REMOTE_CLIENT), stdio: "ignore" });
    await expect(device).toBeVisible(LONG);
    expect(app.errors).toEqual([]);
    await again.kill();
  });
}
