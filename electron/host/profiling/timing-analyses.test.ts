import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import type { GraphDocument } from "#shared/graph/schema";
import { applyCostVariant, type CostVariant, costVariants } from "#shared/profiling/cost-variants";
import { sum } from "#shared/profiling/statistics";
import { startTestEngine, type TestEngine } from "../engine/testing/engine";
import { TuningStore } from "../engine/tunings";
import { assetsDirectory } from "../paths";
import { library, render, sketch } from "../pipeline/testing/graphs";
import { readExample } from "../pipeline/testing/workloads";
import { suiteEngine } from "../testing/suite-engine";
import { temporaryFolder } from "../testing/temporary-folder";
import { compareDevices } from "./compare-devices";
import { suggestFuse } from "./suggest-fuse";
import { analystOn, chainWithPlanted } from "./testing/analyse";
import { fingerprintOf, Workbench } from "./workbench";

const engine = suiteEngine();

function benchFor(
  on: TestEngine,
  document: GraphDocument,
  size = { width: document.width, height: document.height },
) {
  return new Workbench({
    engine: on,
    device: on.device,
    project: { document, library, directory: `${assetsDirectory}/examples` },
    view: { size, frame: 0 },
    signal: new AbortController().signal,
    report: () => {},
  });
}

const smallSierpinski = () => {
  const document = readExample("sierpinski");
  document.nodes.orbits!.values!.count = 500;
  return { ...document, width: 64, height: 36 };
};

describe("explain cost", () => {
  test("running a node twice leaves every pixel as it was, and drawing is left out instead", async () => {
    const bench = benchFor(engine(), smallSierpinski());
    let variants: CostVariant[] = [];
    const picture = async (variant?: CostVariant) => {
      const built = await bench.variant({
        instrument: (flat) => {
          if (variant) applyCostVariant(flat, "orbits", variant);
          else variants = costVariants(flat, "orbits");
          return [];
        },
      });
      return fingerprintOf(await bench.run(built));
    };
    const plain = await picture();
    expect(variants.map(({ node, change }) => `${node} ${change}`).sort()).toEqual([
      "corner doubled",
      "next doubled",
      "plot doubled",
      "plot skipped",
    ]);
    for (const variant of variants)
      expect((await picture(variant)) === plain).toBe(variant.change === "doubled");
  });

  test("every node gets a share, and they make up the whole", async () => {
    const { nodes, rest } = await analystOn(engine()).analyse("explain", chainWithPlanted(2, 1, 64), {
      poem: "poem",
    });
    expect(nodes.map(({ node }) => node).sort()).toEqual(["n0", "n1", "start"]);
    expect(sum(nodes.map(({ share }) => share)) + rest).toBeCloseTo(1);
  });

  test("it can be cancelled, and the next analysis works", async () => {
    const { analyse, cancel } = analystOn(engine(), {
      onProgress: ({ activity }) => activity.includes("variant 2") && cancel(1),
    });
    expect(await analyse("explain", chainWithPlanted(2, 1, 64), { poem: "poem" })).toBeUndefined();
    const { runs } = await analyse("measure", chainWithPlanted(2, 1, 64));
    expect(runs.length).toBeGreaterThan(3);
    expect(runs.flat().every(({ cached, ms }) => !cached && ms > 0)).toBe(true);
  });

  test("a poem that does not run is refused", async () => {
    const document = chainWithPlanted(2, 1, 64);
    document.nodes.idle = { type: "@poem", x: 0, y: 0 };
    await expect(analystOn(engine()).analyse("explain", document, { poem: "idle" })).rejects.toThrow(
      /does not run/,
    );
  });
});

describe("tune", () => {
  const checks = sketch(
    {
      poem: ["@poem"],
      checks: ["checks", "poem"],
      viewer: ["@viewer", undefined, { picture: "<checks.value" }],
    },
    { width: 333, height: 77 },
  );

  test("later runs use what was kept for the device, with the same result, until it is forgotten", async () => {
    const cacheDirectory = temporaryFolder();
    const own = await startTestEngine({ cacheDirectory });
    onTestFinished(() => own.dispose());
    const { analyse } = analystOn(own, { cacheDirectory });
    const before = await render(own, checks);

    const { trials } = await analyse("tune", checks, { poem: "poem" });
    expect(trials.length).toBeGreaterThan(5);
    expect(trials.filter(({ verdict }) => verdict === "standard")).toHaveLength(1);
    const best = trials.find(({ verdict }) => verdict === "best");
    expect((await render(own, checks)).report.profile[0]?.tuning).toEqual(best?.tuning);

    // Which size wins is up to the machine, so one is also planted.
    const { compiled } = await benchFor(own, checks).variant();
    const tuning = { lanes: 16, local: [4, 4] };
    const { source } = Object.values(compiled.plan.programs)[0]!;
    const store = new TuningStore(cacheDirectory);
    await store.keep({ ...own.device, driverVersion: "another" }, source, { lanes: 32, local: [1, 4] });
    await store.keep(own.device, source, tuning);
    const tuned = await render(own, checks);
    expect(tuned.report.profile).toMatchObject([{ tuning, local: tuning.local }]);
    expect(Buffer.compare(tuned.picture!.bytes, before.picture!.bytes)).toBe(0);

    await analyse("untune", checks, { poem: "poem" });
    expect((await render(own, checks)).report.profile[0]).toMatchObject({
      local: before.report.profile[0]!.local,
    });
    const file = join(cacheDirectory, "tunings.json");
    expect(existsSync(file)).toBe(true);
    writeFileSync(file, "{ damaged");
    expect((await render(own, checks)).report.profile[0]?.tuning).toBeUndefined();
  });

  test("Fuse is not suggested where it would change the picture", async () => {
    const document = sketch(
      {
        a: ["@poem"],
        checks: ["checks", "a"],
        b: ["@poem"],
        swirl: ["swirl", "b", { picture: "<checks.value" }],
        viewer: ["@viewer", undefined, { picture: "<swirl.picture" }],
      },
      { width: 64, height: 36 },
    );
    expect(await suggestFuse(benchFor(engine(), document), "a", document, [0, 1])).toEqual([]);
  });
});

describe("compare devices", () => {
  const both = suiteEngine({ oclgrind: true, device: "" });

  test("every device gives a time and a picture, and the second its difference from the first", async () => {
    const { runs } = await analystOn(both()).analyse("compare", chainWithPlanted(2, 1, 32));
    expect(runs.map(({ device }) => device.name).at(-1)).toMatch(/Oclgrind/);
    for (const run of runs)
      expect(run).toMatchObject({ picture: { width: 32, height: 18 }, poems: [{ node: "poem" }] });
    expect(runs[0]?.difference).toBeUndefined();
    expect(runs.at(-1)?.difference?.largestStep).toBeLessThan(2);
  });

  test("a device that takes too long is given up on", async () => {
    const runs = await compareDevices(benchFor(both(), readExample("sierpinski")).parts, 300);
    expect(runs.at(-1)?.failure).toBe("It had not finished after 0.3 seconds.");
  });
});
