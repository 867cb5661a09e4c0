import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { printDocument } from "#shared/graph/file/print-document";
import type { GraphDocument, SocketSpec, Value } from "#shared/graph/schema";
import { writePng } from "../host/media/png";
import { readEmbeddedGraph } from "../host/media/png-graph";
import { type NodeSketch, sketch, sketchNodes } from "../host/pipeline/testing/graphs";
import { temporaryFolder } from "../host/testing/temporary-folder";
import { suiteCommandLine } from "./testing/command-line";

const quibble = suiteCommandLine();

const control = (label: string, type: SocketSpec["type"], value: Value): NodeSketch => [
  "@control",
  undefined,
  { value },
  { label, sockets: [{ key: "value", label, type }] },
];

/** Red is a control, and green is 1 from frame 1 on. */
const PAINT = sketch(
  {
    red: control("Red", "number", 0),
    time: ["@time"],
    poem: ["@poem", undefined, {}, { label: "Paint" }],
    color: ["make_color", "poem", { red: "<red.value", green: "<time.frame", blue: 0 }],
    viewer: ["@viewer", undefined, { picture: "<color.color" }],
    one: ["@poem", undefined, { domain: 2, count: 1 }],
    twice: ["@formula", "one", { formula: "2 * r", r: "<red.value" }],
    output: ["@output", undefined, { value: "<twice.result" }, { label: "Twice red" }],
  },
  { timeline: { frameCount: 3, framesPerSecond: 10 } },
);

const PHOTO = sketch({
  file: control("photo", "file", "absent.png"),
  photo: ["@photo", undefined, { file: "<file.value" }],
  viewer: ["@viewer", undefined, { picture: "<photo.picture" }],
});

function folderWith(document: GraphDocument) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "a.qgraph"), printDocument(document));
  return folder;
}

const readPng = (...path: string[]) => PNG.sync.read(readFileSync(join(...path)));
const firstPixel = (...path: string[]) => [...readPng(...path).data.subarray(0, 4)];

test("a graph's picture, values and profile follow --set and --size, and its PNG draws itself again", async () => {
  const folder = folderWith(PAINT);
  const { stdout } = await quibble(folder, "run a.qgraph --set red=1 --size 5x3 -o a.png --json");
  expect(JSON.parse(stdout)).toMatchObject({
    values: { "Twice red": 2 },
    buffers: {},
    profile: expect.arrayContaining([{ poem: expect.stringMatching(/paint/i), ms: expect.any(Number) }]),
  });
  expect(firstPixel(folder, "a.png")).toEqual([255, 0, 0, 255]);

  await quibble(folder, "run a.png -o again.png --depth 16 --no-graph");
  expect(readPng(folder, "again.png")).toMatchObject({ width: 5, height: 3, depth: 16 });
  expect(firstPixel(folder, "again.png")).toEqual([255, 0, 0, 255]);
  expect(await quibble(folder, "run again.png")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("carries no graph"),
  });
});

test("frames are numbered and can be resumed, and an animation takes the whole time bar", async () => {
  const folder = folderWith(PAINT);
  await quibble(folder, "run a.qgraph --frames 0..1 -o out/f.png");
  expect(readdirSync(join(folder, "out")).map((name) => [name, firstPixel(folder, "out", name)[1]])).toEqual([
    ["f-0000.png", 0],
    ["f-0001.png", 255],
  ]);
  rmSync(join(folder, "out/f-0000.png"));
  const { stdout } = await quibble(folder, "run a.qgraph -o out/f-####.png --resume --json");
  expect(JSON.parse(stdout).files).toEqual(["out/f-0000.png", "out/f-0002.png"]);
  await quibble(folder, "run a.qgraph -o a.gif");
  expect(readFileSync(join(folder, "a.gif"), "latin1").split("\x21\xf9\x04")).toHaveLength(1 + 3);
});

test("a file control is read from the current folder, and the PNG does not say where that is", async () => {
  const [folder, elsewhere] = [folderWith(PHOTO), temporaryFolder()];
  const bytes = Uint8Array.of(1, 2, 3, 255, 200, 100, 50, 128);
  await writePng(join(elsewhere, "in.png"), { format: "srgb8", shape: [2, 1], bytes });
  const run = (output: string) =>
    quibble(elsewhere, ["run", join(folder, "a.qgraph"), "--set", "photo=in.png", "-o", output]);
  await run(join(folder, "out.png"));
  expect([...readPng(folder, "out.png").data]).toEqual([...bytes]);
  expect(JSON.parse((await readEmbeddedGraph(join(folder, "out.png")))!).nodes.file.values.value).toBe(
    "in.png",
  );
  expect(await run("in.png")).toMatchObject({ status: 2, stderr: expect.stringContaining("would replace") });

  await writePng(join(folder, "absent.png"), { format: "srgb8", shape: [2, 1], bytes });
  mkdirSync(join(folder, "renders"));
  await quibble(folder, "run a.qgraph -o renders/out.png");
  expect(await quibble(folder, "run renders/out.png")).toMatchObject({ status: 0 });
});

test("a node's fault points at the node in its file", async () => {
  const { status, stderr } = await quibble(folderWith(PHOTO), "run a.qgraph");
  expect(status).toBe(1);
  expect(stderr).toMatch(/^a\.qgraph:\d+:\d+: error: .*absent\.png.*\n +"photo": \{/);
});

test("export needs no driver, and its scribble compiles on its own", async () => {
  const folder = folderWith(PAINT);
  const exported = await quibble(folder, "export a.qgraph -o code", { OCL_ICD_VENDORS: temporaryFolder() });
  expect([exported.status, readdirSync(join(folder, "code"))]).toEqual([0, ["a.cl", "a.qbl", "a.run.json"]]);
  expect((await quibble(folder, "compile code/a.qbl")).stdout).toMatch(/__kernel void paint/i);
});

test("an exported plan runs elsewhere, with its controls, size and frames", async () => {
  const folder = folderWith(PAINT);
  await quibble(folder, "export a.qgraph -o code");
  rmSync(join(folder, "a.qgraph"));
  const { stdout } = await quibble(
    folder,
    "run code/a.run.json --set red=1 --size 5x3 --frames 1 -o a.png --json",
  );
  expect(JSON.parse(stdout).values).toEqual({ "Twice red": 2 });
  expect(readPng(folder, "a.png")).toMatchObject({ width: 5, height: 3 });
  expect(firstPixel(folder, "a.png")).toEqual([255, 255, 0, 255]);
});

test("a plan brings its photo along, and takes another of another size", async () => {
  const copying = sketchNodes({
    poem: ["@poem", undefined, { domain: 1 }],
    mix: ["mix_values", "poem", { from: "<photo.picture", to: "<photo.picture" }],
    viewer: ["@viewer", undefined, { picture: "<mix.result" }],
  });
  const folder = folderWith({ ...PHOTO, nodes: { ...PHOTO.nodes, ...copying } });
  await writePng(join(folder, "absent.png"), {
    format: "srgb8",
    shape: [1, 1],
    bytes: Uint8Array.of(1, 2, 3, 255),
  });
  await quibble(folder, "export a.qgraph -o code");
  const bytes = Uint8Array.of(9, 8, 7, 255, 6, 5, 4, 255);
  await writePng(join(folder, "absent.png"), { format: "srgb8", shape: [2, 1], bytes });
  await quibble(folder, "run code/a.run.json -o own.png");
  await quibble(folder, "run code/a.run.json --set photo=absent.png -o other.png");
  expect([...readPng(folder, "own.png").data, ...readPng(folder, "other.png").data]).toEqual([
    1,
    2,
    3,
    255,
    ...bytes,
  ]);
  expect(await quibble(folder, "run code/a.run.json --size 9x9")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("a size of its own"),
  });
});

test("--trace writes every frame's kernels, one after another, as a Chrome trace", async () => {
  const folder = folderWith(PAINT);
  expect(await quibble(folder, "run a.qgraph --frames 0..2 --trace t.json")).toMatchObject({ status: 0 });
  const events: { name: string; cat?: string; ts: number; dur: number }[] = JSON.parse(
    readFileSync(join(folder, "t.json"), "utf8"),
  ).traceEvents;
  const runs = events.filter(({ name, cat }) => name === "paint_poem" && cat === "kernel");
  expect(runs.length).toBeGreaterThanOrEqual(3);
  expect(runs.at(-1)!.ts).toBeGreaterThan(runs[0]!.ts + runs[0]!.dur);
  expect(await quibble(folder, "run a.qgraph --trace a.qgraph")).toMatchObject({ status: 2 });
});
