import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../scripts/setup/terminal.mjs";
import { environmentFor } from "./support/app";
import {
  addNote,
  dropFiles,
  expectTitles,
  expectToRun,
  graphWithNote,
  isLive,
  readGraph,
} from "./support/documents";
import { examplePath, expect, test } from "./support/test";

const FIRST_TITLE = readGraph(examplePath("first-picture")).title!;

test("the first launch runs an example, which saves as a copy", async ({ launch, folder }) => {
  const app = await launch();
  await expectTitles(app, FIRST_TITLE);
  await expect.poll(() => isLive(app)).toBe(true);
  await expectToRun(app);
  await app.clickMenu("file.save");
  await app.answerDialog(join(folder, "mine.qgraph"));
  await expectTitles(app, "mine");
  expect(readGraph(join(folder, "mine.qgraph"))).toEqual(readGraph(examplePath("first-picture")));
  expect(app.errors).toEqual([]);
});

test("a file from a newer version is refused with the reason and left alone", async ({ launch, folder }) => {
  const path = join(folder, "future.qgraph");
  writeFileSync(path, '{ "format": 99 }');
  const app = await launch({ files: [path] });
  await expect(app.page.getByText(/future\.qgraph uses format 99.*Update the app/)).toBeVisible();
  await expectTitles(app, FIRST_TITLE);
  expect(readFileSync(path, "utf8")).toBe('{ "format": 99 }');
});

test("a dropped graph opens after asking about changes, and the last one is in the recent files", async ({
  launch,
  folder,
}) => {
  const app = await launch({ document: graphWithNote("first words") });
  writeFileSync(join(folder, "Other.QGRAPH"), JSON.stringify(graphWithNote("other words")));
  await addNote(app);
  await dropFiles(app, [join(folder, "Other.QGRAPH")]);
  await app.answerDialog("Don't save");
  await expectTitles(app, "Other");
  await expect(app.page.getByText("other words").first()).toBeVisible();
  await app.clickMenu("recent.1");
  await expectTitles(app, "graph");
});

test("an older Node is told which one to install", () => {
  const asOld = 'data:text/javascript,Object.defineProperty(process.versions, "node", { value: "24.1.0" })';
  for (const program of ["out/main/cli.js", "scripts/start.mjs"]) {
    const { status, stderr } = spawnSync(process.execPath, ["--import", asOld, join(root, program)], {
      encoding: "utf8",
    });
    expect([status, stderr]).toEqual([1, "quibble: This is Node 24.1.0. Install Node 26 or later.\n"]);
  }
});

test("an exported PNG, dropped on the window, opens as the graph that made it", async ({
  launch,
  folder,
}) => {
  const picture = join(folder, "made.png");
  const run = spawn(
    process.execPath,
    [join(root, "out/main/cli.js"), "run", examplePath("gradient"), "--size", "64x36", "-o", picture],
    { env: environmentFor(folder) },
  );
  expect((await once(run, "exit"))[0]).toBe(0);
  const app = await launch({ document: graphWithNote("mine") });
  await dropFiles(app, [picture]);
  await expectTitles(app, "made");
  await app.clickMenu("file.save");
  await app.answerDialog(join(folder, "made.qgraph"));
  await expect.poll(() => existsSync(join(folder, "made.qgraph"))).toBe(true);
  expect(readGraph(join(folder, "made.qgraph")).nodes).toEqual(readGraph(examplePath("gradient")).nodes);
});

test("`quibble FILE` adds a window to the running app, once", async ({ launch, folder }) => {
  const app = await launch({ document: graphWithNote("mine") });
  writeFileSync(join(folder, "second one.qgraph"), JSON.stringify(graphWithNote("second")));
  for (const _ of ["opens it", "finds it open"]) {
    const options = { cwd: folder, env: environmentFor(folder), stdio: "ignore" } as const;
    const command = spawn(process.execPath, [join(root, "out/main/cli.js"), "second one.qgraph"], options);
    expect((await once(command, "exit"))[0]).toBe(0);
    await expectTitles(app, "graph", "second one");
  }
});

test("the window's size and the theme are kept", async ({ launch }) => {
  const first = await launch({ document: graphWithNote("mine") });
  await first.clickMenu("view.theme-light");
  await first.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0]!.setContentSize(1300, 740),
  );
  await first.page.waitForFunction(
    () => innerWidth === 1300 && matchMedia("(prefers-color-scheme: light)").matches,
  );
  await first.clickMenu("file.close");
  await first.exited();

  const { page } = await launch({ document: graphWithNote("mine") });
  const look = () => [innerWidth, innerHeight, matchMedia("(prefers-color-scheme: light)").matches];
  await expect.poll(() => page.evaluate(look)).toEqual([1300, 740, true]);
});

test("a saved group and a new scribble reach the page's library", async ({ launch, folder }) => {
  const { page } = await launch({ document: graphWithNote("mine") });
  const seen = await page.evaluateHandle(() => {
    const latest = { paths: [] as string[] };
    window.quibble.on("library-changed", (files) => {
      latest.paths = files.filter(({ origin }) => origin === "user").map(({ path }) => path);
    });
    return latest;
  });
  const library = join(folder, "config", "quibble", "scribbles");
  writeFileSync(join(library, "mine.qbl"), "__verse idle(){}");
  await expect.poll(() => seen.evaluate(({ paths }) => paths)).toEqual([join(library, "mine.qbl")]);
  const groups = { pair: { label: "Pair", inputs: [], outputs: [], nodes: {} } };
  await page.evaluate((document) => window.quibble.saveGroup(document, "pair"), {
    ...graphWithNote(""),
    groups,
  });
  await expect.poll(() => seen.evaluate(({ paths }) => paths)).toContain(join(library, "pair.qgroup"));
});
