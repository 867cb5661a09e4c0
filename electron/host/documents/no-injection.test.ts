import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseDocument } from "#shared/graph/file/parse-document";
import type { GraphDocument, GraphNode, Nodes } from "#shared/graph/schema";
import { planGraph } from "#shared/plan/plan-graph";
import { DiagnosticError } from "#shared/protocol/diagnostic-error";
import { assetsDirectory } from "../paths";
import { library, sketch } from "../pipeline/testing/graphs";

/** Names in code are lower case, so the capitals show only where a document's text got through as it is. */
const TEXT = '1); PLANTED(); /* " \\\n#define PLANTED */';

/** The scribbles of a preview and of an export, or nothing where the graph is refused. */
async function scribblesOf(written: GraphDocument) {
  const { document } = parseDocument(JSON.stringify(written), "a.qgraph");
  const openSource = async ({ kind }: { kind: string }) =>
    kind === "photo"
      ? { format: "srgb8", shape: [4, 4], warnings: [] }
      : { format: "number", shape: [4], warnings: [] };
  const texts: string[] = [];
  for (const bake of document ? [false, true] : []) {
    const options = {
      frame: 0,
      pictureFormat: "srgb8",
      bake,
      programName: bake ? "a" : undefined,
      openSource,
    } as const;
    try {
      for (const { text } of (await planGraph(library, document!, options)).scribbles.values())
        texts.push(text);
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
    }
  }
  return texts.join("\n");
}

const mapValues = <Value>(record: Record<string, Value> = {}, change: (value: Value, key: string) => Value) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));

/** Every label, and every value that is no formula, becomes the text. */
function planted(nodes: Nodes): Nodes {
  return mapValues<GraphNode>(nodes, (node, id) => ({
    ...node,
    label: `${TEXT}${id}`,
    values: mapValues(node.values, (value, key) => (key === "formula" || key === "domain" ? value : TEXT)),
    keyframes: mapValues(node.keyframes, (keys) => keys.map((key) => ({ ...key, value: TEXT }))),
    sockets: node.sockets?.map((socket) => ({
      ...socket,
      label: TEXT,
      default: TEXT,
      options: socket.options && [TEXT],
    })),
  }));
}

test("no label, title or value of any example becomes code", async () => {
  const folder = join(assetsDirectory, "examples");
  const names = readdirSync(folder).filter((name) => name.endsWith(".qgraph"));
  let writtenCount = 0;
  for (const name of names) {
    const example: GraphDocument = JSON.parse(readFileSync(join(folder, name), "utf8"));
    const groups = mapValues(example.groups, (group) => ({
      ...group,
      label: TEXT,
      help: TEXT,
      nodes: planted(group.nodes),
    }));
    const text = await scribblesOf({
      ...example,
      title: TEXT,
      description: TEXT,
      nodes: planted(example.nodes),
      groups,
    });
    expect(text, name).not.toContain("PLANTED");
    writtenCount += Number(text !== "");
  }
  expect(writtenCount).toBeGreaterThan(names.length / 2);
});

test.each([
  TEXT,
  "PLANTED(1)",
  "a[PLANTED]",
  "a.PLANTED",
  '"PLANTED"',
  "1; PLANTED",
  "*PLANTED = 1",
  "1 /* PLANTED */",
])("the formula %j is refused, or printed again without it", async (formula) => {
  const document = sketch({
    poem: ["@poem"],
    formula: ["@formula", "poem", { formula }],
    viewer: ["@viewer", undefined, { picture: "<formula.result" }],
  });
  expect(await scribblesOf(document)).not.toMatch(/PLANTED *[(\]";=*]/);
});
