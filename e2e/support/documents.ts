import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { newDocument } from "#shared/graph/file/new-document";
import type { GraphDocument } from "#shared/graph/schema";
import type { PreviewEvent } from "#shared/protocol/preview";
import type { App } from "./app";

export const readGraph = (path: string): GraphDocument => JSON.parse(readFileSync(path, "utf8"));

export function graphWithNote(text: string): GraphDocument {
  return { ...newDocument(), nodes: { note: { type: "@note", x: 0, y: 0, values: { text } } } };
}

export async function expectTitles(app: App, ...names: string[]) {
  const expected = names.map((name) => `${name} – Quibble Canvas`);
  await expect.poll(async () => (await app.titles()).sort()).toEqual(expected.sort());
}

/** The graphs that a launch would now restore. */
export function recoveryCopies({ folder }: App): GraphDocument[] {
  const directory = join(folder, "state", "quibble", "recovery", "open");
  const names = existsSync(directory) ? readdirSync(directory).filter((name) => name.endsWith(".json")) : [];
  return names.map((name) => JSON.parse(JSON.parse(readFileSync(join(directory, name), "utf8")).text));
}

/** Edits the active window's graph, and waits until its recovery copy has the edit. */
export async function addNote(app: App) {
  const nodeCount = () => recoveryCopies(app).flatMap(({ nodes }) => Object.keys(nodes)).length;
  const before = nodeCount();
  await app.clickMenu("node.add-note");
  await expect.poll(nodeCount).toBeGreaterThan(before);
}

/** Whether the Run menu shows the graph as live. */
export function isLive(app: App) {
  return app.electron.evaluate(({ Menu }) => {
    const item = Menu.getApplicationMenu()?.getMenuItemById("run.live");
    return item?.enabled ? item.checked : undefined;
  });
}

/** Asks for a run from the menu, and returns how it ended. */
async function runNow(app: App) {
  const waiting = await app.page.evaluateHandle(() => ({
    settled: new Promise<PreviewEvent & { kind: "settled" }>((resolve) => {
      window.quibble.on("preview", (event) => event.kind === "settled" && resolve(event));
    }),
  }));
  await app.clickMenu("run.again");
  return waiting.evaluate(({ settled }) => settled);
}

export async function expectToRun(app: App) {
  await expect.poll(async () => (await runNow(app)).report?.profile.length).toBeGreaterThan(0);
}

/** Drops files from outside the app on the middle of its window. */
export async function dropFiles({ page }: App, files: string[]) {
  const devTools = await page.context().newCDPSession(page);
  const at = await page.evaluate(() => ({ x: innerWidth / 2, y: innerHeight / 2 }));
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await devTools.send("Input.dispatchDragEvent", {
      type,
      ...at,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}
