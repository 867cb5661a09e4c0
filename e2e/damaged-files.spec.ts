import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { GraphDocument } from "#shared/graph/schema";
import { expectTitles, graphWithNote } from "./support/documents";
import { expect, test } from "./support/test";

test("the window mends what it can, refuses the rest with the place, and goes on working", async ({
  launch,
  folder,
}) => {
  const at = { x: 0, y: 0 };
  const inner = Object.fromEntries(
    Array.from({ length: 20 }, (_, index) => [`g${index}`, { type: `g${index}`, ...at }]),
  );
  const group = { label: "Tangle", inputs: [], outputs: [], nodes: inner };
  const document: GraphDocument = {
    ...graphWithNote(""),
    nodes: {
      a: { type: "repeat", parent: "b", ...at },
      b: { type: "repeat", parent: "a", ...at },
      top: { type: "g0", x: 1e300, y: 400 },
      viewer: { type: "@viewer", x: 600, y: 0, wires: { picture: { node: "gone", socket: "result" } } },
    },
    groups: Object.fromEntries(Object.keys(inner).map((type) => [type, group])),
  };
  const app = await launch({ document });
  await expect(app.page.getByText("The file needed mending")).toBeVisible();
  await expect(app.page.getByText("Tangle").first()).toBeVisible();

  const refusals: [string, string | Buffer | undefined, string][] = [
    ["cut.qgraph", '{\n"format": 1,\n"nodes": {', "line 3: The file ends too early"],
    ["proto.qgraph", '{\n"__proto__": {}}', "line 2:"],
    ["wide.qgraph", Buffer.from(`\uFEFF${JSON.stringify(document)}`, "utf16le"), "not UTF-8"],
  ];
  if (process.platform !== "win32")
    refusals.push(["pipe.qbl", undefined, "not a file"], ["pipe.png", undefined, "not a file"]);
  for (const [name, contents, message] of refusals) {
    const path = join(folder, name);
    if (contents) writeFileSync(path, contents);
    else execFileSync("mkfifo", [path]);
    const [outcome] = await Promise.all([
      app.page.evaluate(() => window.quibble.open()),
      app.answerDialog(path),
    ]);
    expect(outcome).toMatchObject({ status: "failed", message: expect.stringContaining(message) });
  }
  await app.clickMenu("node.add-note");
  await expectTitles(app, "• graph");
  await app.clickMenu("file.save");
  await expectTitles(app, "graph");
  expect(app.errors).toEqual([]);
});
