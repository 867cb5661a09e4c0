// Ten per-pixel nodes on a 24-megapixel photo, against the system's libvips doing the same ten operations.
// Both start from 8-bit sRGB in memory, work in linear light, and end as 8-bit sRGB in memory.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { toLinear } from "#shared/library/srgb";
import { startTestEngine } from "../electron/host/engine/testing/engine";
import { writePng } from "../electron/host/media/png";
import { type NodeSketch, render, sketch } from "../electron/host/pipeline/testing/graphs";
import { loadVips, type VipsStep } from "./support/libvips";
import { type Comparison, printComparisons, race } from "./support/report";

const WIDTH = 6000;
const HEIGHT = 4000;
const LUMINANCE = [0.2126, 0.7152, 0.0722];

/** A node, the input that takes the picture, its other inputs, and the same work for libvips. */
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

const CHAINS: Record<string, Operation[]> = {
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

function graphOf(chain: Operation[]): ReturnType<typeof sketch> {
  const nodes: Record<string, NodeSketch> = {
    photo: ["@photo", "", { file: "photo.png" }],
    poem: ["@poem", "", { domain: 1 }],
    viewer: ["@viewer", "", { picture: `<step${chain.length - 1}.result` }],
  };
  chain.forEach(([type, input, values], index) => {
    nodes[`step${index}`] = [
      type,
      "poem",
      { ...values, [input]: index ? `<step${index - 1}.result` : "<photo.picture" },
    ];
  });
  return sketch(nodes);
}

const rgba = new Uint8Array(WIDTH * HEIGHT * 4);
const rgb = new Uint8Array(WIDTH * HEIGHT * 3);
for (let pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
  const [x, y] = [pixel % WIDTH, Math.floor(pixel / WIDTH)];
  rgba[pixel * 4] = rgb[pixel * 3] = x;
  rgba[pixel * 4 + 1] = rgb[pixel * 3 + 1] = y;
  rgba[pixel * 4 + 2] = rgb[pixel * 3 + 2] = (x + y) >> 5;
  rgba[pixel * 4 + 3] = 255;
}

const vips = loadVips();
const directory = mkdtempSync(join(tmpdir(), "quibble-bench-"));
const engine = await startTestEngine();
const rows: Comparison[] = [];
try {
  await writePng(join(directory, "photo.png"), { format: "srgb8", shape: [WIDTH, HEIGHT], bytes: rgba }, {});
  for (const [work, chain] of Object.entries(CHAINS)) {
    const document = graphOf(chain);
    const steps = chain.flatMap((operation) => operation[3]);
    const theirs = new Uint8Array(rgb.length);
    let picture: Uint8Array | undefined;
    const ours = async (): Promise<number> => {
      const frame = await render(engine, document, { directory, fresh: true });
      const [kernel, ...others] = frame.report.profile;
      if (!kernel || others.length > 0) throw new Error("The chain is not one kernel.");
      picture = frame.picture?.bytes;
      return kernel.ms;
    };
    const peer = vips ? [async (): Promise<number> => vips(rgb, WIDTH, HEIGHT, steps, theirs)] : [];
    const [oursMs = 0, peerMs] = await race(3, [ours, ...peer]);
    const differs = (level: number, index: number): boolean =>
      !(Math.abs(level - (picture?.[index + Math.floor(index / 3)] ?? Number.NaN)) <= 2);
    if (vips && theirs.some(differs)) throw new Error(`The two pictures differ for "${work}".`);
    rows.push({ work, oursMs, peerMs, target: 2 });
  }
} finally {
  await engine.dispose();
  rmSync(directory, { recursive: true });
}

printComparisons(`Ten nodes as one kernel, ${WIDTH}×${HEIGHT}, on ${engine.device.name}`, "libvips", rows);
if (!vips) console.log("  For ratios, install libvips (Debian: libvips42).");
