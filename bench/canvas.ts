// Opens, pans, zooms and drags a graph of 1,000 nodes in the built app while its results stream.
// The peer is the same gesture on a graph of 50 nodes. Run `npm run build` first.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { newDocument } from "#shared/graph/file/new-document";
import type { GraphDocument, Nodes, SocketRef } from "#shared/graph/schema";
import { App } from "../e2e/support/app";
import startDisplay from "../e2e/support/display";
import { dropFiles } from "../e2e/support/documents";
import { printBudgets } from "./support/report";

const VERSES_PER_POEM = 49;
const GESTURE_MS = 1500;
const ZOOMS = [1, 0.65, 0.45, 0.3, 0.15, 0.05];

/** Poems in a chain, each bending a pattern and laying it over the last. Time, which plays on opening, drives the final one. */
function graphOf(poemCount: number): GraphDocument {
  const nodes: Nodes = { time: { type: "@time", x: -300, y: 0 } };
  let below: SocketRef | undefined;
  for (let poem = 0; poem < poemCount; poem++) {
    const parent = `p${poem}`;
    nodes[parent] = { type: "@poem", x: (poem % 4) * 2600, y: Math.floor(poem / 4) * 1350 };
    for (let index = 0; index < VERSES_PER_POEM; index++) {
      const before = (socket: string): SocketRef => ({ node: `${parent}-${index - 1}`, socket });
      const place = { parent, x: 140 + (index % 10) * 230, y: 70 + Math.floor(index / 10) * 240 };
      const wires: Record<string, SocketRef> = index > 0 ? { point: before("result") } : {};
      if (index === 1 && poem === poemCount - 1) wires.angle = { node: "time", socket: "phase" };
      const id = `${parent}-${index}`;
      if (index === VERSES_PER_POEM - 1) {
        nodes[id] = {
          type: "lay_over",
          ...place,
          wires: { top: before("color"), ...(below && { background: below }) },
        };
        below = { node: id, socket: "color" };
      } else {
        const type =
          index === VERSES_PER_POEM - 2 ? "quadrants" : (["move", "turn", "scale"][index % 3] as string);
        nodes[id] = { type, ...place, wires };
      }
    }
  }
  nodes.viewer = { type: "@viewer", x: -300, y: 300, wires: below && { picture: below } };
  return { ...newDocument(), width: 160, height: 90, nodes };
}

/** Frames a second, while `step` is fed the time every few milliseconds, as a real mouse would. */
async function framesPerSecond(page: Page, step: (phase: number) => Promise<void>): Promise<number> {
  const counted = page.evaluate<number>(`new Promise((done) => {
    const start = performance.now();
    let frames = 0;
    const tick = () => {
      const ms = performance.now() - start;
      frames++;
      ms < ${GESTURE_MS} ? requestAnimationFrame(tick) : done(frames / ms * 1000);
    };
    requestAnimationFrame(tick);
  })`);
  const start = performance.now();
  const sent: Promise<void>[] = [];
  while (performance.now() - start < GESTURE_MS) {
    sent.push(step(((performance.now() - start) / GESTURE_MS) * 2 * Math.PI));
    await sleep(12);
  }
  await Promise.all(sent);
  return counted;
}

async function zoomOf(page: Page): Promise<number> {
  const style = await page.locator(".react-flow__viewport").getAttribute("style");
  return Number(/scale\(([\d.]+)\)/.exec(style ?? "")?.[1]);
}

async function measure(app: App, poemCount: number): Promise<Map<string, number>> {
  const { page } = app;
  const figures = new Map<string, number>();
  const file = join(app.folder, "large.qgraph");
  writeFileSync(file, JSON.stringify(graphOf(poemCount)));
  await page.evaluate(`void (window.opening = (async () => {
    const opened = new Promise((done) => quibble.on("document-opened", done));
    const drop = await new Promise((done) => addEventListener("drop", done, true));
    await opened;
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    return performance.now() - drop.timeStamp;
  })())`);
  await dropFiles(app, [file]);
  figures.set("open (ms)", await page.evaluate<number>("opening"));
  await page.evaluate(`new Promise((done) => quibble.on("preview", ({ report }) => report && done()))`);

  // The first arrow selects the node in the middle, and fitting it gives the gestures a known target.
  const canvas = page.getByRole("region", { name: "Canvas" });
  await canvas.focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("f");
  const card = await canvas.locator("[data-node][aria-current=true]").boundingBox();
  if (!card) throw new Error("No node was selected.");
  const { x, y } = { x: card.x + card.width / 2, y: card.y + 40 };
  const circle = (phase: number): Promise<void> =>
    page.mouse.move(x + 250 * Math.sin(phase), y + 90 * Math.sin(2 * phase));
  const hold = async (button: "left" | "middle"): Promise<number> => {
    await page.mouse.down({ button });
    const rate = await framesPerSecond(page, circle);
    await page.mouse.move(x, y);
    if (button === "left") await page.keyboard.press("Escape");
    await page.mouse.up({ button });
    return rate;
  };
  await page.mouse.move(x, y);
  for (const zoom of ZOOMS) {
    await page.mouse.wheel(0, 500 * Math.log2((await zoomOf(page)) / zoom));
    await sleep(600);
    const at = `at ${Math.round(zoom * 100)}% (fps)`;
    figures.set(`drag ${at}`, await hold("left"));
    figures.set(`pan ${at}`, await hold("middle"));
  }
  figures.set("zoom in from 5% (fps)", await framesPerSecond(page, () => page.mouse.wheel(0, -18)));
  return figures;
}

async function measureInNewWindow(poemCount: number): Promise<Map<string, number>> {
  const folder = mkdtempSync(join(tmpdir(), "quibble-"));
  const app = await App.launch(folder, { document: newDocument(), size: { width: 1280, height: 720 } });
  try {
    return await measure(app, poemCount);
  } finally {
    await app.kill();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

const stopDisplay = await startDisplay();
process.on("exit", stopDisplay);
const small = await measureInNewWindow(1);
const large = await measureInNewWindow(20);
const rows = [...large].map(([name, figure]) => {
  const peer = small.get(name) ?? Number.NaN;
  return [
    name,
    {
      "1,000 nodes": Math.round(figure),
      "50 nodes": Math.round(peer),
      ratio: Number((figure / peer).toFixed(2)),
    },
  ];
});
console.table(Object.fromEntries(rows));
const rates = [...large].filter(([name]) => name.endsWith("(fps)")).map(([, rate]) => rate);
printBudgets("1,000 nodes, at 1280 × 720", [
  { work: "opening 1,000 nodes", value: large.get("open (ms)") ?? Number.NaN, unit: "ms", most: 1500 },
  {
    work: "the slowest gesture on 1,000 nodes",
    value: Math.min(...rates),
    unit: "frames a second",
    least: 50,
  },
]);
stopDisplay();
