import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../scripts/setup/terminal.mjs";
import { environmentFor } from "./support/app";
import { expectTitles, expectToRun, readGraph } from "./support/documents";
import { mountSmallDisk } from "./support/small-disk";
import { test as base, examplePath, expect } from "./support/test";

const test = base.extend<{ disk: Awaited<ReturnType<typeof mountSmallDisk>> }>({
  disk: async ({ folder }, use) => {
    const disk = await mountSmallDisk(join(folder, "disk"));
    await use(disk);
    disk.unmount();
  },
});

test.skip(process.platform !== "linux", "The disks are mounted in a Linux namespace.");

// In a user namespace the app is root, and as root Chromium starts only without its sandbox.
const switches = ["--no-sandbox"];
const filesIn = (path: string) => readdirSync(path, { recursive: true, encoding: "utf8" }).sort();
const nodeCount = (path: string) => Object.keys(readGraph(path).nodes).length;

for (const fault of ["full", "read-only"] as const) {
  const reason = `the disk is ${fault}`;

  test(`on a ${fault} disk, saves, autosaves, settings and exports say so, and work again later`, async ({
    launch,
    folder,
    disk,
  }) => {
    for (const name of ["config", "recovery"]) mkdirSync(disk.reach(name));
    mkdirSync(join(folder, "state", "quibble"), { recursive: true });
    symlinkSync(join(disk.path, "recovery"), join(folder, "state", "quibble", "recovery"));
    mkdirSync(disk.reach("config", "quibble"));
    const settings = disk.reach("config", "quibble", "settings.json");
    writeFileSync(settings, '{ "firstRun": false, "theme": "dark" }');
    const document = readGraph(examplePath("gradient"));
    document.nodes.size = { type: "@size", x: 0, y: -300 };
    document.nodes.out = {
      type: "@output",
      x: 300,
      y: -300,
      wires: { value: { node: "size", socket: "width" } },
    };
    const graph = disk.reach("graph.qgraph");
    writeFileSync(graph, JSON.stringify(document));
    const app = await launch({
      files: [join(disk.path, "graph.qgraph")],
      env: { XDG_CONFIG_HOME: join(disk.path, "config") },
      through: disk.through,
      switches,
    });
    const { page } = app;
    await expectToRun(app);

    const request = { document, size: { width: 64, height: 64 }, frames: { first: 0, last: 0 } };
    const pictures = (format: "png" | "jpeg" | "gif") => () =>
      page.evaluate((each) => window.quibble.exportPictures(each), {
        ...request,
        format,
        bitDepth: 8 as const,
        embedGraph: true,
      });
    const exports = {
      "old.png": pictures("png"),
      "old.jpg": pictures("jpeg"),
      "old.gif": pictures("gif"),
      "old.csv": () => page.evaluate((each) => window.quibble.exportTable(each), request),
      "old.qbl": () => page.evaluate((each) => window.quibble.exportCode(each, "qbl"), document),
      "old.json": () => page.evaluate(() => window.quibble.saveTrace([])),
      "old.webm": () =>
        page.evaluate(async (each) => {
          let outcome = await window.quibble.beginVideo({ ...each, format: "webm" });
          if (outcome.status === "done")
            outcome = await window.quibble.writeVideo(0, new Uint8Array(100_000));
          return outcome.status === "done" ? window.quibble.finishVideo() : outcome;
        }, request),
    };
    async function exportAll(expected: object) {
      for (const [name, start] of Object.entries(exports)) {
        const [outcome] = await Promise.all([start(), app.answerDialog(join(disk.path, name))]);
        expect(outcome, name).toMatchObject(expected);
      }
    }
    const exported = () => Object.keys(exports).map((name) => readFileSync(disk.reach(name), "latin1"));
    for (const name of Object.keys(exports)) writeFileSync(disk.reach(name), "old");

    await disk.faults[fault].begin();
    await app.clickMenu("node.add-note");
    await expect(page.getByText(new RegExp(`No recovery copy.*${reason}`))).toBeVisible();
    await app.clickMenu("file.save");
    await expect(page.getByRole("alert").filter({ hasText: "Not saved" })).toContainText(reason);
    await page.evaluate(() => window.quibble.updateSettings({ theme: "light" }));
    await expect(page.getByText(new RegExp(`settings.json: ${reason}`)).first()).toBeVisible();
    await exportAll({ status: "failed", message: expect.stringContaining(reason) });
    await app.clickMenu("file.close");
    await app.answerDialog("Save");
    await expect(page.getByText(new RegExp(`graph.qgraph: ${reason}`))).toHaveCount(2);
    await expectTitles(app, "• graph");
    expect(readGraph(graph)).toEqual(document);
    expect(new Set(exported())).toEqual(new Set(["old"]));
    await expect.poll(() => filesIn(disk.reach()).filter((name) => name.endsWith(".tmp"))).toEqual([]);

    await disk.faults[fault].end();
    await expect
      .poll(() => filesIn(disk.reach("recovery")).join(), "the autosave catches up")
      .toContain(".json");
    await app.clickMenu("file.save");
    await expectTitles(app, "graph");
    expect(nodeCount(graph)).toBe(Object.keys(document.nodes).length + 1);
    await expect(page.getByText("Not saved")).toBeHidden();
    await exportAll({ status: "done" });
    expect(exported()).not.toContain("old");
    await app.clickMenu("file.close");
    await app.exited();
    expect(JSON.parse(readFileSync(settings, "utf8")).theme).toBe("light");
  });

  test(`with its own folders on a ${fault} disk, the app starts, runs and saves elsewhere`, async ({
    launch,
    folder,
    disk,
  }) => {
    await disk.faults[fault].begin();
    const env = Object.fromEntries(
      ["CONFIG", "STATE", "CACHE", "DATA"].map((name) => [`XDG_${name}_HOME`, join(disk.path, name)]),
    );
    const document = readGraph(examplePath("gradient"));
    const app = await launch({ document, env, through: disk.through, switches });
    await expectToRun(app);
    await app.clickMenu("node.add-note");
    await app.clickMenu("file.save");
    await expect
      .poll(() => nodeCount(join(folder, "graph.qgraph")))
      .toBe(Object.keys(document.nodes).length + 1);
  });

  test(`the command line reports a ${fault} disk, and leaves what was there`, async ({ folder, disk }) => {
    const scribble = join(folder, "one.qbl");
    writeFileSync(scribble, "__poem one(__global int *out){ out[0] = 1; }");
    const commands = [
      ["run", examplePath("gradient"), "--size", "64x64", "-o", "old.png"],
      ["run", examplePath("table-stats"), "-o", "old.csv"],
      ["compile", scribble, "-o", "old.cl"],
      ["import", scribble, "-o", "old.qgraph"],
      ["export", examplePath("gradient"), "-o", "."],
    ];
    const names = [...commands.slice(0, -1).map((words) => words.at(-1)!), "gradient.qbl"];
    for (const name of names) writeFileSync(disk.reach(name), "old");
    await disk.faults[fault].begin();
    const before = filesIn(disk.reach());
    for (const words of commands) {
      const [program, ...rest] = [...disk.through, process.execPath, join(root, "out", "main", "cli.js")];
      const args = [...rest, ...words.with(-1, join(disk.path, words.at(-1)!))];
      const { status, stderr } = spawnSync(program, args, { env: environmentFor(folder), encoding: "utf8" });
      expect([status, stderr]).toEqual([1, expect.stringContaining(reason)]);
    }
    expect(filesIn(disk.reach())).toEqual(before);
    expect(names.map((name) => readFileSync(disk.reach(name), "utf8"))).toEqual(names.map(() => "old"));
  });
}
