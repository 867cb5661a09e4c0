import { join } from "node:path";
import { expect } from "@playwright/test";
import { CanvasDriver } from "../canvas-driver";
import type { App } from "../support/app";
import { Window } from "../window/driver";

/** The window as the tutorial's reader sees it: things are found by the words that are on them. */
export class Reader {
  readonly canvas;
  readonly ui;
  readonly page;

  constructor(readonly app: App) {
    this.canvas = new CanvasDriver(app);
    this.ui = new Window(app);
    this.page = app.page;
  }

  async id(label: string) {
    const title = this.canvas.root.locator(".node-title").getByText(label, { exact: true });
    return (await title.evaluate((each) => each.closest<HTMLElement>("[data-node]")?.dataset.node))!;
  }

  async node(label: string) {
    return this.canvas.node(await this.id(label));
  }

  async typeNumber(node: string, field: string, text: string) {
    await (await this.node(node)).getByRole("spinbutton", { name: field, exact: true }).click();
    await this.page.keyboard.type(text);
    await this.canvas.press("Enter");
  }

  async choose(node: string, menu: string, option: string) {
    await (await this.node(node)).getByRole("combobox", { name: menu, exact: true }).selectOption(option);
  }

  async fitGraph() {
    await this.ui.button("Fit graph").click();
    // The view glides, and a drag aimed meanwhile would miss.
    await (await this.node("Clouds")).hover({ trial: true });
  }

  /** Does something, and waits for the viewer to show what came of it. */
  async redrawn(action: () => Promise<unknown>) {
    const shown = () =>
      this.page.evaluate(() =>
        document.querySelector<HTMLCanvasElement>("[data-testid=picture]")?.toDataURL(),
      );
    const before = await shown();
    await action();
    await expect.poll(async () => (await shown()) !== before, { message: "the picture changes" }).toBe(true);
    await expect(this.ui.stage).toHaveAttribute("data-outcome", "done");
  }

  async exportPicture(name: string) {
    const { ui, app } = this;
    await ui.button("Export").click();
    await ui.button("Export…").click();
    await app.answerDialog(join(app.folder, name));
    await expect(ui.dialog).toBeHidden({ timeout: 150_000 });
  }
}

/** The steps of docs/first-picture.md, under its headings. */
export const STEPS: Record<string, (reader: Reader) => Promise<void>> = {
  async "1. Start with a pattern"(reader) {
    const { app, canvas, page } = reader;
    await app.clickMenu("file.new");
    await expect(canvas.root.locator("[data-node]")).toHaveCount(0);
    const clouds = page.getByRole("navigation", { name: "Palette" }).getByRole("button", { name: "Clouds" });
    await clouds.scrollIntoViewIfNeeded();
    await reader.redrawn(async () => canvas.drag(clouds, await canvas.point(canvas.root, 0.33, 0.4)));
  },

  async "2. Colour it"(reader) {
    const { canvas } = reader;
    const value = await canvas.point(canvas.output(await reader.id("Clouds"), "value"));
    await canvas.drag(value, { x: value.x + 60, y: value.y });
    await reader.redrawn(() => canvas.pick("palette", "Palette"));
    await reader.ui.button("Wire Palette").click();
    await reader.fitGraph();
    await reader.redrawn(() => reader.choose("Palette", "Palette", "Aurora"));
    await reader.redrawn(() => reader.choose("Clouds", "Style", "Puffy"));
    await reader.redrawn(() => reader.typeNumber("Palette", "Repeats", "2"));
  },

  async "3. Fold it into a flower"(reader) {
    const { canvas } = reader;
    const wire = await canvas.wireMiddle(
      canvas.output(await reader.id("Palette"), "color"),
      canvas.input(await reader.id("Viewer"), "picture"),
    );
    await reader.redrawn(async () => canvas.drag(await canvas.paletteEntry("Kaleidoscope"), wire));
    await reader.fitGraph();
    const petals = (await reader.node("Kaleidoscope")).getByRole("spinbutton", { name: "Petals" });
    await reader.redrawn(() => reader.ui.drag(petals, 10));
    await reader.typeNumber("Kaleidoscope", "Petals", "8");
  },

  async "4. Keep it"(reader) {
    await reader.exportPicture("flower.png");
    await reader.app.clickMenu("file.save");
    await reader.app.answerDialog(join(reader.app.folder, "flower.qgraph"));
    await expect.poll(() => reader.app.titles()).toEqual(["flower – Quibble Canvas"]);
  },

  async "5. Make it move"(reader) {
    const change = (await reader.node("Clouds")).getByRole("spinbutton", { name: "Change" });
    await reader.redrawn(() => reader.canvas.choose(change, "Animate: round and round"));
    await reader.fitGraph();
    await reader.ui.button("Pause time").click();
  },
};
