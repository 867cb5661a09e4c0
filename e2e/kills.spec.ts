import { existsSync, mkdirSync, readdirSync, readFileSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { newDocument } from "#shared/graph/file/new-document";
import { parseDocument } from "#shared/graph/file/parse-document";
import type { GraphDocument } from "#shared/graph/schema";
import type { OpenedDocument } from "#shared/protocol/bridge";
import { recoveryCopies } from "./support/documents";
import { type App, expect, test } from "./support/test";

const ROUND_COUNT = Number(process.env.QUIBBLE_KILL_ROUNDS ?? 5);
/** Two have files of the same name, and two are never saved. */
const FILED = ["één", "two"];
const NAMES = [...FILED, "untitled-a", "untitled-b"];
/** Node writes a file this large in several pieces, so a kill can land between them. */
const REPEAT_COUNT = 90_000;

/** Its title names the document and the version, and a group that no window draws repeats that to the end. */
function version(name: string, number: number): GraphDocument {
  const title = `${name} ${number}`;
  const filler = {
    label: "Filler",
    help: `${title};`.repeat(REPEAT_COUNT),
    inputs: [],
    outputs: [],
    nodes: {},
  };
  return { ...newDocument(), title, groups: { filler } };
}

function identify({ title = "", groups }: GraphDocument) {
  expect(groups?.filler?.help === `${title};`.repeat(REPEAT_COUNT), `${title} is whole`).toBe(true);
  const [name = "", number] = title.split(" ");
  return { name, number: Number(number) };
}

const temporaryFiles = (folder: string) => readdirSync(folder).filter((name) => name.endsWith(".tmp"));

async function windowsOf(app: App, count: number) {
  await expect.poll(() => app.electron.windows().length).toBe(count);
  return Promise.all(
    app.electron.windows().map(async (page) => {
      await page.locator("#root > *").first().waitFor({ state: "attached" });
      const json = await page.evaluate(async () => JSON.stringify((await window.quibble.start()).opened));
      return { page, ...(JSON.parse(json) as OpenedDocument) };
    }),
  );
}

/** Edits until the app dies, and saves every other edit if there is a file. Logs each save that is confirmed. */
function keepWorking(page: Page, name: string, from: number) {
  return page.evaluate(
    ([base, name, from, isFiled, repeatCount]) => {
      void (async () => {
        for (let number = from + 1; ; number++) {
          const title = `${name} ${number}`;
          const filler = { ...base.groups!.filler!, help: `${title};`.repeat(repeatCount) };
          const document = { ...base, title, groups: { filler } };
          await window.quibble.updateDocument(document);
          if (isFiled && number % 2 === 0 && (await window.quibble.save(document)).status === "done")
            console.log(title);
          await new Promise((resolve) => setTimeout(resolve, Math.random() * 150));
        }
      })();
    },
    [version("", 0), name, from, FILED.includes(name), REPEAT_COUNT] as const,
  );
}

/** Resolves with the main process frozen inside a write to `folder`, or just after one has taken its place. */
function freezeAt(pid: number, folder: string, moment: "inside" | "after") {
  return new Promise<void>((resolve) => {
    const watcher = watch(folder, (_event, name) => {
      // Passing some by spreads the kills over a write's beginning, middle and end.
      if (name?.endsWith(".tmp") !== (moment === "inside") || Math.random() < 0.6) return;
      process.kill(pid, "SIGSTOP");
      // A call to the system that is under way still finishes.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
      if (moment === "inside" && !existsSync(join(folder, name))) return void process.kill(pid, "SIGCONT");
      watcher.close();
      resolve();
    });
  });
}

test("killed during saves and autosaves, the app brings each document back whole", async ({
  launch,
  folder,
}) => {
  test.skip(process.platform === "win32", "Windows has no signal that freezes a process.");
  test.setTimeout(120_000 * (ROUND_COUNT + 1));
  const homes = FILED.map((name) => join(folder, name));
  const files = homes.map((home) => join(home, "graph.qgraph"));
  const copies = join(folder, "state", "quibble", "recovery", "open");
  for (const [index, name] of FILED.entries()) {
    mkdirSync(homes[index]!);
    writeFileSync(files[index]!, JSON.stringify(version(name, 0)));
  }
  // Without a driver, four windows start sooner.
  const start = () => launch({ files, env: { OCL_ICD_VENDORS: folder }, size: { width: 900, height: 560 } });

  let app = await start();
  await windowsOf(app, FILED.length);
  for (const name of NAMES.slice(FILED.length)) {
    const [page] = await Promise.all([app.electron.waitForEvent("window"), app.clickMenu("file.new-window")]);
    await page.locator("#root > *").first().waitFor({ state: "attached" });
    await page.evaluate((document) => window.quibble.updateDocument(document), version(name, 0));
  }
  await expect.poll(() => recoveryCopies(app).length).toBe(2);

  /** By name, the newest version known to have been safe: it was opened, or its save was confirmed. */
  const safe = new Map(NAMES.map((name) => [name, 0]));
  const saved = new Map(safe);
  const landed = { "inside a save": 0, "inside an autosave": 0 };
  for (let round = 0; ; round++) {
    const windows = (await windowsOf(app, NAMES.length)).map((each) => ({
      ...each,
      ...identify(each.document),
    }));
    expect(windows.map(({ name }) => name).sort()).toEqual(NAMES.toSorted());
    for (const { name, number, status, warnings } of windows) {
      const path = files[FILED.indexOf(name)];
      expect([status.path, status.changedOnDisk, warnings]).toEqual([path, false, []]);
      expect(number).toBeGreaterThanOrEqual(safe.get(name)!);
      safe.set(name, number);
      if (!path) continue;
      const onDisk = identify(parseDocument(readFileSync(path, "utf8"), path).document!);
      expect(onDisk.name).toBe(name);
      expect(onDisk.number).toBeGreaterThanOrEqual(saved.get(name)!);
      expect(onDisk.number).toBeLessThanOrEqual(number);
    }
    if (round === ROUND_COUNT) break;

    const litter = [...homes, copies].flatMap((each) => temporaryFiles(each).map((name) => join(each, name)));
    for (const { page, name, number } of windows) {
      page.on("console", (line) => {
        if (!line.text().startsWith(`${name} `)) return;
        for (const record of [safe, saved]) record.set(name, Number(line.text().split(" ")[1]));
      });
      await keepWorking(page, name, number);
    }
    await expect.poll(() => litter.filter(existsSync), "the last kill's temporary files go").toEqual([]);

    await sleep(Math.random() * 500);
    const target = [homes[0], copies, homes[1], copies, homes[round % 2]][round % 5]!;
    const moment = round % 5 === 4 ? "after" : "inside";
    await freezeAt(app.electron.process().pid!, target, moment);
    await app.kill();
    if (moment === "inside") expect(temporaryFiles(target)).not.toEqual([]);
    if (homes.flatMap(temporaryFiles).length > 0) landed["inside a save"]++;
    if (temporaryFiles(copies).length > 0) landed["inside an autosave"]++;
    app = await start();
  }
  console.log(`${ROUND_COUNT} kills:`, landed, "last versions:", Object.fromEntries(safe));
  for (const name of NAMES) expect(safe.get(name)).toBeGreaterThan(0);
});
