import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { describe, expect, test } from "vitest";
import { temporaryFolder } from "../host/testing/temporary-folder";
import { suiteCommandLine } from "./testing/command-line";

const quibble = suiteCommandLine();

function folderWith(scribble: string) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "a.qbl"), scribble);
  return folder;
}

const SCALE = `__poem scale(__global ulong *data, int by){
  if (_idx == 0) printf("scaling\\n");
  data[_idx] *= by;
}`;

const SHADER = `@include "QB/output.qbl"
__poem shade(quibble_pixels_rgba8888 p, quibble_simple_camera cam){
  quibble_point_2D pt = qb_find_point_location(_idx, cam);
  histogram_output_rgba8888(pt, qb_color_rgba8888(pt.x > 0, pt.y > 0, 0, 0.5f), cam, p);
}`;

test("devices are listed for people and for programs", async () => {
  const [table, json] = await Promise.all([quibble(".", "devices"), quibble(".", "devices --json")]);
  const [first] = JSON.parse(json.stdout);
  expect(first).toMatchObject({ index: 0, id: expect.any(String) });
  expect(table.stdout).toContain(`0  ${first.name}`);
});

test("with no driver, compile works, and run says how to get one", async () => {
  const folder = folderWith(SCALE);
  const none = { OCL_ICD_VENDORS: temporaryFolder(), OCL_ICD_FILENAMES: undefined };
  const printed = await quibble(folder, "compile a.qbl", none);
  expect(printed).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("__kernel void scale("),
    stderr: "",
  });
  await quibble(folder, "compile a.qbl -o a.cl", none);
  expect(readFileSync(join(folder, "a.cl"), "utf8")).toBe(printed.stdout);
  const run = await quibble(folder, "run a.qbl --arg data=[1] --arg by=2", none);
  expect(run).toMatchObject({ status: 1, stderr: expect.stringMatching(/No OpenCL device.*install/is) });
});

test("an error gives its place and quotes the line, and no file is written", async () => {
  const folder = folderWith("__poem a(){\n  @VCALL nothing();\n}");
  const { status, stdout, stderr } = await quibble(folder, "compile a.qbl -o a.cl");
  expect([status, stdout, readdirSync(folder)]).toEqual([1, "", ["a.qbl"]]);
  expect(stderr).toMatch(/^a\.qbl:2:10: error: .*"nothing".*\n {2}@VCALL nothing\(\);\n/);
});

test("--json prints one object with exact 64-bit numbers, and keeps printf out of it", async () => {
  const folder = folderWith(SCALE);
  writeFileSync(join(folder, "data.json"), "\ufeff[1, 9007199254740993]\r\n");
  const { stdout, stderr } = await quibble(folder, "run a.qbl --arg data=@data.json --arg by=3 --json");
  expect(JSON.parse(stdout)).toMatchObject({
    profile: [{ poem: "scale", ms: expect.any(Number) }],
    values: {},
  });
  expect(stdout).toContain('"buffers":{"data":[3,27021597764222979]}');
  expect(stderr).toBe("scaling\n");
  const plain = await quibble(folder, "run a.qbl --arg data=[1,2] --arg by=3");
  expect(plain.stdout).toMatch(/^scaling\ndata = \[3, 6\]\n.*\nscale +[\d.]+ ms +100%\n$/s);
});

test("a scribble and its compiled OpenCL C draw the same picture, with y growing downward", async () => {
  const folder = folderWith(SHADER);
  await quibble(folder, "compile a.qbl -o a.cl");
  for (const file of ["a.qbl", "a.cl"]) {
    await quibble(folder, `run ${file} --poem shade --size 2x2 -o ${file}.png`);
    const { data } = PNG.sync.read(readFileSync(join(folder, `${file}.png`)));
    expect([...data]).toEqual([0, 0, 0, 127, 255, 0, 0, 127, 0, 255, 0, 127, 255, 255, 0, 127]);
  }
});

test.each([
  ["run", 2, /missing required argument/],
  ["run a.qbl --frobnicate", 2, /unknown option/],
  ["run a.qbl --size 1920", 2, /1920x1080/],
  ["run a.qbl --arg data", 2, /name=value/],
  ["run a.qbl --arg data=[1,", 2, /not JSON/],
  ["run a.qbl --set by=2", 2, /--set is for graphs/],
  ["run a.qbl -o a.bmp", 2, /must end in/],
  ["compile a.qbl -o ./a.qbl", 2, /would replace/],
  ["comple a.qbl", 2, /Did you mean "compile"/],
  ["compile b.qbl", 1, /b\.qbl: there is no such file/],
  ["run a.qbl --device abacus", 1, /No device matches "abacus"/],
  ["run a.qbl --arg data=[1] --arg by=two", 1, /"by" takes a whole number/],
  ["run a.qbl --arg data=[1] --arg by=2 -o a.png", 1, /no picture/],
])("quibble %s ends with status %i", async (words, status, message) => {
  const stderr = expect.stringMatching(message);
  expect(await quibble(folderWith(SCALE), words)).toEqual({ status, stdout: "", stderr });
});

test("help has examples", async () => {
  expect(await quibble(".", "run --help")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Examples:"),
  });
});

describe("a kernel that never ends", () => {
  const ENDLESS = `@include "QB/colors.qbl"
    __poem spin(quibble_pixels_rgb888 p){ volatile int going = 1; while (going){} }`;
  const isAlive = (group: number) => {
    try {
      return process.kill(-group, 0);
    } catch {
      return false;
    }
  };

  test("is stopped by --timeout, leaving no process and no file", async () => {
    const folder = folderWith(ENDLESS);
    const running = quibble(folder, "run a.qbl --size 1x1 -o a.png --timeout 3");
    expect(await running).toMatchObject({ status: 1, stderr: expect.stringContaining("timed out") });
    expect(readdirSync(folder)).toEqual(["a.qbl"]);
    await expect.poll(() => isAlive(running.pid), { timeout: 30_000 }).toBe(false);
  });

  test("is stopped by Ctrl+C, likewise", async () => {
    const folder = folderWith(ENDLESS);
    const running = quibble(folder, "run a.qbl --size 1x1 -o made/a.png");
    await expect.poll(() => readdirSync(folder), { timeout: 60_000 }).toContain("made");
    process.kill(-running.pid, "SIGINT");
    expect(await running).toEqual({ status: 130, stdout: "", stderr: "" });
    expect(readdirSync(join(folder, "made"))).toEqual([]);
    await expect.poll(() => isAlive(running.pid), { timeout: 30_000 }).toBe(false);
  });
});
