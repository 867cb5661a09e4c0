import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect, type Locator } from "@playwright/test";
import type { GraphDocument } from "#shared/graph/schema";
import { App } from "../support/app";

export { expect };

/** The app's window, driven as a user would. */
export class Window {
  #openedCount = 0;

  constructor(
    readonly app: App,
    readonly page = app.page,
    readonly stage = page.getByTestId("stage"),
    readonly picture = page.getByTestId("picture"),
    readonly inspector = page.getByRole("region", { name: "Inspector" }),
    readonly drawer = page.getByRole("region", { name: "Drawer" }),
    readonly dialog = page.getByRole("dialog"),
  ) {}

  path(name: string) {
    return join(this.app.folder, name);
  }

  button(name: string | RegExp, within: Pick<Locator, "getByRole"> = this.page) {
    return within.getByRole("button", { name, exact: true });
  }

  node(id: string) {
    return this.page.locator(`[data-node="${id}"]`);
  }

  async select(id: string) {
    await this.node(id).locator(".node-title").first().click();
  }

  /** Selects a node, and leaves the viewer on the graph's picture. */
  async inspect(id: string) {
    await this.select(id);
    await this.page.keyboard.press("Shift+Escape");
    await expect(this.button("Back to the picture")).toBeHidden();
  }

  async openFile(path: string, name: string) {
    const isEdited = (await this.app.titles())[0]?.startsWith("•");
    await this.app.clickMenu("file.open");
    await this.app.answerDialog(path);
    if (isEdited) await this.app.answerDialog("Don't save");
    await expect(this.page.getByRole("heading", { level: 1 })).toHaveText(name);
  }

  /** Returns the file that it was written to, once its first run has ended as `outcome`. */
  async open(document: GraphDocument, outcome: string | RegExp = "done") {
    const name = `graph-${++this.#openedCount}`;
    writeFileSync(this.path(`${name}.qgraph`), JSON.stringify(document));
    await this.openFile(this.path(`${name}.qgraph`), name);
    await expect(this.stage).toHaveAttribute("data-outcome", outcome);
    return this.path(`${name}.qgraph`);
  }

  async type(label: string, text: string) {
    await this.inspector.getByRole("spinbutton", { name: label, exact: true }).click();
    await this.page.keyboard.type(text);
    await this.page.keyboard.press("Enter");
  }

  async fill(label: string, text: string, within = this.inspector) {
    await within.getByRole("textbox", { name: label, exact: true }).click();
    await this.page.keyboard.press("ControlOrMeta+A");
    await this.page.keyboard.type(text);
    await this.page.keyboard.press("Enter");
  }

  async drag(target: Locator, right: number, down = 0) {
    await target.hover();
    const { x, y, width, height } = (await target.boundingBox())!;
    await this.page.mouse.down();
    await this.page.mouse.move(x + width / 2 + right, y + height / 2 + down, { steps: 8 });
    await this.page.mouse.up();
  }

  /** Moves the mouse to fractions across and down the picture. */
  async pointAt(across: number, down: number) {
    const { x, y, width, height } = (await this.picture.boundingBox())!;
    await this.page.mouse.move(x + across * width, y + down * height, { steps: 2 });
  }

  /** The red disc on show, in the graph's units, to a tenth. */
  disc(canvas = this.picture) {
    return canvas.evaluate((canvas: HTMLCanvasElement) => {
      const { width, height } = canvas;
      const { data } = canvas.getContext("2d")!.getImageData(0, 0, width, height);
      let [count, x, y] = [0, 0, 0];
      for (let index = 0; index < width * height; index++) {
        if (data[index * 4]! < 250 || data[index * 4 + 1]! > 5) continue;
        count++;
        x += (index % width) + 0.5 - width / 2;
        y += Math.floor(index / width) + 0.5 - height / 2;
      }
      const inUnits = (pixels: number) => Math.round((pixels * 40) / width) / 10 || 0;
      return { radius: inUnits(Math.sqrt(count / Math.PI)), x: inUnits(x / count), y: inUnits(y / count) };
    });
  }

  async expectDisc(expected: { radius?: number; x?: number; y?: number }) {
    await expect.poll(() => this.disc()).toMatchObject(expected);
  }

  async revision() {
    return Number(await this.stage.getAttribute("data-revision"));
  }

  async showTab(name: string) {
    await this.drawer.getByRole("tab", { name }).click();
  }
}

/** The tests' own nodes go in the user's library. Some crash, which is safe only on a CPU: so PoCL alone is listed. */
async function launchWithTestNodes(folder: string) {
  cpSync(join(import.meta.dirname, "fixtures"), join(folder, "config", "quibble", "scribbles"), {
    recursive: true,
  });
  mkdirSync(join(folder, "vendors"));
  writeFileSync(join(folder, "vendors", "pocl.icd"), "libpocl.so.2");
  return App.launch(folder, {
    size: { width: 1280, height: 720 },
    env: { OCL_ICD_VENDORS: join(folder, "vendors"), POCL_DEVICES: "pthread pthread" },
  });
}

/** One launch serves every test in turn, and each opens a document of its own. */
export const test = base.extend<{ ui: Window }, { sharedWindow: Window }>({
  sharedWindow: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const folder = realpathSync(mkdtempSync(join(tmpdir(), "quibble-")));
      const app = await launchWithTestNodes(folder);
      await use(new Window(app));
      await app.kill();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
    { scope: "worker" },
  ],
  ui: async ({ sharedWindow: ui }, use, testInfo) => {
    await use(ui);
    if (testInfo.status !== testInfo.expectedStatus)
      await ui.page.screenshot({ path: testInfo.outputPath("failure.png") });
    expect(ui.app.errors.splice(0)).toEqual([]);
    if (await ui.button("Close the drawer").isVisible()) await ui.button("Close the drawer").click();
  },
});
