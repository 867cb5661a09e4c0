// Graphs against the same pictures written as plain OpenCL C (fixtures/per-pixel.cl), on one device.
import { readFileSync } from "node:fs";
import type { RunPlan } from "#shared/plan/types";
import type { KernelProfile } from "#shared/protocol/engine";
import { startTestEngine } from "../electron/host/engine/testing/engine";
import { type NodeSketch, render, sketch } from "../electron/host/pipeline/testing/graphs";
import { type Comparison, printComparisons, race } from "./support/report";

const WIDTH = 1920;
const HEIGHT = 1080;
const SOURCE = readFileSync(new URL("fixtures/per-pixel.cl", import.meta.url), "utf8");

/** By kernel: the nodes, and the output that mixes blue with yellow. */
const GRAPHS: Record<string, [Record<string, NodeSketch>, string]> = {
  ripples: [
    {
      waves: [
        "@formula",
        "poem",
        { formula: "0.5 + 0.25 * (sin(30 * hypot(x + 0.6, y)) + sin(30 * hypot(x - 0.6, y)))" },
      ],
    },
    "waves.result",
  ],
  swirl: [
    {
      swirl: ["swirl", "poem"],
      sweep: ["gradient", "poem", { point: "<swirl.result", shape: 3 }],
      wave: ["wave", "poem", { value: "<sweep.value", frequency: 6 }],
    },
    "wave.result",
  ],
  shapes: [
    {
      disk: ["circle", "poem", { centre: [-0.8, -0.3] }],
      box: ["rectangle", "poem"],
      both: ["combine_shapes", "poem", { a: "<disk.shape", b: "<box.shape" }],
      outline: ["outline", "poem", { shape: "<both.shape" }],
    },
    "outline.mask",
  ],
  clouds: [{ clouds: ["clouds", "poem"] }, "clouds.value"],
  mandelbrot: [{ set: ["mandelbrot", "poem"] }, "set.shade"],
};

function plainPlan(kernel: string): RunPlan {
  const pixels = { kind: "buffer", buffer: "pixels" } as const;
  const launch = {
    kind: "launch",
    program: "plain",
    kernel,
    arguments: [pixels],
    global: [WIDTH, HEIGHT],
    local: [64, 4],
  } satisfies RunPlan["tasks"][number]["steps"][number];
  return {
    programs: { plain: { source: SOURCE, defines: {}, flags: [] } },
    buffers: { pixels: { byteLength: WIDTH * HEIGHT * 4 } },
    tasks: [{ reads: [], writes: ["pixels"], steps: [launch] }],
    outputs: [{ name: "picture", buffer: "pixels", format: "srgb8", shape: [WIDTH, HEIGHT] }],
  };
}

const total = (profile: readonly KernelProfile[]): number => profile.reduce((sum, { ms }) => sum + ms, 0);

// The engine turns this off, as it recompiles at each size. With it, PoCL vectorises plain kernels where it can.
const engine = await startTestEngine({ environment: { POCL_WORK_GROUP_SPECIALIZATION: "1" } });
const rows: Comparison[] = [];
try {
  for (const [work, [nodes, amount]] of Object.entries(GRAPHS)) {
    const document = sketch(
      {
        poem: ["@poem"],
        ...nodes,
        paint: ["mix_colors", "poem", { from: [0, 0, 1, 1], to: [1, 1, 0, 1], amount: `<${amount}` }],
        viewer: ["@viewer", "", { picture: "<paint.color" }],
      },
      { width: WIDTH, height: HEIGHT },
    );
    const pictures: (Uint8Array | undefined)[] = [];
    const ours = async (): Promise<number> => {
      const { picture, report } = await render(engine, document, { fresh: true });
      pictures[0] = picture?.bytes;
      return total(report.profile);
    };
    const plain = async (): Promise<number> => {
      const job = {
        tag: 0,
        plan: plainPlan(work),
        parameters: {},
        inputs: {},
        deviceId: engine.deviceId,
        fresh: true,
      };
      const outcome = await engine.run(job);
      if (outcome.status !== "done")
        throw new Error(`The plain kernel did not run: ${JSON.stringify(outcome)}`);
      pictures[1] = outcome.report.outputs[0]?.bytes;
      return total(outcome.report.profile);
    };
    const [oursMs = 0, peerMs] = await race(5, [ours, plain]);
    // Points on a fractal's coast go their own way at the least difference in rounding.
    const differing = pictures[0]?.filter(
      (level, index) => !(Math.abs(level - (pictures[1]?.[index] ?? Number.NaN)) <= 1),
    );
    if (!differing || differing.length > 0.005 * WIDTH * HEIGHT)
      throw new Error(`The two pictures of ${work} differ.`);
    rows.push({ work, oursMs, peerMs, target: engine.device.type === "cpu" ? 3 : 1 });
  }
} finally {
  await engine.dispose();
}

printComparisons(`Kernel time at ${WIDTH}×${HEIGHT} on ${engine.device.name}`, "plain OpenCL C", rows);
