// The four example pictures against the original Quibble's kernels, on one device: as our graphs, and as
// the original's own scribbles built with our QB/. QUIBBLE_PEER names a folder with those scribbles and
// the OpenCL C that the original generates, as NAME.qbl and NAME.cl. QUIBBLE_TEST_DEVICE picks the device.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { KernelArgument, RunPlan } from "#shared/plan/types";
import type { KernelProfile, RunReport } from "#shared/protocol/engine";
import { compile } from "#shared/scribble/compile";
import { startTestEngine } from "../electron/host/engine/testing/engine";
import { render } from "../electron/host/pipeline/testing/graphs";
import {
  differingPixels,
  MAX_DIFFERING_PIXELS,
  readExample,
} from "../electron/host/pipeline/testing/workloads";
import { openScribble } from "../electron/host/scribbles/includes";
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

function peerPlan(name: string, source: string): RunPlan {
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
      [name]: { source, defines: {}, flags: [] },
    },
    buffers: { pixels: { byteLength: WIDTH * HEIGHT * itemBytes, input: "zeros" } },
    tasks: [{ reads: [], writes: ["pixels"], steps }],
    outputs: [{ name: "pixels", buffer: "pixels", format: "bytes", shape: [WIDTH, HEIGHT] }],
  };
}

const total = (profile: readonly KernelProfile[]): number => profile.reduce((sum, { ms }) => sum + ms, 0);

const engine = await startTestEngine();
const isCpu = engine.device.type === "cpu";
const peerFolder = process.env.QUIBBLE_PEER;

async function runPeer(plan: RunPlan): Promise<RunReport> {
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
  return outcome.report;
}

function withOurLibrary(path: string): string {
  const { source, resolveInclude } = openScribble(path);
  const { program, diagnostics } = compile(source, { resolveInclude });
  if (!program) throw new Error(`${path} did not compile: ${diagnostics[0]?.message}`);
  return program.code;
}

async function checkSamePixels(name: string, plans: RunPlan[]): Promise<void> {
  const pictures: Uint8Array[] = [];
  for (const plan of plans) pictures.push(...(await runPeer(plan)).outputs.map(({ bytes }) => bytes));
  const differing = pictures[0]?.filter((byte, index) => byte !== pictures[1]?.[index]);
  if (!differing || differing.length >= 5 * MAX_DIFFERING_PIXELS)
    throw new Error(`With our QB/, ${name} is another picture.`);
}

const rows: Comparison[] = [];
const libraryRows: Comparison[] = [];
for (const name of Object.keys(PEER_KERNELS)) {
  const document = readExample(name);
  const differing = differingPixels(name, (await render(engine, document)).picture);
  if (differing >= MAX_DIFFERING_PIXELS)
    throw new Error(`${name} differs from its reference in ${differing} pixels.`);
  const ours = async (): Promise<number> =>
    total((await render(engine, document, { fresh: true })).report.profile);
  const path = peerFolder && join(peerFolder, name);
  const sources = path ? [readFileSync(`${path}.cl`, "utf8"), withOurLibrary(`${path}.qbl`)] : [];
  const plans = sources.map((source) => peerPlan(name, source));
  if (path) await checkSamePixels(name, plans);
  const peers = plans.map((plan) => async (): Promise<number> => total((await runPeer(plan)).profile));
  const [oursMs = 0, peerMs, libraryMs] = await race(isCpu ? 3 : 11, [ours, ...peers]);
  if (libraryMs) libraryRows.push({ work: `${name} with our QB/`, oursMs: libraryMs, peerMs, target: 1.5 });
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
if (peerFolder) printComparisons("The original's scribbles, unchanged", "original", libraryRows);
