import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect, type Locator } from "@playwright/test";
import { newDocument } from "#shared/graph/file/new-document";
import type { GraphNode, Nodes } from "#shared/graph/schema";
import { App } from "./support/app";
import { expectToRun, readGraph, recoveryCopies } from "./support/documents";

export { expect };

type Spot = Locator | { x: number; y: number };

export const from = (node: string, socket: string) => ({ node, socket });

/** Works the canvas with the mouse and keys, and reads the result back from the document. */
export class CanvasDriver {
  readonly page;
  readonly root;
  private opened = 0;

  constructor(readonly app: App) {
    this.page = app.page;
    this.root = app.page.getByRole("region", { name: "Canvas" });
  }

  private get file() {
    return join(this.app.folder, "graph.qgraph");
  }

  async open(nodes: Nodes) {
    // A node that is new each time shows when this graph, and not the last, is on the canvas.
    const label = `Viewer ${++this.opened}`;
    const viewer = { type: "@viewer", x: 760, y: 0, ...nodes.viewer, label };
    writeFileSync(this.file, JSON.stringify({ ...newDocument(), nodes: { ...nodes, viewer } }));
    await this.page.evaluate(() => window.quibble.revert());
    await expect(this.node("viewer")).toHaveAccessibleName(label);
    await expect.poll(() => recoveryCopies(this.app)).toEqual([]);
  }

  /** The document as the main process last heard of it. */
  document() {
    return recoveryCopies(this.app)[0] ?? readGraph(this.file);
  }

  /** Waits until something read from the document's nodes is as expected. */
  expectNodes<T>(read: (nodes: Nodes) => T) {
    return expect.poll(() => read(this.document().nodes));
  }

  /** The one node of a type, once there is one. */
  async added(type: string): Promise<GraphNode & { id: string }> {
    const find = (nodes: Nodes) => Object.entries(nodes).filter(([, node]) => node.type === type);
    await this.expectNodes(find).toHaveLength(1);
    const [id, node] = find(this.document().nodes)[0]!;
    return { ...node, id };
  }

  node(id: string) {
    return this.root.locator(`[data-node="${id}"]`);
  }

  title(id: string) {
    return this.node(id).locator(".node-title");
  }

  input(id: string, key: string) {
    return this.node(id).locator(`[data-socket="input:${key}"]`);
  }

  output(id: string, key: string) {
    return this.node(id).locator(`[data-socket="output:${key}"]`);
  }

  get hint() {
    return this.page.locator(".drag-hint");
  }

  async point(spot: Spot, across = 0.5, down = 0.5) {
    if ("x" in spot) return spot;
    const box = (await spot.boundingBox())!;
    return { x: box.x + box.width * across, y: box.y + box.height * down };
  }

  /** A spot clear of the fitted graph, and of any message left by the last test. */
  bare() {
    return this.point(this.root, 0.35, 0.85);
  }

  async wireMiddle(output: Locator, input: Locator) {
    const [a, b] = [await this.point(output), await this.point(input)];
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
  }

  async moveTo(spot: Spot) {
    const { x, y } = await this.point(spot);
    await this.page.mouse.move(x, y, { steps: 3 });
  }

  /** Leaves the button down. */
  async hold(start: Spot, end: Spot) {
    await this.moveTo(start);
    await this.page.mouse.down();
    await this.moveTo(end);
  }

  async drag(start: Spot, end: Spot) {
    await this.hold(start, end);
    await this.page.mouse.up();
  }

  async click(spot: Spot, options?: { button?: "right"; clickCount?: number }) {
    const { x, y } = await this.point(spot);
    await this.page.mouse.click(x, y, options);
  }

  async choose(spot: Spot, item: string | RegExp) {
    const { x } = await this.point(spot);
    await this.click(spot, { button: "right" });
    const menuLeft = async () => (await this.page.getByRole("menu").boundingBox())?.x;
    await expect.poll(menuLeft, { message: "the menu opens at the pointer" }).toBeCloseTo(x, -1);
    await this.page.getByRole("menuitem", { name: item }).click();
  }

  async press(...keys: string[]) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Types in the open search list and takes its first answer. */
  async pick(words: string, first: string | RegExp) {
    await this.page.getByRole("dialog").getByRole("combobox").fill(words);
    await expect(this.page.getByRole("dialog").getByRole("option", { selected: true })).toContainText(first);
    await this.press("Enter");
  }

  async paletteEntry(label: string) {
    const palette = this.page.getByRole("navigation", { name: "Palette" });
    await palette.getByRole("searchbox").fill(label);
    return palette.getByRole("button", { name: label, exact: true });
  }
}

/** All of a run's canvas tests share one window; each opens its own graph in it. */
export const test = base.extend<{ canvas: CanvasDriver }, { sharedCanvas: CanvasDriver }>({
  sharedCanvas: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const folder = realpathSync(mkdtempSync(join(tmpdir(), "quibble-")));
      const app = await App.launch(folder, { document: { ...newDocument(), nodes: SWIRLED } });
      await expectToRun(app);
      await use(new CanvasDriver(app));
      await app.kill();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
    { scope: "worker", timeout: 120_000 },
  ],
  canvas: async ({ sharedCanvas }, use, testInfo) => {
    await use(sharedCanvas);
    if (testInfo.status !== testInfo.expectedStatus) {
      await sharedCanvas.page.screenshot({ path: testInfo.outputPath("failure.png") });
    }
    expect(sharedCanvas.app.errors).toEqual([]);
  },
});

/** A poem in which a swirl bends the point that a pattern reads. */
export const SWIRLED: Nodes = {
  poem: { type: "@poem", x: 0, y: 0 },
  swirl: { type: "swirl", parent: "poem", x: 130, y: 60 },
  pattern: { type: "quadrants", parent: "poem", x: 440, y: 60, wires: { point: from("swirl", "result") } },
  viewer: { type: "@viewer", x: 800, y: 60, wires: { picture: from("pattern", "color") } },
};
