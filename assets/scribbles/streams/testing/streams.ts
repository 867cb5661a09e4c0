import { describe, expect } from "vitest";
import { faultsIn, type NodeSketch, render, sketch } from "../../../../electron/host/pipeline/testing/graphs";
import { suiteEngine } from "../../../../electron/host/testing/suite-engine";

/** Numbers that the device and JavaScript compute alike: whole, from 0 to 999, with many ties. */
export function sampleAt(index: number): number {
  const mixed = Math.imul(index + 1, 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 8) % 1000;
}

const SAMPLES = `
__verse samples(int index, float *x | float scale = 1.0f; float offset = 0.0f; int gaps = 0;){
    const uint mixed = (uint)(index + 1) * 0x9e3779b1u;
    const int whole = ((mixed ^ (mixed >> 15)) * 0x85ebca6bu >> 8) % 1000;
    *x = gaps > 0 && index % gaps == 0 ? NAN : whole * scale + offset;
}`;

export interface Samples {
  count: number;
  /** A power of two, so that the numbers stay exact. */
  scale?: number;
  offset?: number;
  /** Every so many items, from the first, is NaN. */
  gaps?: number;
}

export function samples({ count, scale = 1, offset = 0, gaps = 0 }: Samples): Float32Array {
  return Float32Array.from({ length: count }, (_, index) =>
    gaps > 0 && index % gaps === 0 ? Number.NaN : sampleAt(index) * scale + offset,
  );
}

/** The poem `p`, whose node `data` gives those samples as `x`. */
export const sampleNodes = ({ count, ...inputs }: Samples): Record<string, NodeSketch> => ({
  p: ["@poem", undefined, { domain: 2, count }],
  data: ["samples", "p", { index: "<p.index", ...inputs }],
});

export const outputs = (wires: Record<string, string>): Record<string, NodeSketch> =>
  Object.fromEntries(
    Object.entries(wires).map(([label, value]) => [
      `out_${label}`,
      ["@output", undefined, { value }, { label }],
    ]),
  );

export const formula = (parent: string, text: string, inputs = {}): NodeSketch => [
  "@formula",
  parent,
  { formula: text, ...inputs },
];

export function expectClose(actual: number, expected: number, tolerance = 1e-6) {
  if (!Number.isFinite(expected) || expected === 0) expect(actual).toBe(expected);
  else expect(Math.abs(actual / expected - 1), `${actual} against ${expected}`).toBeLessThan(tolerance);
}

/** Quick on long lists, and names the first difference. */
export function expectSame(actual: ArrayLike<number>, expected: ArrayLike<number>) {
  expect(actual.length).toBe(expected.length);
  let index = 0;
  while (index < expected.length && Object.is(actual[index]! + 0, expected[index]! + 0)) index++;
  expect(actual[index], `item ${index}`).toBe(expected[index]);
}

export interface StreamSuite {
  run(nodes: Record<string, NodeSketch>): ReturnType<typeof render>;
  /** List lengths to try: none, one, around a work group and a block, and primes. */
  lengths: number[];
  /** Whether lists of millions are within reach. */
  isFast: boolean;
}

/** Defines the tests twice: for the real device, and under Oclgrind, which launches as a GPU does and finds races. */
export function onBothDevices(define: (suite: StreamSuite) => void) {
  for (const oclgrind of [false, true]) {
    describe(oclgrind ? "under Oclgrind" : "on the device", () => {
      const engine = suiteEngine({ oclgrind });
      define({
        run: async (nodes) => {
          const result = await render(engine(), sketch(nodes, { scribbles: { "samples.qbl": SAMPLES } }), {
            fresh: true,
          });
          expect(faultsIn(engine().oclgrindReport()).slice(0, 1)).toEqual([]);
          return result;
        },
        lengths: oclgrind ? [0, 4099] : [0, 1, 2, 255, 256, 257, 4095, 4096, 4097, 100_003],
        isFast: !oclgrind,
      });
    });
  }
}
