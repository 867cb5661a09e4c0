import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { parseDocument } from "#shared/graph/file/parse-document";
import type { GraphDocument } from "#shared/graph/schema";
import { type Expression, evaluate } from "#shared/plan/expression";
import { compile } from "#shared/scribble/compile";
import { tokensOf } from "#shared/scribble/rewrite/written";
import { writeCodeFiles } from "../media/code-files";
import { assetsDirectory } from "../paths";
import { type ExportOptions, exportCode } from "../pipeline/export-code";
import { library, numbersOf, render, sketch } from "../pipeline/testing/graphs";
import type { RenderedFrame } from "../pipeline/types";
import { suiteEngine } from "../testing/suite-engine";
import { temporaryFolder } from "../testing/temporary-folder";
import { cHost } from "./c-host";
import { replayFrames, withControl } from "./replay";
import { parseRunFile, type RunFile } from "./run-file";

const engine = suiteEngine();
const directory = join(assetsDirectory, "examples");

function example(name: string): GraphDocument {
  const { document } = parseDocument(readFileSync(join(directory, `${name}.qgraph`), "utf8"), name);
  return { ...document!, width: 96, height: 54 };
}

async function exported(document: GraphDocument, options?: ExportOptions) {
  const files = await exportCode({ library, document, directory }, "a", options);
  return { files, run: parseRunFile({ path: "a.run.json", text: files["run.json"] }) };
}

async function replay(run: RunFile, folder: string, frame = 0) {
  let last!: RenderedFrame;
  const options = { deviceId: engine().deviceId, frames: { first: frame, last: frame } };
  for await (last of replayFrames(engine(), run, folder, options));
  return last;
}

/** Builds `a.c` as its own comment says to, and returns the numbers that it prints by name. */
async function runC(folder: string, words: string[]) {
  const run = (program: string, ...rest: string[]) => promisify(execFile)(program, rest, { cwd: folder });
  await run("gcc", "-std=c99", "-Wall", "-Wextra", "-Werror", "a.c", "-o", "a", "-lOpenCL");
  const listed = (await run("./a", "--devices")).stdout.split("\n");
  const device = listed.findIndex((line) => line.includes(engine().device.name));
  const { stdout } = await run("./a", "--device", String(device), ...words);
  const lines = stdout.split("\n").filter(Boolean);
  return Object.fromEntries(
    lines
      .map((line) => line.split(" ="))
      .map(([name, text]) => [name, text!.split(" ").slice(1).map(Number)]),
  );
}

/** Literals let the driver round differently from live values, which moves a few points of a chaotic picture. */
const shareUnlike = (a: Uint8Array, b: Uint8Array) =>
  a.filter((byte, index) => Math.abs(byte - b[index]!) > 2).length / a.length;

test.each([
  ["a picture with keyframes", "neon-heart", 20],
  ["a photo", "photo-adjust", 0],
  ["a flame", "flame-spiral", 0],
  ["many passes with feedback", "reaction-diffusion", 2],
])("%s is the same from the graph, the replayed plan and the C program", async (_, name, frame) => {
  const [document, folder] = [example(name), temporaryFolder()];
  const { files, run } = await exported(document, { host: "c" });
  await writeCodeFiles(folder, "a", files);
  const { picture: ours } = await render(engine(), document, { frames: { first: frame, last: frame } });
  const { picture: replayed } = await replay(run, folder, frame);
  expect(replayed!.shape).toEqual(ours!.shape);
  expect(new Set(ours!.bytes).size).toBeGreaterThan(2);
  expect(shareUnlike(ours!.bytes, replayed!.bytes)).toBeLessThan(0.002);

  await runC(folder, ["--frame", String(frame)]);
  const { width, height, data } = PNG.sync.read(readFileSync(join(folder, "a.png")));
  expect([width, height]).toEqual(ours!.shape);
  expect(data.equals(replayed!.bytes)).toBe(true);
});

const HOSTILE = 'Top */ "%s" \\ ??/\n#error é';

/** The whole numbers below a control, filtered from a longer list, then summed. */
const REDUCTION = sketch({
  limit: ["@control", undefined, { value: 5000 }, { label: "Limit" }],
  poem: ["@poem", undefined, { domain: 2, count: 9000 }, { label: HOSTILE }],
  number: ["@formula", "poem", { formula: "i", i: "<poem.index" }],
  below: ["@formula", "poem", { formula: "i < n", i: "<poem.index", n: "<limit.value" }],
  filter: ["filter_items", undefined, { values: "<number.result", keep: "<below.result" }],
  later: ["@poem", undefined, { domain: 1 }],
  sum: ["reduce", "later", { value: "<filter.values" }],
  total: ["@output", undefined, { value: "<sum.result" }, { label: "Total" }],
  kept: ["@output", undefined, { value: "<filter.values" }, { label: "Kept" }],
});

test("a reduction over a length that the device measures follows its control in every host", async () => {
  const folder = temporaryFolder();
  const { files, run } = await exported(REDUCTION, { host: "c", flatten: true });
  await writeCodeFiles(folder, "a", files);
  const expected = { Total: [(4500 * 4499) / 2], Kept: Array.from({ length: 4500 }, (_, index) => index) };
  expect(await runC(folder, ["limit=4500"])).toEqual(expected);

  const flat = compile({ path: "a.qbl", text: files.qbl }, { resolveInclude: () => undefined }).program!;
  for (const source of [files.cl, flat.code]) {
    const { outputs } = await replay({ ...withControl(run, "Limit", 4500), source }, folder);
    expect(Object.fromEntries(outputs.map((output) => [output.name, numbersOf(output)]))).toEqual(expected);
  }
});

test("the C program works out sizes as the engine does", async () => {
  const expressions: Expression[] = [
    ["ceil", ["log2", ["*", "x", 128]]],
    ["ceil", ["log2", ["+", ["*", "x", 128], 1]]],
    ["floor", ["*", 1e6, ["log2", ["/", 3, "x"]]]],
    ["ceil", ["sqrt", ["*", "x", 1250]]],
    ["floor", ["*", 1e6, ["pow", "x", -0.3]]],
    ["-", ["pow", 3, "x"], ["-", "x", 1]],
    ["/", 12, ["if", ["<", "x", 9], ["max", 1, 2, ["min", "x", 3]], 5]],
  ];
  const components = expressions.map((value) => ({
    kind: "value" as const,
    type: "float" as const,
    components: [value],
  }));
  const launch = { kind: "launch" as const, program: "a", kernel: "k", global: [1] };
  const run: RunFile = {
    ...(await exported(REDUCTION)).run,
    parameters: { frame: 0, x: 8 },
    programs: { a: { defines: {}, flags: [] } },
    buffers: { out: { byteLength: 4 * expressions.length } },
    tasks: [
      {
        reads: [],
        writes: ["out"],
        steps: [{ ...launch, arguments: [{ kind: "buffer", buffer: "out" }, ...components] }],
      },
    ],
    outputs: [{ name: "out", label: "Sizes", buffer: "out", format: "number", shape: [expressions.length] }],
    source: `__kernel void k(__global float *out, ${expressions.map((_, i) => `float x${i}`)}){
      ${expressions.map((_, i) => `out[${i}] = x${i};`).join("")} }`,
  };
  const folder = temporaryFolder();
  await writeCodeFiles(folder, "a", { c: cHost("a", run) });
  expect(await runC(folder, [])).toEqual({
    Sizes: expressions.map((each) => evaluate(each, run.parameters)),
  });
});

test("no label or file name becomes code in the header or the C program", async () => {
  const { limit, total } = REDUCTION.nodes;
  const nodes = {
    ...REDUCTION.nodes,
    limit: { ...limit!, label: HOSTILE },
    total: { ...total!, label: HOSTILE },
  };
  const files = await exportCode({ library, document: { ...REDUCTION, nodes }, directory }, HOSTILE, {
    host: "c",
  });
  for (const text of [files.cl, files.c as string])
    expect(tokensOf(text).filter((token) => token.kind === "invalid" || token.text === "error")).toEqual([]);
});

test("every example exports a valid plan, one source, and scribbles that compile with no other file", async () => {
  for (const file of readdirSync(directory).filter((name) => name.endsWith(".qgraph"))) {
    const document = example(file.replace(".qgraph", ""));
    for (const flatten of [false, true]) {
      const { files, run } = await exported(document, { flatten });
      const { diagnostics } = compile({ path: file, text: files.qbl }, { resolveInclude: () => undefined });
      expect([file, diagnostics]).toEqual([file, []]);
      expect(files.qbl.includes("@SCALL")).toBe(!flatten);
      expect(files.cl.endsWith(run.source)).toBe(true);
    }
  }
});

test("a control whose value went into the code cannot be set", async () => {
  const menu = { key: "value", label: "Style", type: "integer" as const, options: ["A", "B"] };
  const { run } = await exported(
    sketch({
      style: ["@control", undefined, { value: 1 }, { label: "Style", sockets: [menu] }],
      poem: ["@poem"],
      swirl: ["swirl", "poem", { shape: "<style.value", twist: "<style.value" }],
      viewer: ["@viewer", undefined, { picture: "<swirl.result" }],
    }),
  );
  expect(() => withControl(run, "Style", 0)).toThrow('"Style" cannot be set');
});

test.each([
  ['"format": 1', '"format": 2', "uses format 2"],
  ['"kind": "launch"', '"kind": "lunch"', "steps.0"],
  ['"ceil"', '"cosh"', "must be a number, a name"],
  ['"control/limit": 5000', '"other": 1', 'the parameter "control/limit"'],
  ['"tasks"', '"chores"', "is not a run plan"],
])("a plan with %s changed to %s is refused", async (from, to, message) => {
  const text = (await exported(REDUCTION)).files["run.json"].replace(from, to);
  expect(() => parseRunFile({ path: "a.run.json", text })).toThrow(message);
});
