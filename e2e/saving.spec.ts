import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { newDocument } from "#shared/graph/file/new-document";
import type { GraphDocument } from "#shared/graph/schema";
import {
  addNote,
  expectTitles,
  expectToRun,
  graphWithNote,
  readGraph,
  recoveryCopies,
} from "./support/documents";
import { expect, test } from "./support/test";

const nodeCount = (path: string) => Object.keys(readGraph(path).nodes).length;

test("closing asks about unsaved changes, and Cancel and Save do what they say", async ({
  launch,
  folder,
}) => {
  const app = await launch({ document: graphWithNote("mine") });
  await addNote(app);
  await expectTitles(app, "• graph");

  await app.clickMenu("file.close");
  expect((await app.answerDialog("Cancel")).message).toContain('"graph"');
  await expectTitles(app, "• graph");
  expect(nodeCount(join(folder, "graph.qgraph"))).toBe(1);

  await app.clickMenu("file.close");
  await app.answerDialog("Save");
  await app.exited();
  expect(nodeCount(join(folder, "graph.qgraph"))).toBe(2);
  expect(recoveryCopies(app)).toEqual([]);
});

test("work let go of on quitting can be had back from the menu", async ({ launch, folder }) => {
  const first = await launch({ document: graphWithNote("mine") });
  await addNote(first);
  await first.electron.evaluate(({ app }) => app.quit());
  await first.answerDialog("Don't save");
  await first.exited();
  expect(nodeCount(join(folder, "graph.qgraph"))).toBe(1);

  const app = await launch({ files: [join(folder, "graph.qgraph")] });
  await expectTitles(app, "graph");
  await app.clickMenu("recovery.0");
  await expectTitles(app, "graph", "• graph (recovered)");
  await app.clickMenu("file.save");
  await app.answerDialog(join(folder, "back"));
  await expectTitles(app, "graph", "back");
  expect(nodeCount(join(folder, "back.qgraph"))).toBe(2);
});

test("after a kill, each document comes back with its own edits", async ({ launch, folder }) => {
  const first = await launch({ document: graphWithNote("mine") });
  await addNote(first);
  await first.clickMenu("file.new-window");
  await expectTitles(first, "• graph", "Untitled");
  await addNote(first);
  await first.kill();

  const app = await launch();
  await expectTitles(app, "• graph", "• Untitled");
  expect(
    recoveryCopies(app)
      .map(({ nodes }) => Object.keys(nodes).length)
      .sort(),
  ).toEqual([1, 2]);
  expect(nodeCount(join(folder, "graph.qgraph"))).toBe(1);
});

test("logging out asks nothing and loses nothing", async ({ launch, folder }) => {
  const first = await launch({ document: graphWithNote("mine") });
  await addNote(first);
  first.electron.process().kill("SIGTERM");
  await first.exited();

  const app = await launch();
  await expectTitles(app, "• graph");
  await app.clickMenu("file.save");
  await expectTitles(app, "graph");
  expect(nodeCount(join(folder, "graph.qgraph"))).toBe(2);
});

test("a file changed by another program is neither missed nor silently replaced", async ({
  launch,
  folder,
}) => {
  const app = await launch({ document: graphWithNote("mine") });
  const path = join(folder, "graph.qgraph");
  await addNote(app);
  writeFileSync(path, JSON.stringify(graphWithNote("their words")));
  await expect(app.page.getByText(/another program/i)).toBeVisible();

  await app.clickMenu("file.save");
  expect((await app.answerDialog("Cancel")).message).toContain("Another program has changed graph.qgraph");
  expect(readGraph(path)).toEqual(graphWithNote("their words"));

  await app.clickMenu("file.revert");
  await expect(app.page.getByText("their words").first()).toBeVisible();
  await expectTitles(app, "graph");
});

test("a save that fails says why, and the window stays open with its edits", async ({ launch, folder }) => {
  const gone = join(folder, "gone");
  mkdirSync(gone);
  writeFileSync(join(gone, "graph.qgraph"), JSON.stringify(graphWithNote("mine")));
  const app = await launch({ files: [join(gone, "graph.qgraph")] });
  await addNote(app);
  rmSync(gone, { recursive: true });
  await app.clickMenu("file.close");
  await app.answerDialog("Save");
  await expect(app.page.getByText(/its folder does not exist/)).toBeVisible();

  await app.clickMenu("file.save-as");
  await app.answerDialog(join(folder, "safe.qgraph"));
  await expectTitles(app, "safe");
  expect(nodeCount(join(folder, "safe.qgraph"))).toBe(2);
});

test("Save as keeps a photo within reach, and opening writes nothing beside a document", async ({
  launch,
  folder,
}) => {
  const [home, away] = [join(folder, "héme one"), join(folder, "away")];
  for (const directory of [home, away]) mkdirSync(directory);
  writeFileSync(join(home, "photo.png"), PNG.sync.write(new PNG({ width: 8, height: 8 })));
  const document: GraphDocument = {
    ...newDocument(),
    nodes: {
      photo: { type: "@photo", x: 0, y: 0, values: { file: "photo.png" } },
      viewer: { type: "@viewer", x: 400, y: 0, wires: { picture: { node: "photo", socket: "picture" } } },
    },
  };
  writeFileSync(join(home, "graph.qgraph"), JSON.stringify(document));
  const app = await launch({ files: [join(home, "graph.qgraph")] });
  await expectToRun(app);

  await app.clickMenu("file.save-as");
  await app.answerDialog(join(away, "moved.qgraph"));
  await expectTitles(app, "moved");
  expect(readGraph(join(away, "moved.qgraph")).nodes.photo?.values?.file).toBe("../héme one/photo.png");
  await expectToRun(app);
  expect(readdirSync(home).sort()).toEqual(["graph.qgraph", "photo.png"]);
  expect(readFileSync(join(home, "graph.qgraph"), "utf8")).toBe(JSON.stringify(document));
});

test("Save as does not replace a graph that is open in another window", async ({ launch, folder }) => {
  const app = await launch({ document: graphWithNote("mine") });
  const [page] = await Promise.all([app.electron.waitForEvent("window"), app.clickMenu("file.new-window")]);
  await page.locator("#root > *").first().waitFor({ state: "attached" });
  const [outcome] = await Promise.all([
    page.evaluate((document) => window.quibble.saveAs(document), graphWithNote("other")),
    app.answerDialog(join(folder, "graph.qgraph")),
  ]);
  expect(outcome).toMatchObject({ message: expect.stringContaining("open in another window") });
  expect(readGraph(join(folder, "graph.qgraph"))).toEqual(graphWithNote("mine"));
});

test("damaged state stops no launch, and a recovery copy that cannot be read is reported and kept", async ({
  launch,
  folder,
}) => {
  const state = join(folder, "state", "quibble");
  mkdirSync(join(state, "recovery", "open"), { recursive: true });
  for (const name of [
    "recovery/open/cut.json",
    "recovery/earlier",
    "recent.json",
    "trusted-code.json",
    "window.json",
  ])
    writeFileSync(join(state, name), '{"name": "cut sho');
  const app = await launch({ document: graphWithNote("mine") });
  await expect(app.page.getByText(/could not be recovered.*unreadable-cut.json/)).toBeVisible();
  expect(readFileSync(join(state, "recovery", "unreadable-cut.json"), "utf8")).toContain("cut sho");
});
