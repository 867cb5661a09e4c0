import { createHash } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import type { GraphDocument } from "#shared/graph/schema";
import type { Job, RunOutcome } from "#shared/protocol/engine";
import { launchesIn } from "#shared/protocol/plan-steps";
import { startTestEngine, type TestEngine } from "../engine/testing/engine";
import type { RunOptions } from "../engine/types";
import { renderFrames } from "../pipeline/render";
import { library, sketch } from "../pipeline/testing/graphs";
import type { RenderOptions } from "../pipeline/types";
import { type Member, Team } from "./team";
import { example } from "./testing/examples";

let engines: TestEngine[];
beforeAll(async () => {
  engines = await Promise.all([startTestEngine(), startTestEngine()]);
});
afterAll(() => Promise.all(engines.map((engine) => engine.dispose())));

const DEAD: RunOutcome = { status: "failed", failure: { kind: "device", message: "It is gone." } };
const SIZE = { width: 96, height: 54 };

/** Stands between a device and its jobs. Nothing means that the job runs. */
type Meddler = (job: Job, options: RunOptions) => RunOutcome | undefined | Promise<RunOutcome | undefined>;

const hang: Meddler = (_, { signal }) => once(signal!, "abort").then(() => ({ status: "cancelled" }));

const launchesOf = ({ plan }: Job) => launchesIn(plan.tasks.flatMap(({ steps }) => steps));

function stageOf(job: Job) {
  if (launchesOf(job).some(({ offset }) => offset)) return "batch";
  if (job.plan.tasks.length === 0) return "hand-in";
  return job.plan.outputs.length === 0 ? "merge" : "finish";
}

/** Two real engines. The second can lay its work out as a graphics card does. */
function teamOf(meddlers: (Meddler | undefined)[] = [], secondType = engines[1]!.device.type) {
  const members = engines.map((engine, index): Member => {
    const type = index === 1 ? secondType : engine.device.type;
    const run: Member["engine"]["run"] = async (job, options = {}) =>
      (await meddlers[index]?.(job, options)) ??
      engine.run({ ...job, parameters: { ...job.parameters, gpu: Number(type !== "cpu") } }, options);
    return { device: { ...engine.device, name: `Device ${index}`, type, computeUnits: 1 }, engine: { run } };
  });
  const warnings: string[] = [];
  return { team: new Team([Promise.resolve(members)], ({ message }) => warnings.push(message)), warnings };
}

const framesOf = (document: GraphDocument, options: RenderOptions) =>
  renderFrames(
    engines[0]!,
    { document, library, directory: "" },
    { size: SIZE, deviceId: engines[0]!.deviceId, ...options },
  );

async function draw(document: GraphDocument, options: RenderOptions = {}) {
  const hashes: string[] = [];
  for await (const { frame, picture } of framesOf(document, options))
    hashes.push(`${frame} ${createHash("sha1").update(picture!.bytes).digest("hex")}`);
  return hashes;
}

/** The clock of `inStep`. */
let nowMs = 0;

const hangForAges: Meddler = async (job, options) => {
  const ticking = setInterval(() => {
    nowMs += 1000;
    options.onProgress?.({ phase: "running", fraction: 0.5 });
  }, 10);
  const outcome = await hang(job, options);
  clearInterval(ticking);
  return outcome;
};

/** Time passes only as batches start, so that neither device's share is taken over, however busy the machine. */
function inStep(more?: Meddler): Meddler[] {
  nowMs = performance.now();
  const clock = vi.spyOn(performance, "now").mockImplementation(() => nowMs);
  onTestFinished(() => clock.mockRestore());
  const meddler: Meddler = (job, options) => {
    if (stageOf(job) === "batch") nowMs += 100;
    return more?.(job, options);
  };
  return [meddler, meddler];
}

describe("sample batches", () => {
  const flame = example("flame-spiral", { Quality: 600 });
  const overBackground = sketch({
    back: ["@poem"],
    grey: ["add", "back", { a: 3, b: 4 }],
    orbits: ["@poem", undefined, { domain: 2, count: 5000 }],
    game: ["chaos_game", "orbits", { point: "<step.result" }],
    step: ["strange_attractor", "game"],
    pixel: ["find_pixel", "game", { point: "<step.result", ...SIZE }],
    visit: ["add_visit", "game", { pixel: "<pixel.pixel", visits: "<grey.result" }],
    show: ["@poem"],
    level: ["visits_as_brightness", "show", { visits: "<visit.visits", points: 1e6 }],
    viewer: ["@viewer", undefined, { picture: "<level.value" }],
  });

  test.each([
    ["a flame", flame],
    ["counted visits", example("silk-attractor", { "Points per pixel": 500 })],
    ["plotted dots", example("sierpinski")],
    ["visits on top of a start", overBackground],
  ])("%s from two devices has the bytes of one device's", async (_, document) => {
    const { team, warnings } = teamOf(inStep());
    expect(await draw(document, { team })).toEqual(await draw(document));
    expect(team.contributions.map(({ frames }) => frames > 0)).toEqual([true, true]);
    expect(warnings).toEqual([]);
  });

  test("dots plotted as a graphics card does, with a buffer of its own, merge with a processor's", async () => {
    const dots = example("sierpinski");
    dots.nodes.orbits!.values = { ...dots.nodes.orbits!.values, count: 3000 };
    const { team } = teamOf(inStep(), "gpu");
    expect(await draw(dots, { team })).toEqual(await draw(dots));
    expect(team.contributions.map(({ frames }) => frames > 0)).toEqual([true, true]);
  });

  test("a processor and a graphics card, whose work groups differ, run each orbit once", async () => {
    const counting = sketch({
      orbits: ["@poem", undefined, { domain: 2, count: 20_001 }],
      index: ["item_index", "orbits"],
      visit: ["add_visit", "orbits", { pixel: "<index.index" }],
      visits: ["@output", undefined, { value: "<visit.visits" }],
    });
    const size = { width: 20_100, height: 1 };
    const count = async (team: Team) => {
      for await (const { outputs } of framesOf(counting, { team, size }))
        return [...new Int32Array(outputs[0]!.bytes.buffer)];
    };
    const { team } = teamOf(inStep(), "gpu");
    expect(await count(team)).toEqual(
      Array.from({ length: size.width }, (_, index) => Number(index < 20_001)),
    );
    expect(team.contributions.map(({ frames }) => frames > 0)).toEqual([true, true]);
  });

  test.each(["batch", "hand-in", "merge", "finish"])(
    "a device that dies at a %s costs no sample",
    async (stage) => {
      let seenCount = 0;
      const { team, warnings } = teamOf(
        inStep((job) =>
          stageOf(job) === stage && ++seenCount === (stage === "batch" ? 4 : 1) ? DEAD : undefined,
        ),
      );
      expect(await draw(flame, { team })).toEqual(await draw(flame));
      expect(warnings).toEqual([expect.stringMatching(/^Device \d dropped out. It is gone. Its share goes/)]);
    },
  );

  test("an engine that is killed between two jobs does not pass an empty buffer for its sums", async () => {
    let seenCount = 0;
    const kill: Meddler = async () => {
      if (++seenCount !== 2) return undefined;
      const { pid } = await engines[1]!.statistics();
      process.kill(pid, "SIGKILL");
      await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 30_000);
    };
    const [first, second] = inStep();
    const { team, warnings } = teamOf([first, (job, options) => second!(job, options) ?? kill(job, options)]);
    expect(await draw(flame, { team })).toEqual(await draw(flame));
    expect(warnings).toEqual([expect.stringContaining("what it had drawn so far was lost")]);
  });

  test("the share of a device that stops among its batches is taken over", async () => {
    const stopped = new EventEmitter();
    const hasStopped = once(stopped, "hang").then(() => undefined);
    let seenCount = 0;
    const { team } = teamOf([
      () => hasStopped,
      (job, options) => (++seenCount > 1 && stopped.emit("hang") ? hang(job, options) : undefined),
    ]);
    expect(await draw(flame, { team })).toEqual(await draw(flame));
    expect(team.contributions.map(({ frames }) => Math.round(frames * 1000))).toEqual([1000, 0]);
  });

  test.each(["hand-in", "merge", "finish"])("a device that hangs at a %s costs no sample", async (stage) => {
    let seenCount = 0;
    const { team, warnings } = teamOf(
      inStep((job, options) =>
        stageOf(job) === stage && ++seenCount === 1 ? hangForAges(job, options) : undefined,
      ),
    );
    expect(await draw(flame, { team })).toEqual(await draw(flame));
    expect([seenCount > 0, warnings]).toEqual([true, []]);
  });

  test("a device that has had no batch takes over from one that hangs on the only one", async () => {
    const dots = example("sierpinski");
    dots.nodes.orbits!.values = { ...dots.nodes.orbits!.values, count: 1 };
    const [first, second] = inStep();
    const { team } = teamOf([(job, options) => first!(job, options) ?? hangForAges(job, options), second]);
    expect(await draw(dots, { team })).toEqual(await draw(dots));
    expect(team.contributions.map(({ frames }) => frames)).toEqual([0, 1]);
  });
});

describe("frames", () => {
  const animation = example("julia-dance");
  const simulation = example("heat-flow");
  const frames = { first: 2, last: 13 };

  test("two devices give the frames of one, in order", async () => {
    const { team } = teamOf();
    expect(await draw(animation, { team, frames })).toEqual(await draw(animation, { frames }));
    expect(team.contributions.reduce((sum, each) => sum + each.frames, 0)).toBe(12);
  });

  test("a device that hangs holds up no frame", async () => {
    expect(await draw(animation, { ...teamOf([hang]), frames })).toEqual(await draw(animation, { frames }));
  });

  test("devices run only so far ahead of a slow writer", async () => {
    const started = new Set<number>();
    const note: Meddler = ({ tag }) => void started.add(tag);
    const drawing = framesOf(animation, { ...teamOf([note, note]), frames: { first: 0, last: 999 } });
    await drawing.next();
    await vi.waitFor(() => expect(started.size).toBe(65), 60_000);
    await sleep(500);
    await drawing.return(undefined);
    expect(started.size).toBe(65);
  });

  test("the run fails when the last device does, and a fault that both meet is told once", async () => {
    const { team, warnings } = teamOf([() => DEAD, () => DEAD]);
    await expect(draw(animation, { team, frames })).rejects.toThrow("It is gone.");
    expect(warnings).toEqual([]);
  });

  test("feedback stays on one device, and is built up again on the next", async () => {
    const tags: number[][] = [[], []];
    const { team, warnings } = teamOf([
      ({ tag }) => (tags[0]!.push(tag) > 5 ? DEAD : undefined),
      ({ tag }) => void tags[1]!.push(tag),
    ]);
    const whole = await draw(simulation, { frames: { first: 0, last: 7 } });
    expect(new Set(whole.map((hash) => hash.slice(2))).size).toBe(8);
    expect(
      await draw(simulation, { team, frames: { first: 3, last: 7 }, skip: (frame) => frame === 6 }),
    ).toEqual([3, 4, 5, 7].map((frame) => whole[frame]));
    expect(tags).toEqual([
      [0, 1, 2, 3, 4, 5],
      [0, 1, 2, 3, 4, 5, 6, 7],
    ]);
    expect(warnings).toHaveLength(1);
  });
});
