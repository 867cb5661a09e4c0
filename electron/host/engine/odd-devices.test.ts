import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { numbersOf, render, sketch } from "../pipeline/testing/graphs";
import { readLibraryFiles } from "../scribbles/library-files";
import { onlyDrivers } from "./driver-files";
import { ownEngine, scratchDirectory } from "./testing/lifetime";
import { buildFixture } from "./testing/native";
import { bodyPlan, churnPlan, failureOf, reportOf } from "./testing/plans";

const oddEngine = async (environment: Record<string, string>) =>
  ownEngine({
    device: "cpu",
    environment: {
      ...environment,
      ...(await onlyDrivers(["libpocl.so.2"], scratchDirectory())),
      OPENCL_LAYERS: buildFixture("odd-device", scratchDirectory()),
    },
  });

test.each([
  ["says so", -2],
  ["gives a code of its own", -9999],
])(
  "a device that vanishes, and whose driver %s, is reported as gone and found when it is back",
  async (_, code) => {
    const gone = join(scratchDirectory(), "gone");
    const engine = await oddEngine({ ODD_GONE_FILE: gone });
    const run = () => engine.runPlan(bodyPlan("out[0] = 1;"), { fresh: true });
    reportOf(await run());
    writeFileSync(gone, String(code));
    expect(failureOf(await run()).kind).toBe("device");
    expect((await engine.listDevices()).devices).toEqual([]);
    rmSync(gone);
    await expect.poll(async () => (await run()).status, { timeout: 90_000, interval: 500 }).toBe("done");
  },
);

test("times that Apple's driver counts in ticks come out in milliseconds", async () => {
  const engine = await oddEngine({ ODD_APPLE: "1" });
  const run = (steps: number) => engine.runPlan(churnPlan(), { parameters: { n: 20_000, steps } });
  await run(1);
  const startMs = performance.now();
  const { ms } = reportOf(await run(20_000)).profile[1]!;
  expect(ms / (performance.now() - startMs)).toBeGreaterThan(0.2);
  expect(ms / (performance.now() - startMs)).toBeLessThan(1);
});

test("no built-in node uses doubles or 64-bit atomics without saying that it requires them", () => {
  const undeclared = readLibraryFiles()
    .filter(({ origin, path }) => origin === "built-in" && path.endsWith(".qbl"))
    .flatMap(({ text }) => text.split("/**").filter((part) => !part.includes("@requires")))
    .flatMap(
      (part) =>
        `/*${part}`
          .replace(part.includes("*/") ? /\/\*.*?\*\/|\/\/[^\n]*/gs : /\/\/.*/g, "")
          .match(/\b(double\d*|atom_\w+)\b/g) ?? [],
    );
  expect(undeclared).toEqual([]);
});

const sum = sketch({
  list: ["@poem", "", { domain: 2, count: 5000 }],
  total: ["reduce", "list", { value: "<list.index" }],
  out: ["@output", "", { value: "<total.result" }],
});

test("a processor with no extensions and work groups of one still sums", async () => {
  const engine = await oddEngine({ ODD_EXTENSIONS: "", POCL_MAX_WORK_GROUP_SIZE: "1" });
  expect(engine.device).toMatchObject({ maxWorkGroupSize: 1, target: { extensions: [] } });
  expect(numbersOf((await render(engine, sum)).outputs[0]!)).toEqual([(5000 * 4999) / 2]);
});

test("a graphics card whose work groups are too small for a sum refuses it by name", async () => {
  const engine = await ownEngine({ oclgrind: true, environment: { OCLGRIND_MAX_WGSIZE: "64" } });
  await expect(render(engine, sum)).rejects.toThrow(/"Poem" needs work groups of 256, but .* at most 64/);
});
