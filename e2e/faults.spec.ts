import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { newDocument } from "#shared/graph/file/new-document";
import type { GraphDocument } from "#shared/graph/schema";
import { addNote, expectTitles, expectToRun, isLive, readGraph } from "./support/documents";
import { type App, examplePath, expect, test } from "./support/test";

function crashingGraph(): GraphDocument {
  const verse = `/**
 * Trouble
 *
 * Misbehaves.
 * @category Patterns
 * @in zero [default 0] Hides the fault from the driver's compiler.
 * @out color The colour.
 */
__verse trouble(int zero, qb_color *color){
    *color = (qb_color){1.0f, 0.0f, 0.0f, 1.0f};
    *(volatile __global int *)(size_t)(zero + 8) = 1;
}`;
  return {
    ...newDocument(),
    scribbles: { "trouble.qbl": verse },
    nodes: {
      poem: { type: "@poem", x: 0, y: 0 },
      trouble: { type: "trouble", parent: "poem", x: 200, y: 80 },
      viewer: { type: "@viewer", x: 700, y: 0, wires: { picture: { node: "trouble", socket: "color" } } },
    },
  };
}

function withDrivers(folder: string, ...libraries: string[]) {
  const vendors = join(folder, "vendors");
  mkdirSync(vendors, { recursive: true });
  for (const library of libraries) writeFileSync(join(vendors, `${library}.icd`), library);
  return { OCL_ICD_VENDORS: vendors };
}

function enginePid(app: App) {
  return app.electron.evaluate(
    ({ app }) => app.getAppMetrics().find(({ name }) => name === "Quibble engine")?.pid,
  );
}

/** Resolves once a picture has come over a port that the page is given from now on. */
function pictureOnNewPort({ page }: App) {
  return page.evaluateHandle(() => ({
    arrived: new Promise<boolean>((resolve) => {
      addEventListener("message", ({ ports }) => ports[0]?.addEventListener("message", () => resolve(true)));
    }),
  }));
}

test("with no driver the editor opens, says how to get one, edits and exports code", async ({
  launch,
  folder,
}) => {
  const app = await launch({ files: [examplePath("gradient")], env: withDrivers(folder) });
  await expect(app.page.getByText(/pocl-opencl-icd/).first()).toBeVisible();
  await addNote(app);
  const document = readGraph(examplePath("gradient"));
  await Promise.all([
    app.page.evaluate((document) => window.quibble.exportCode(document, "cl"), document),
    app.answerDialog(join(folder, "code")),
  ]);
  expect(readFileSync(join(folder, "code.cl"), "utf8")).toContain("__kernel");
});

test("a kernel that crashes leaves the window working, and its graph opens paused", async ({
  launch,
  folder,
}) => {
  const document = crashingGraph();
  // A wild pointer is safe to follow only on a CPU.
  const env = withDrivers(folder, "libpocl.so.2");
  const first = await launch({ document, env });
  await first.page.getByRole("button", { name: "Review the code" }).click();
  await first.page.getByRole("button", { name: "Run this code" }).click();
  await expect(first.page.getByText(/engine stopped.*SIGSEGV/).first()).toBeVisible();
  await expectTitles(first, "graph");
  await first.clickMenu("file.close");
  await first.exited();

  const app = await launch({ files: [join(folder, "graph.qgraph")], env });
  await expect(app.page.getByText("This graph opened paused")).toBeVisible();
  await expect.poll(() => isLive(app)).toBe(false);
});

test("an engine that is killed is replaced, and its pictures reach the page", async ({ launch }) => {
  const app = await launch({ files: [examplePath("gradient")] });
  await expectToRun(app);
  const picture = await pictureOnNewPort(app);
  process.kill((await enginePid(app))!, "SIGKILL");
  await expectToRun(app);
  expect(await picture.evaluate(({ arrived }) => arrived)).toBe(true);
});

test("a page that crashes is loaded again with its unsaved work", async ({ launch, folder }) => {
  const document = readGraph(examplePath("gradient"));
  const app = await launch({ document });
  await addNote(app);
  // Playwright lets go of a page that has crashed, so the rest goes through the main process.
  const text = await app.electron.evaluate(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]!;
    const loaded = new Promise<void>((resolve) => webContents.once("did-finish-load", () => resolve()));
    process.kill(webContents.getOSProcessId(), "SIGKILL");
    await loaded;
    return webContents.executeJavaScript(`new Promise((resolve) => setInterval(() => {
      if (document.body.innerText.includes("loaded again")) resolve(document.body.innerText);
    }, 100))`);
  });
  expect(text).toContain("The window crashed and was loaded again");
  await app.clickMenu("file.save");
  await expectTitles(app, "graph");
  const saved = readGraph(join(folder, "graph.qgraph"));
  expect(Object.keys(saved.nodes)).toHaveLength(Object.keys(document.nodes).length + 1);
});
