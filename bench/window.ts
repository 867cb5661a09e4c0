// How soon the built app shows a picture: after a launch, a slider move and a structural edit.
// The peers are the kernel's own time and the driver's build time. Run `npm run build` first.
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { newDocument } from "#shared/graph/file/new-document";
import type { GraphDocument, Nodes } from "#shared/graph/schema";
import { App } from "../e2e/support/app";
import startDisplay from "../e2e/support/display";
import { withBareApp } from "./support/bare-app";
import { type Budget, median, printBudgets, race } from "./support/report";
import { folder, pathOf, written } from "./support/scratch";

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

/** The median time that samples took beyond their peers, which the row's name gives too. */
function beyond(work: string, samples: Sample[], peerOf: (sample: Sample) => number, most: number): Budget {
  const value = median(samples.map((sample) => sample.ms - peerOf(sample)));
  return { work: `${work} of ${median(samples.map(peerOf)).toFixed(1)} ms`, value, unit: "ms", most };
}

process.on("exit", await startDisplay());
const file = written("bench.qgraph", benchGraph());
// The first launch, which fills the kernel cache, is not counted.
const [launchMs = 0] = await race(LAUNCH_COUNT, [
  () =>
    withBareApp(file, async ({ launchMs }) => {
      // Chromium writes its own cache of the page's code a moment later.
      await sleep(1000);
      return launchMs;
    }),
]);
const app = await App.launch(folder, { files: [file], env: { XDG_CACHE_HOME: pathOf("cache") } });
try {
  await app.page.getByTestId("picture").waitFor();
  await sleep(1000);
  printBudgets("From an action to its picture", [
    { work: "warm launch", value: launchMs, unit: "ms", most: 2000 },
    beyond("slider, beyond a kernel", await timeSlider(app.page), ({ kernelMs }) => kernelMs, 16),
    beyond(
      "edit, beyond build and kernel",
      await timeEdits(app.page),
      (each) => each.buildMs + each.kernelMs,
      50,
    ),
  ]);
} finally {
  await app.kill();
}
process.exit();
