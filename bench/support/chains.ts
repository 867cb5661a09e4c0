// Two chains of ten per-pixel nodes, and a 24-megapixel photo to run them on.
import { toLinear } from "#shared/library/srgb";
import type { NodeSketch } from "../../electron/host/pipeline/testing/graphs";
import type { VipsStep } from "./libvips";

export const WIDTH = 6000;
export const HEIGHT = 4000;
const LUMINANCE = [0.2126, 0.7152, 0.0722];

/** A node, the input that takes the picture, its other inputs, and the same work for a peer. */
type Operation = [type: string, input: string, values: Record<string, unknown>, steps: VipsStep[]];

const thrice = (value: number): number[] => [value, value, value];
const linear = (gain: number[], offset = thrice(0)): VipsStep => ({ gain, offset });
const matrix = (entry: (row: number, column: number) => number): VipsStep => ({
  matrix: [0, 1, 2].flatMap((row) => [0, 1, 2].map((column) => entry(row, column))),
});

const WARM = [2 ** 0.2, 1, 2 ** -0.2];
const WARM_LUMINANCE = WARM.reduce((sum, gain, index) => sum + gain * (LUMINANCE[index] ?? 0), 0);
const TINT = [1, 0.97, 0.93];
const LIFT = [0.06, 0.05, 0.1];
const MIXER = { red: [0.9, 0.1, 0], green: [0.05, 0.9, 0.05], blue: [0, 0.15, 0.85] };

const SIMPLE: Operation[] = [
  ["exposure", "color", { stops: -0.3 }, [linear(thrice(2 ** -0.3))]],
  ["white_balance", "color", { warmth: 0.2 }, [linear(WARM.map((gain) => gain / WARM_LUMINANCE))]],
  [
    "saturation",
    "color",
    { saturation: 0.6 },
    [matrix((row, column) => 0.4 * (LUMINANCE[column] ?? 0) + (row === column ? 0.6 : 0))],
  ],
  ["mix_channels", "color", MIXER, [{ matrix: Object.values(MIXER).flat() }]],
  [
    "shift_hue",
    "color",
    { angle: 10 },
    [matrix((row, column) => (1 + 2 * Math.cos(2 * Math.PI * (10 / 360 + (column - row) / 3))) / 3)],
  ],
  ["multiply", "a", { b: [...TINT, 1] }, [linear(TINT.map(toLinear))]],
  ["add", "a", { b: [...LIFT, 1] }, [linear(thrice(1), LIFT.map(toLinear))]],
  ["mix_values", "from", { to: [1, 1, 1, 1], amount: 0.02 }, [linear(thrice(0.98), thrice(0.02))]],
];

export const CHAINS: Record<string, Operation[]> = {
  "a grade, with a power and an exp": [
    ...SIMPLE,
    ["contrast", "color", { contrast: 1.2 }, [{ power: 1.2 }, linear(thrice(0.18 ** -0.2))]],
    [
      "soften_highlights",
      "color",
      { gain: 1.5 },
      [linear(thrice(-1.5)), "exp", linear(thrice(-1), thrice(1))],
    ],
  ],
  "sums and products only": [...SIMPLE, ...SIMPLE.slice(0, 2)],
};

/** The chain's nodes in the poem `poem`, from the wire `source` to the node `last`. */
export function chainNodes(chain: Operation[], source: string): Record<string, NodeSketch> {
  return Object.fromEntries(
    chain.map(([type, input, values], index): [string, NodeSketch] => [
      index === chain.length - 1 ? "last" : `step${index}`,
      [type, "poem", { ...values, [input]: index ? `<step${index - 1}.result` : source }],
    ]),
  );
}

export const stepsOf = (chain: Operation[]): VipsStep[] => chain.flatMap((operation) => operation[3]);

/** The photo's bytes, with three or four to a pixel. */
export function photoBytes(bands: 3 | 4): Uint8Array {
  const bytes = new Uint8Array(WIDTH * HEIGHT * bands).fill(255);
  for (let pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
    const [x, y] = [pixel % WIDTH, Math.floor(pixel / WIDTH)];
    bytes[pixel * bands] = x;
    bytes[pixel * bands + 1] = y;
    bytes[pixel * bands + 2] = (x + y) >> 5;
  }
  return bytes;
}
