import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { newDocument } from "#shared/graph/file/new-document";
import type { PoemProfile, PreviewReport, PreviewRequest } from "#shared/protocol/preview";
import { Scheduler, type Wish } from "./scheduler";
import { previewSize } from "./sizes";

const SIZE = { width: 800, height: 400 };
const PIXELS = SIZE.width * SIZE.height;

let requests: PreviewRequest[];
let scheduler: Scheduler;

beforeEach(() => {
  vi.useFakeTimers();
  requests = [];
  scheduler = new Scheduler((request) => requests.push(request));
});
afterEach(() => vi.useRealTimers());

const wish = (frame: number, more?: Partial<Wish>): Wish => ({
  document: newDocument(),
  size: SIZE,
  frame,
  epoch: 0,
  exact: false,
  ...more,
});
const report = (...kernels: Partial<PoemProfile>[]) => ({ profile: kernels }) as PreviewReport;
const settle = (result?: PreviewReport) => scheduler.settled(requests.at(-1)!.revision, result);

test("during a drag, quick work finishes and only the newest waiting change follows it", () => {
  for (const frame of [1, 2, 3, 4]) scheduler.want(wish(frame));
  settle(report());
  settle(report());
  vi.runAllTimers();
  expect(requests.map(({ frame }) => frame)).toEqual([1, 4]);
  expect(scheduler.busy).toBe(false);
});

test("long work is overtaken, and its late answer is ignored", () => {
  scheduler.want(wish(1));
  scheduler.want(wish(2));
  vi.advanceTimersByTime(250);
  expect(requests.map(({ frame }) => frame)).toEqual([1, 2]);
  expect(scheduler.settled(requests[0]!.revision, report())).toBeUndefined();
  expect(scheduler.busy).toBe(true);
});

test("a slow picture is drafted first, and refined once the changes stop", () => {
  scheduler.want(wish(1));
  settle(report({ ms: 320, itemCount: PIXELS }));
  scheduler.want(wish(2));
  settle(report({ ms: 20, itemCount: PIXELS / 16 }));
  vi.runAllTimers();
  expect(requests.map(({ frame, size }) => [frame, size.width])).toEqual([
    [1, 800],
    [2, 200],
    [2, 800],
  ]);
  scheduler.want(wish(3));
  expect(requests.at(-1)).toMatchObject({ frame: 3, size: { width: 200 } });
});

test("a photo that is slow to shrink does not make its quick effect a draft", () => {
  const document = { ...newDocument(), nodes: { photo: { type: "@photo", x: 0, y: 0 } } };
  scheduler.want(wish(1, { document }));
  settle(report({ node: "photo", ms: 140, itemCount: PIXELS }, { node: "poem", ms: 2, itemCount: PIXELS }));
  scheduler.want(wish(2, { document }));
  expect(requests.at(-1)!.size).toEqual(SIZE);
});

test("a first run that proves slow gives way to a draft", () => {
  scheduler.want(wish(1));
  scheduler.progressed(1, { phase: "running", fraction: 0 }, false);
  vi.advanceTimersByTime(300);
  scheduler.progressed(1, { phase: "running", fraction: 0.1 }, false);
  expect(requests[1]!.size.width).toBeLessThan(100);
});

test.each([
  ["a simulation", { exact: true }, report({ ms: 500, itemCount: PIXELS })],
  ["a chaos game", {}, report({ ms: 500, itemCount: 4096 }, { ms: 90, itemCount: PIXELS })],
])("%s is never drafted", (_name, more, slow) => {
  scheduler.want(wish(1, more));
  settle(slow);
  scheduler.want(wish(2, more));
  expect(requests[1]!.size).toEqual(SIZE);
});

test("a preview fills its room, up to the document's own size", () => {
  const document = { width: 1920, height: 1080 };
  expect(previewSize(document, { width: 480, height: 400 }, false)).toEqual({ width: 480, height: 270 });
  expect(previewSize(document, { width: 480, height: 400 }, true)).toEqual(document);
  expect(previewSize(document, SIZE, true, { width: 3840, height: 2880 })).toEqual({
    width: 3840,
    height: 2160,
  });
  expect(previewSize(document, { width: 3840, height: 2160 }, false)).toEqual(document);
  expect(previewSize({ width: 16_384, height: 16_384 }, SIZE, true)).toEqual({ width: 4096, height: 4096 });
});
