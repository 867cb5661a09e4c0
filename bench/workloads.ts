// The four example pictures against the original Quibble's kernels, on one device.
// QUIBBLE_PEER names a folder with the OpenCL C that the original generates for its examples, as
// gradient.cl, sierpinski.cl, swirled-square.cl and smear.cl. QUIBBLE_TEST_DEVICE picks the device.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { KernelArgument, RunPlan } from "#shared/plan/types";
import type { KernelProfile } from "#shared/protocol/engine";
import { startTestEngine } from "../electron/host/engine/testing/engine";
import { render } from "../electron/host/pipeline/testing/graphs";
import {
  differingPixels,
  MAX_DIFFERING_PIXELS,
  readExample,
} from "../electron/host/pipeline/testing/workloads";
import { type Comparison, geometricMean, judgeRatio, printComparisons, race } from "./support/report";

const WIDTH = 1920;
const HEIGHT = 1080;

const ints = (...values: number[]): KernelArgument[] =>
  values.map((value) => ({ kind: "value", type: "int", components: [value] }));
const floats = (...components: number[]): KernelArgument => ({ kind: "value", type: "float", components });

/** The original's kernels for each picture, with their arguments after the pixels and the camera. */
const PEER_KERNELS: Record<string, Record<string, KernelArgument[]>> = {
  gradient: { simple_shader: [] },
  sierpinski: { chaos_shader: [] },
  "swirled-square": { square_shader: [] },
  smear: { clear_bg: [], smear_shader: [floats(-0.2, -0.2), floats(1.2, 1.2)] },
};

function peerPlan(folder: string, name: string): RunPlan {
  const [itemBytes, colorType] = name === "gradient" ? [4, 4] : [5, 2];
  const common: KernelArgument[] = [
    { kind: "buffer", buffer: "pixels" },
    ...ints(colorType, WIDTH, HEIGHT),
    floats(480, 4, 2.25, -2, -1.125),
  ];
  const steps = Object.entries(PEER_KERNELS[name] ?? {}).map(([kernel, more]) => ({
    kind: "launch" as const,
    program: name,
    kernel,
    arguments: [...common, ...more],
    global: [WIDTH * HEIGHT],
    local: [256],
  }));
  return {
    programs: {
      [name]: { source: readFileSync(join(folder, `${name}.cl`), "utf8"), defines: {}, flags: [] },
    },
    buffers: { pixels: { byteLength: WIDTH * HEIGHT * itemBytes, input: "zeros" } },
    tasks: [{ reads: [], writes: ["pixels"], steps }],
    outputs: [],
  };
}

const total = (profile: readonly KernelProfile[]): number => profile.reduce((sum, { ms }) => sum + ms, 0);

const engine = await startTestEngine();
const isCpu = engine.device.type === "cpu";
const peerFolder = process.env.QUIBBLE_PEER;

async function timePeer(plan: RunPlan): Promise<number> {
  const byteLength = Number(plan.buffers.pixels?.byteLength);
  const inputs = {
    zeros: { key: `zeros ${byteLength}`, load: async (): Promise<Uint8Array> => new Uint8Array(byteLength) },
  };
  const outcome = await engine.run({
    tag: 0,
    plan,
    parameters: {},
    inputs,
    deviceId: engine.deviceId,
    fresh: true,
  });
  if (outcome.status !== "done")
    throw new Error(`The original's kernels did not run: ${JSON.stringify(outcome)}`);
  return total(outcome.report.profile);
}

const rows: Comparison[] = [];
for (const name of Object.keys(PEER_KERNELS)) {
  const document = readExample(name);
  const differing = differingPixels(name, (await render(engine, document)).picture);
  if (differing >= MAX_DIFFERING_PIXELS)
    throw new Error(`${name} differs from its reference in ${differing} pixels.`);
  const ours = async (): Promise<number> =>
    total((await render(engine, document, { fresh: true })).report.profile);
  const plan = peerFolder && peerPlan(peerFolder, name);
  const [oursMs = 0, peerMs] = await race(isCpu ? 3 : 11, plan ? [ours, () => timePeer(plan)] : [ours]);
  rows.push({
    work: `${name} (${differing} pixels differ)`,
    oursMs,
    peerMs,
    target: name === "gradient" ? undefined : isCpu ? 10 : 2,
  });
}
await engine.dispose();

printComparisons(
  `Kernel time at ${WIDTH}×${HEIGHT} on ${engine.device.name}, all kernels counted`,
  "original",
  rows,
);
const games = rows.slice(1).map(({ oursMs, peerMs = Number.NaN }) => peerMs / oursMs);
console.log(
  peerFolder
    ? `  The three chaos games, geometric mean: ${judgeRatio("The three chaos games, geometric mean", geometricMean(games), isCpu ? 20 : 3)}`
    : "  For ratios, set QUIBBLE_PEER to a folder of the original's .cl files (see docs/performance.md).",
);
