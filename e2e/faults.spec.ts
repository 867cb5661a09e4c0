import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { newDocument } from "#shared/graph/file/new-document";
import type { GraphDocument } from "#shared/graph/schema";
import { addNote, expectTitles, expectToRun, isLive, readGraph, runNow } from "./support/documents";
import { type App, examplePath, expect, test } from "./support/test";

/** One poem, whose only verse runs `statement` for each pixel. */
function graphThat(statement: string): GraphDocument {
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
    ${statement}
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

// These faults are safe to cause only on a CPU, so the tests see PoCL alone.
function withDrivers(folder: string, ...libraries: string[]) {
  const vendors = join(folder, "vendors");
  mkdirSync(vendors, { recursive: true });
  for (const library of libraries) writeFileSync(join(vendors, `${library}.icd`), library);
  return { OCL_ICD_VENDORS: vendors };
}

const POCL = "libpocl.so.2";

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
  const document = graphThat("*(volatile __global int *)(size_t)(zero + 8) = 1;");
  const env = withDrivers(folder, POCL);
  const first = await launch({ document, env });
  await first.page.evaluate(() => window.quibble.trustCode());
  const stopped = expect.objectContaining({ message: expect.stringMatching(/engine stopped.*SIGSEGV/) });
  await expect.poll(async () => (await runNow(first)).diagnostics).toContainEqual(stopped);
  await expectTitles(first, "graph");
  await first.clickMenu("file.close");
  await first.exited();

  const app = await launch({ files: [join(folder, "graph.qgraph")], env });
  await expect(app.page.getByText("This graph opened paused")).toBeVisible();
  await expect.poll(() => isLive(app)).toBe(false);
});

test("Stop ends a kernel that never would, and the next graph runs", async ({ launch, folder }) => {
  const document = graphThat("for (volatile int spin = zero; spin == 0;) color->g += 1.0f;");
  const app = await launch({ document, env: withDrivers(folder, POCL) });
  await app.page.evaluate(() => window.quibble.trustCode());
  const first = await enginePid(app);
  const picture = await pictureOnNewPort(app);
  await app.clickMenu("run.again");
  await expect(app.page.getByRole("progressbar", { name: /running|drawing/i })).toBeVisible();
  await app.clickMenu("run.stop");
  await expect.poll(() => enginePid(app)).not.toBe(first);

  await app.page.evaluate(() => window.quibble.openExample("gradient"));
  expect(await picture.evaluate(({ arrived }) => arrived)).toBe(true);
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
