import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { newDocument } from "#shared/graph/file/new-document";
import type { GraphDocument } from "#shared/graph/schema";
import { expect, test } from "./support/test";

function tableGraph(file: string): GraphDocument {
  return {
    ...newDocument(),
    nodes: {
      table: { type: "@table", x: 0, y: 0, values: { file } },
      out: { type: "@output", x: 400, y: 0, wires: { value: { node: "table", socket: "values" } } },
    },
  };
}

test("the page gets no file that was not chosen: not by spelling, a link, a save or the library", async ({
  launch,
  folder,
}) => {
  const [named, secret] = [join(folder, "named.csv"), join(folder, "secret.csv")];
  for (const path of [named, secret]) writeFileSync(path, "a\n1\n");
  symlinkSync(secret, join(folder, "link.csv"));
  mkdirSync(join(folder, "out"));
  const app = await launch({ document: tableGraph("named.csv") });
  const { page } = app;
  const canRead = (path: string) =>
    page.evaluate(async (path) => (await window.quibble.tableColumns(path)).status === "done", path);
  expect(await canRead(named)).toBe(true);

  for (const path of [secret, "secret.csv", `${named}/../secret.csv`, join(folder, "link.csv")]) {
    expect(await canRead(path), path).toBe(false);
    const [outcome] = await Promise.all([
      page.evaluate((document) => window.quibble.exportCode(document, "all"), tableGraph(path)),
      app.answerDialog(join(folder, "out")),
    ]);
    expect(outcome, path).toMatchObject({ message: expect.stringContaining("has no file yet") });
  }
  expect(readdirSync(join(folder, "out"))).toEqual([]);

  const statuses = await page.evaluate(async (document) => {
    const { save, revert, saveGroup } = window.quibble;
    const groups = {
      reader: { label: "Reader", inputs: [], outputs: [], nodes: { table: document.nodes.table! } },
    };
    return [await save(document), await revert(), await saveGroup({ ...document, groups }, "reader")].map(
      ({ status }) => status,
    );
  }, tableGraph(secret));
  expect(statuses).toEqual(["done", "done", "done"]);
  expect(await canRead(secret)).toBe(false);
  expect(readFileSync(join(folder, "config", "quibble", "scribbles", "reader.qgroup"), "utf8")).not.toContain(
    "secret",
  );
});

test("neither mended text nor a graph's code includes a file from elsewhere", async ({ launch, folder }) => {
  const secret = join(folder, "secret.h");
  writeFileSync(secret, "#define SECRET 12345\n");
  mkdirSync(join(folder, "code"));
  writeFileSync(join(folder, "code", "beside.h"), "#define SECRET 1\n");
  writeFileSync(join(folder, "code", "faulty.qbl"), "__poem p(){ @VCALL missing(); }");
  const app = await launch({ files: [join(folder, "code", "faulty.qbl")] });
  const { page } = app;
  const mend = (path: string) =>
    page.evaluate(
      (text) => window.quibble.importMended(text),
      `@include "${path}"\n__poem p(__global int *out){ out[0] = SECRET; }`,
    );
  const escapes = [secret, "../secret.h", `QB/${"../".repeat(30)}${secret}`];
  for (const path of escapes) expect((await mend(path)).status, path).toBe("failed");
  expect((await mend("beside.h")).status).toBe("done");

  const { document } = await page.evaluate(async () => (await window.quibble.start()).opened);
  const definitions = Object.values(document.nodes).find(({ type }) => type === "@definitions")!;
  for (const path of escapes) {
    definitions.code = `@include "${path}"`;
    const [outcome] = await Promise.all([
      page.evaluate((document) => window.quibble.exportCode(document, "qbl"), document),
      app.answerDialog(join(folder, "out.qbl")),
    ]);
    expect(outcome, path).toMatchObject({ status: "failed", message: expect.stringContaining("secret.h") });
  }
});
