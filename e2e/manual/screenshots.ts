// `npm run screenshots` writes every picture in docs/images, from the real window.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "@playwright/test";
import Vips from "wasm-vips";
import { sketch } from "../../electron/host/pipeline/testing/graphs";
import { root } from "../../scripts/setup/terminal.mjs";
import { examplePath, expect, test } from "../support/test";
import { Reader, STEPS } from "./tutorial";

const vips = await Vips({ dynamicLibraries: [] });

const MARGIN = 26;

/** One of each thing that the Concepts page names. */
const FOLDS = sketch({
  poem: ["@poem", "", {}, { label: "Picture" }],
  repeat: [
    "repeat",
    "poem",
    { point: "<poem.position", "point.next": "<swirl.result" },
    { x: 116, y: 110, sockets: [{ key: "point", label: "Point", type: "point" }] },
  ],
  swirl: ["swirl", "repeat", { point: "<repeat.point.current" }, { x: 116, y: 90 }],
  checks: ["checks", "poem", { point: "<repeat.point" }, { x: 580, y: 110 }],
  viewer: ["@viewer", "", { picture: "<checks.value" }, { x: 840, y: 110 }],
});

/** A palette of 256 colours makes a file about a third as large. */
function save(name: string, png: Uint8Array, width?: number) {
  const image = width ? vips.Image.thumbnailBuffer(png, width) : vips.Image.newFromBuffer(png);
  const options = { palette: true, dither: 0.6, effort: 10, compression: 9, keep: "none" };
  writeFileSync(join(root, "docs", "images", `${name}.png`), image.pngsaveBuffer(options));
}

/** With the pointer out of the way, and no tooltip or message on show. */
async function settle({ page, ui }: Reader) {
  await page.mouse.move(0, 0);
  await expect(ui.stage).toHaveAttribute("data-outcome", "done");
  await page.addStyleTag({ content: ".tooltip, [data-sonner-toast] { display: none !important }" });
  await expect(page.getByText("draft", { exact: true })).toHaveCount(0);
  // The run at full size follows a draft after a short pause.
  await page.waitForTimeout(1500);
}

async function photograph(reader: Reader, name: string, part?: Locator) {
  await settle(reader);
  save(name, await (part ?? reader.page).screenshot());
}

/** The part of the canvas that the nodes take. */
async function photographNodes(reader: Reader, name: string) {
  await settle(reader);
  const canvas = (await reader.canvas.root.boundingBox())!;
  const boxes = await reader.canvas.root
    .locator("[data-node]")
    .evaluateAll((all) => all.map((node) => node.getBoundingClientRect().toJSON() as DOMRect));
  const x = Math.max(canvas.x, Math.min(...boxes.map(({ left }) => left - MARGIN)));
  const y = Math.max(canvas.y, Math.min(...boxes.map(({ top }) => top - MARGIN)));
  const right = Math.min(canvas.x + canvas.width, Math.max(...boxes.map(({ right }) => right + MARGIN)));
  const bottom = Math.min(canvas.y + canvas.height, Math.max(...boxes.map(({ bottom }) => bottom + MARGIN)));
  save(name, await reader.page.screenshot({ clip: { x, y, width: right - x, height: bottom - y } }));
}

test("the tutorial, and the window with its graph", async ({ launch, folder }) => {
  const reader = new Reader(await launch({ size: { width: 1440, height: 810 } }));
  const [pattern, colour, fold, keep] = Object.values(STEPS);
  for (const [index, step] of [pattern!, colour!, fold!].entries()) {
    await step(reader);
    await photographNodes(reader, `first-picture-${index + 1}`);
  }
  await keep!(reader);
  save("first-picture", readFileSync(join(folder, "flower.png")), 560);

  await reader.app.clickMenu("view.scribble");
  await expect(reader.ui.drawer.locator(".cm-line").first()).toBeVisible();
  await reader.fitGraph();
  await photograph(reader, "window");
});

test("a stanza, the profile and the code editor", async ({ launch, folder }) => {
  const reader = new Reader(await launch());
  const { app, ui } = reader;
  writeFileSync(join(folder, "folds.qgraph"), JSON.stringify({ ...FOLDS, width: 1920, height: 1080 }));
  await ui.openFile(join(folder, "folds.qgraph"), "folds");
  await photographNodes(reader, "concepts");

  await ui.openFile(examplePath("auto-levels"), "auto-levels");
  await app.clickMenu("view.profile");
  await photograph(reader, "profile", ui.drawer);

  await app.clickMenu("file.new");
  await expect(reader.canvas.root.locator("[data-node]")).toHaveCount(0);
  await reader.redrawn(() => app.clickMenu("node.new-verse"));
  await expect(ui.drawer.locator(".cm-line").first()).toBeVisible();
  await photograph(reader, "editor", ui.drawer);
});
