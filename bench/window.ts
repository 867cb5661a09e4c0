// How soon the built app shows a picture: after a launch, a slider move and a structural edit.
// The peers are the kernel's own time and the driver's build time. Run `npm run build` first.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { newDocument } from "#shared/graph/file/new-document";
import type { GraphDocument, Nodes } from "#shared/graph/schema";
import { App } from "../e2e/support/app";
import startDisplay from "../e2e/support/display";
import { type Comparison, median, printComparisons } from "./support/report";

const LAUNCH_COUNT = 5;
const MOVE_COUNT = 40;
const DISTORTIONS = ["swirl", "turn", "move", "scale", "swirl", "turn"];

/** A pattern seen through a row of distortions. Bypassing each in turn gives a kernel never built before. */
function benchGraph(): GraphDocument {
  const nodes: Nodes = { poem: { type: "@poem", x: 0, y: 0 } };
  for (const [index, type] of [...DISTORTIONS, "quadrants"].entries()) {
    const wires = index > 0 ? { point: { node: `n${index - 1}`, socket: "result" } } : undefined;
    nodes[`n${index}`] = {
      type,
      parent: "poem",
      x: 130 + (index % 3) * 210,
      y: 60 + Math.floor(index / 3) * 210,
      wires,
    };
  }
  const picture = { node: `n${DISTORTIONS.length}`, socket: "color" };
  return {
    ...newDocument(),
    nodes: { ...nodes, viewer: { type: "@viewer", x: 820, y: 480, wires: { picture } } },
  };
}

interface Sample {
  /** From the input event until the picture's pixels are in its canvas. */
  ms: number;
  kernelMs: number;
  buildMs: number;
}

/** Times the picture that follows an input. The script is text, since tsx adds helpers to functions that the page lacks. */
async function timePicture(page: Page, event: string, act: () => Promise<void>): Promise<Sample> {
  await page.evaluate(`{
    let inputAt;
    addEventListener("${event}", (event) => (inputAt = event.timeStamp), { capture: true, once: true });
    const drawn = new Promise((done) => {
      const watcher = new MutationObserver(() => (watcher.disconnect(), done(performance.now() - inputAt)));
      watcher.observe(document.querySelector("[data-revision]"), { attributeFilter: ["data-revision"] });
    });
    const settled = new Promise((done) => {
      const stop = quibble.on("preview", ({ report }) => report && (stop(), done(report)));
    });
    globalThis.sample = Promise.all([drawn, settled]).then(([ms, { profile, timeline }]) => ({
      ms,
      kernelMs: profile.reduce((sum, { ms, cached }) => sum + (cached ? 0 : ms), 0),
      buildMs: timeline.reduce((sum, { kind, startMs, endMs }) => sum + (kind === "build" ? endMs - startMs : 0), 0),
    }));
    undefined;
  }`);
  await act();
  const sample = await page.evaluate<Sample>("sample");
  await page.waitForTimeout(50);
  return sample;
}

async function timeSlider(page: Page): Promise<Sample[]> {
  const slider = page.locator("[data-node=n0]").getByRole("spinbutton").first();
  await slider.hover();
  const { x, y, width, height } = (await slider.boundingBox()) as DOMRect;
  const moveTo = (pixels: number): Promise<void> => page.mouse.move(x + width / 2 + pixels, y + height / 2);
  await page.mouse.down();
  const samples: Sample[] = [];
  for (let move = 0; move < MOVE_COUNT; move++) {
    samples.push(await timePicture(page, "pointermove", () => moveTo(move % 2 ? 20 : -20)));
  }
  await page.mouse.up();
  return samples;
}

async function timeEdits(page: Page): Promise<Sample[]> {
  const samples: Sample[] = [];
  for (const index of DISTORTIONS.keys()) {
    await page.locator(`[data-node=n${index}] .node-title`).click();
    await page.keyboard.press("Shift+Escape");
    await page.waitForTimeout(2500);
    samples.push(await timePicture(page, "keydown", () => page.keyboard.press("m")));
  }
  return samples;
}

/** From the start of the main process. */
async function timeLaunch({ page, electron }: App): Promise<number> {
  const shownAt = await page.evaluate<number>(`new Promise((done) => {
    const look = () => document.querySelector("[data-testid=picture]") ? done(Date.now()) : setTimeout(look, 10);
    look();
  })`);
  return shownAt - (await electron.evaluate(() => process.getCreationTime() as number));
}

/** Each sample is allowed its own peer's time, and `extraMs` more. */
function against(
  work: string,
  samples: Sample[],
  peerOf: (sample: Sample) => number,
  extraMs: number,
): Comparison {
  const peerMs = median(samples.map(peerOf));
  const overMs = median(samples.map((sample) => sample.ms - peerOf(sample)));
  return { work, oursMs: peerMs + overMs, peerMs: peerMs + extraMs, target: 1 };
}

const stopDisplay = await startDisplay();
const folder = mkdtempSync(join(tmpdir(), "quibble-bench-"));
const options = { files: [join(folder, "bench.qgraph")], env: { XDG_CACHE_HOME: join(folder, "cache") } };
writeFileSync(options.files[0] as string, JSON.stringify(benchGraph()));
let app: App | undefined;
try {
  const launches: number[] = [];
  // The first launch fills the kernel cache, and is not counted.
  for (let launch = 0; launch <= LAUNCH_COUNT; launch++) {
    await app?.electron.close();
    app = await App.launch(folder, options);
    launches.push(await timeLaunch(app));
    await app.page.waitForTimeout(1000);
  }
  const { page } = app as App;
  printComparisons("From an action to its picture", "allowed", [
    { work: "warm launch, in 2 s", oursMs: median(launches.slice(1)), peerMs: 2000, target: 1 },
    against("slider, in kernel time + 16 ms", await timeSlider(page), ({ kernelMs }) => kernelMs, 16),
    against(
      "edit, in build + kernel + 50 ms",
      await timeEdits(page),
      (each) => each.buildMs + each.kernelMs,
      50,
    ),
  ]);
} finally {
  await app?.kill();
  stopDisplay();
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
