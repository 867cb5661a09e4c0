import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CanvasDriver } from "./canvas-driver";
import type { App } from "./support/app";
import { dropFiles, expectTitles, expectToRun, isLive } from "./support/documents";
import { expect, test } from "./support/test";

const SCRIBBLE = `__verse shade(float x | float level = 0.2f;){
    pixels[_idx] = (uchar4)(255 * level, green, 0, 255);
}

__poem paint(__global uchar4 *pixels){
    int green = 0;
    if (_idx >= 0) @VCALL shade(_idx | level = 1;);
}
`;

function written(folder: string, name: string, text: string) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const consentBanner = ({ page }: App) => page.getByText("This graph brings its own code.");

async function agree(app: App) {
  await app.page.getByRole("button", { name: "Review the code…" }).click();
  await expect(app.page.getByRole("dialog")).toContainText("@VCALL shade(_idx | level = 1.0f;);");
  await app.page.getByRole("button", { name: "Run this code" }).click();
  await expectToRun(app);
}

test("a scribble opens as a graph, runs once agreed to, and can be edited without asking again", async ({
  launch,
  folder,
}) => {
  const app = await launch({ files: [written(folder, "paint.qbl", SCRIBBLE)] });
  const canvas = new CanvasDriver(app);
  await expectTitles(app, "paint");
  await expect(canvas.title("if")).toContainText("if (_idx >= 0)");
  await expect(canvas.node("code")).toContainText("int green = 0;");
  expect(await isLive(app)).toBe(false);
  await agree(app);

  await canvas.click(canvas.node("code"), { clickCount: 2 });
  const editor = app.page.getByRole("textbox", { name: "Code of Code" });
  await editor.fill("int green = missing;");
  await expect(app.page.getByRole("status").filter({ hasText: "missing" })).toBeVisible();
  await editor.fill("int green = 255;");
  await expect(canvas.node("code")).toContainText("int green = 255;");
  await expectToRun(app);
  await expect(consentBanner(app)).toBeHidden();

  await canvas.click(canvas.title("code"));
  await app.page.evaluate(() => {
    const kernel = { name: "other", dimensions: 1, parameters: [] };
    const poem = { type: "@code-poem", x: 0, y: 0, code: "__poem other()", kernel };
    return window.quibble.writeClipboard(JSON.stringify({ format: 1, width: 1, height: 1, nodes: { poem } }));
  });
  await canvas.press("ControlOrMeta+v");
  await expect(consentBanner(app)).toBeVisible();
  expect(app.errors).toEqual([]);
});

test("a dropped file with a mistake opens in the editor at it, and becomes a graph when mended", async ({
  launch,
  folder,
}) => {
  const faulty = SCRIBBLE.replace("level = 1", "levle = 1");
  const path = written(folder, "faulty.qbl", faulty);
  const app = await launch();
  await expectToRun(app);
  await dropFiles(app, [path]);
  const dialog = app.page.getByRole("dialog", { name: "faulty.qbl has a mistake" });
  await expect(dialog.getByRole("status")).toContainText('has no keyword "levle"');
  await expect(dialog.getByRole("textbox")).toBeFocused();
  for (const _ of "levle") await app.page.keyboard.press("Delete");
  await app.page.keyboard.type("level");
  await dialog.getByRole("button", { name: "Open as a graph" }).click();
  await agree(app);
  await expectTitles(app, "• faulty");
  expect(readFileSync(path, "utf8")).toBe(faulty);
  expect(app.errors).toEqual([]);
});
