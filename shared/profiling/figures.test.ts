import { describe, expect, test } from "vitest";
import type { DeviceInfo, OutputData, TimelineEvent } from "../protocol/engine";
import { type PoemProfile, VIEW_OUTPUT } from "../protocol/preview";
import { chromeTrace, joinTimelines } from "./chrome-trace";
import { costShares } from "./cost-variants";
import { differenceOf } from "./differences";
import { ProfileHistory, totalOf } from "./history";
import { whatLimits } from "./limits";
import { coveredMs } from "./timeline";

const kernel = (ms: number, more: Partial<PoemProfile> = {}): PoemProfile => ({
  node: "poem",
  kernel: "poem",
  program: "poem",
  programKey: "key",
  ms,
  cached: false,
  launchCount: 1,
  passCount: 1,
  itemCount: 1e6,
  local: [1],
  bufferBytes: 4e6,
  privateMemoryBytes: 0,
  localMemoryBytes: 0,
  buildMs: 0,
  ...more,
});

function after(...runs: [PoemProfile, version?: number][]) {
  const history = new ProfileHistory();
  for (const [run, version = 0] of runs) history.record([run], version);
  return history.figures([runs.at(-1)![0]])[0]!;
}

describe("a poem's figures", () => {
  test("one slow run moves neither the median nor the spread far", () => {
    const runs = [10, 11, 9, 10, 90].map((ms): [PoemProfile] => [kernel(ms)]);
    expect(after(...runs)).toMatchObject({ ms: 10, spreadMs: 0.5, samples: [10, 11, 9, 10, 90] });
  });

  test("a cached run is not counted again", () => {
    expect(after([kernel(10)], [kernel(10, { cached: true })])).toMatchObject({
      samples: [10],
      cached: true,
    });
  });

  test("an edit that changes the time starts afresh, and one that does not adds to the runs", () => {
    expect(after([kernel(10)], [kernel(10)], [kernel(40), 1]).samples).toEqual([40]);
    expect(after([kernel(10)], [kernel(10)], [kernel(11), 1]).samples).toEqual([10, 10, 11]);
  });

  test("drafts and other code are kept apart", () => {
    const [draft, other] = [kernel(1, { itemCount: 1e5 }), kernel(12, { programKey: "other" })];
    expect(after([kernel(10)], [draft], [other], [kernel(11)]).samples).toEqual([10, 11]);
  });

  test("a group has the total of its poems", () => {
    const profile = [kernel(1, { node: "blur/x" }), kernel(2, { node: "blur/y" }), kernel(1)];
    const poems = new ProfileHistory().figures(profile);
    expect(totalOf("blur", poems.slice(0, 2))).toMatchObject({ ms: 3, share: 0.75, samples: [3] });
  });

  test.each([
    ["launches", kernel(1, { passCount: 200 })],
    ["memory", kernel(1, { bufferBytes: 8e7 })],
    ["mixed", kernel(1, { bufferBytes: 3e7 })],
    ["idle", kernel(1, { itemCount: 100 })],
    ["work", kernel(1)],
  ])("it can be limited by %s", (kind, run) => {
    const device = { type: "gpu", computeUnits: 32 } as DeviceInfo;
    expect(whatLimits(after([run]), device, 1e11).kind).toBe(kind);
  });
});

test("a node's cost is what doubling adds and what leaving out saves", () => {
  const { nodes, rest } = costShares({ ms: 10, noiseMs: 0 }, [
    { node: "cheap", change: "doubled", ms: 9.9, noiseMs: 0.5 },
    { node: "plot", change: "doubled", ms: 11, noiseMs: 0 },
    { node: "plot", change: "skipped", ms: 6, noiseMs: 0 },
  ]);
  expect(nodes).toEqual([
    { node: "plot", share: 0.5, noise: 0 },
    { node: "cheap", share: 0, noise: 0.05 },
  ]);
  expect(rest).toBe(0.5);
});

test("in a trace, launches that overlap get threads of their own, and runs follow each other", () => {
  const event = (startMs: number, endMs: number): TimelineEvent => ({
    kind: "kernel",
    name: "a",
    startMs,
    endMs,
  });
  const events = joinTimelines([[event(0, 2), event(1, 3)], [event(1, 2)]]);
  expect(coveredMs(events)).toBe(4);
  const spans = JSON.parse(chromeTrace(events)).traceEvents.filter(({ ph }: { ph: string }) => ph === "X");
  expect(spans).toMatchObject([
    { tid: 2, ts: 0, dur: 2000 },
    { tid: 2, ts: 4000, dur: 1000 },
    { tid: 3, ts: 1000, dur: 2000 },
  ]);
});

test("two devices' results differ by pixels and by values", () => {
  const results = (green: number, value: number): OutputData[] => [
    {
      name: VIEW_OUTPUT,
      format: "srgb8",
      shape: [2, 1],
      bytes: Uint8Array.of(1, 2, 3, 255, 1, green, 3, 255),
    },
    { name: "sum", format: "number", shape: [2], bytes: new Uint8Array(Float32Array.of(8, value).buffer) },
  ];
  expect(differenceOf(results(2, 1), results(2, 1))).toEqual({
    pixelCount: 0,
    largestStep: 0,
    largestValueError: 0,
  });
  expect(differenceOf(results(2, 1), results(9, 3))).toMatchObject({
    pixelCount: 1,
    largestStep: 7,
    largestValueError: 0.25,
  });
  expect(differenceOf(results(2, 1), results(2, Number.NaN)).largestValueError).toBe(1);
});
