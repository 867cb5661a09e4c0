// Whole jobs as a newcomer does them: from an empty graph, by mouse, typing only words and numbers into fields.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { PNG } from "pngjs";
import { expect, test, type Window } from "./window/driver";

async function startWith(ui: Window, card: RegExp) {
  const isEdited = (await ui.app.titles())[0]?.startsWith("•");
  await ui.button("Gallery").click();
  await ui.button("Start from nothing").click();
  if (isEdited) await ui.app.answerDialog("Don't save");
  await ui.button(card, ui.page.getByRole("region", { name: "Start with" })).click();
}

async function clickInPalette(ui: Window, label: string) {
  const palette = ui.page.getByRole("navigation", { name: "Palette" });
  await palette.getByRole("searchbox").fill(label);
  await ui.button(label, palette).click();
}

async function choose(ui: Window, ...names: string[]) {
  for (const name of names) await ui.dialog.getByRole("radio", { name, exact: true }).click();
}

async function saveAs(ui: Window, button: string, name: string) {
  await ui.button(button, ui.dialog).click();
  await ui.app.answerDialog(ui.path(name));
  await expect(ui.page.getByText(`Exported ${name}`)).toBeVisible({ timeout: 240_000 });
  return readFileSync(ui.path(name));
}

const mean = (bytes: Uint8Array) => bytes.reduce((sum, level) => sum + level, 0) / bytes.length;
const difference = (a: Uint8Array, b: Uint8Array) => mean(a.map((level, at) => Math.abs(level - b[at]!)));

function patchOf({ width, height, data }: PNG, across: number, down: number) {
  const start = (Math.round(down * height) * width + Math.round(across * width)) * 4;
  return data.subarray(start, start + 400).filter((_, index) => index % 4 < 3);
}

test("a flame becomes a 4K wallpaper", async ({ ui }) => {
  test.setTimeout(360_000);
  await startWith(ui, /^A flame/);
  await ui.type("Quality", "2");
  await expect(ui.picture).toBeVisible();
  await ui.button("Export").click();
  await choose(ui, "4K");
  const wallpaper = PNG.sync.read(await saveAs(ui, "Export…", "wallpaper.png"));
  expect(wallpaper).toMatchObject({ width: 3840, height: 2160 });
  expect(mean(patchOf(wallpaper, 0.41, 0.55))).toBeGreaterThan(60);
  expect(mean(patchOf(wallpaper, 0.95, 0.95))).toBeLessThan(15);
});

test("a photo with an effect becomes a video that loops without a jump", async ({ ui }) => {
  const photo = new PNG({ width: 320, height: 180 });
  for (let at = 0; at < 320 * 180; at++) {
    const shade = (wave: number) => 128 + 120 * Math.sin(wave / 9);
    photo.data.set([shade(at % 320), shade(Math.floor(at / 320)), 90, 255], at * 4);
  }
  writeFileSync(ui.path("holiday.png"), PNG.sync.write(photo));
  await startWith(ui, /^Your photo/);
  await ui.app.answerDialog(ui.path("holiday.png"));
  await expect(ui.inspector).toContainText("holiday.png");
  await clickInPalette(ui, "Ripple");
  await ui.type("Height", "0.12");
  await ui.type("Spacing", "1.2");
  await ui.button("Animate Shift in a loop").click();
  await ui.page.getByRole("menuitem", { name: /^Round and round/ }).click();
  await ui.page.locator(".canvas").click({ position: { x: 20, y: 20 } });
  await ui.fill("Frames", "24");
  await expect(ui.stage).toHaveAttribute("data-outcome", "done");

  await ui.button("Export").click();
  await choose(ui, "Animation");
  await ui.fill("Last frame", "11", ui.dialog);
  await expect(ui.dialog).toContainText("It jumps when it starts again.");
  await ui.fill("Last frame", "23", ui.dialog);
  await expect(ui.dialog).toContainText("It loops without a jump.");
  await saveAs(ui, "Export…", "loop.mp4");

  const read = ["-v", "error", "-i", ui.path("loop.mp4")];
  const probed = execFileSync("ffprobe", [...read, "-show_streams", "-of", "json"], { encoding: "utf8" });
  expect(JSON.parse(probed).streams).toMatchObject([
    { codec_name: "h264", width: 320, height: 180, nb_frames: "24", r_frame_rate: "30/1" },
  ]);
  // Shrunk, so that movement counts and the codec's grain does not.
  const greys = execFileSync("ffmpeg", [...read, "-s", "40x22", "-f", "rawvideo", "-pix_fmt", "gray", "-"]);
  const frame = (index: number) => greys.subarray((index % 24) * 880, ((index % 24) + 1) * 880);
  const steps = Array.from({ length: 24 }, (_, index) => difference(frame(index), frame(index + 1)));
  // The step from the last frame to the first is neither a jump nor a halt.
  expect(Math.max(...steps) / Math.min(...steps)).toBeLessThan(1.6);
  expect(difference(frame(0), frame(12))).toBeGreaterThan(4 * Math.min(...steps));
});

test("a table becomes a chart, a total and kernels", async ({ ui }) => {
  writeFileSync(ui.path("shop.csv"), "Month,Sales\nJan,100\nFeb,300\nMar,200\n");
  await startWith(ui, /^Your table/);
  await ui.app.answerDialog(ui.path("shop.csv"));
  await ui.page.getByRole("combobox", { name: "Style" }).selectOption("Bars");
  await expect(
    ui.stage.getByRole("figure", { name: "Sales" }).getByRole("img", { name: "3 bars" }),
  ).toBeVisible();
  await ui.select("table");
  await clickInPalette(ui, "Running total");
  await expect(ui.stage.getByRole("row").last()).toContainText("600");
  await ui.button("Chart it").click();
  await expect(ui.stage.getByRole("figure", { name: "Running total: Sales" })).toBeVisible();

  await ui.button("Export").click();
  const chart = PNG.sync.read(await saveAs(ui, "Save as PNG: Sales", "sales.png"));
  const isBar = (at: number) => chart.data[at * 4 + 2]! > chart.data[at * 4]! + 80;
  const [january, february, march] = [420, 1000, 1560].map(
    (x) => Array.from({ length: chart.height }, (_, y) => y * chart.width + x).filter(isBar).length,
  ) as [number, number, number];
  expect([february / january, march / january]).toEqual([expect.closeTo(3, 1), expect.closeTo(2, 1)]);

  await choose(ui, "Code", "OpenCL");
  expect(String(await saveAs(ui, "Export…", "shop.cl"))).toMatch(/^__kernel void block_totals_poem/m);
});
