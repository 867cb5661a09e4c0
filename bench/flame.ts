// One flame of four branches against flam3-render (Debian's flam3-utils), with as many points and threads.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { sketchFlame } from "../assets/scribbles/flames/testing/sketch-flame";
import { startTestEngine } from "../electron/host/engine/testing/engine";
import { library, render, sketch } from "../electron/host/pipeline/testing/graphs";
import { blockSums } from "./support/blocks";
import { type PeerBranch, renderWithFlam3 } from "./support/flam3";
import { type Comparison, printComparisons, race } from "./support/report";

const SIZE = { width: 1920, height: 1080 };
const QUALITY = 20;
const STEPS = 500;
const POINT_COUNT = SIZE.width * SIZE.height * QUALITY;
const MIN_LIKENESS = 0.95;

const kinds = library.definitions.get("variation")?.inputs.find(({ key }) => key === "kind")?.options ?? [];
const branch = (name: string, weight: number, tint: number, affine: PeerBranch["affine"]): PeerBranch => ({
  name,
  weight,
  tint,
  affine,
  variation: { kind: kinds.findIndex((kind) => kind.toLowerCase() === name) },
});
const BRANCHES = [
  branch("swirl", 2, 0, { size: 0.85, turn: -79, offset: [0.35, -0.04] }),
  branch("disc", 1, 1, { size: 1, turn: 49, offset: [-0.38, 0.4] }),
  branch("spherical", 0.6, 0.6, { size: 1.2, turn: -146, offset: [0.13, 0.04] }),
  branch("julia", 1, 0.3, { size: 0.9, turn: 30, offset: [0.3, 0.2] }),
];

/** The library's stanza, then those of the fixture, which are only there to compare with. */
const WAYS = {
  flame_branches: "lanes run every branch",
  scalar_branches: "(one lane at a time)",
  regrouped_branches: "(lanes regrouped)",
};
const scribbles = {
  "ways.qbl": readFileSync(new URL("fixtures/branch-choices.qbl", import.meta.url), "utf8"),
};

const engine = await startTestEngine();
const hasPeer = !spawnSync("flam3-render", ["-h"]).error;
const job = { ...SIZE, quality: QUALITY, threadCount: availableParallelism() };

function renderOurs(way: string, supersample: number, color?: number[]): ReturnType<typeof render> {
  const gather = { smoothing: supersample - 1, ...(color && { color }) };
  const nodes = sketchFlame({
    branches: BRANCHES,
    orbits: Math.ceil(POINT_COUNT / STEPS),
    steps: STEPS,
    gather,
  });
  if (nodes.branches) nodes.branches[0] = way;
  return render(engine, sketch(nodes, { ...SIZE, scribbles }), { fresh: true });
}

/** The red of each 8 by 8 block, less the mean of all. */
function blocksOf(pixels: Uint8Array): number[] {
  const stride = pixels.length / (SIZE.width * SIZE.height);
  const sums = blockSums(pixels, SIZE.width, 8, stride).filter((_, at) => at % stride === 0);
  const mean = sums.reduce((total, sum) => total + sum) / sums.length;
  return sums.map((sum) => sum - mean);
}

const dot = (a: number[], b: number[]): number => a.reduce((sum, part, at) => sum + part * (b[at] ?? 0), 0);

if (hasPeer) {
  const ours = blocksOf((await renderOurs("flame_branches", 1, [1, 1, 1, 1])).picture?.bytes as Uint8Array);
  const theirs = blocksOf(renderWithFlam3(BRANCHES, { ...job, supersample: 1 }).pixels);
  const likeness = dot(ours, theirs) / Math.sqrt(dot(ours, ours) * dot(theirs, theirs));
  console.log(`The two pictures correlate at ${likeness.toFixed(3)}; their tone curves differ.`);
  if (!(likeness > MIN_LIKENESS)) throw new Error("They are not the same flame.");
}

const rows: Comparison[] = [];
for (const supersample of [1, 2]) {
  const ways = Object.entries(WAYS).slice(0, supersample === 1 && engine.device.type === "cpu" ? 3 : 1);
  const ours = ways.map(([way]) => async (): Promise<number> => {
    const { profile } = (await renderOurs(way, supersample)).report;
    return profile.reduce((sum, { ms }) => sum + ms, 0);
  });
  // A run with almost no points is what flam3 takes to start, filter and write.
  const peer = async (): Promise<number> =>
    renderWithFlam3(BRANCHES, { ...job, supersample }).ms -
    renderWithFlam3(BRANCHES, { ...job, supersample, quality: 0.01 }).ms;
  const times = await race(3, hasPeer ? [...ours, peer] : ours);
  for (const [index, [, label]] of ways.entries()) {
    const work = `${supersample}×${supersample} cells, ${label}`;
    rows.push({ work, oursMs: times[index] ?? 0, peerMs: times[ways.length], target: index === 0 ? 5 : 1 });
  }
}
await engine.dispose();

printComparisons(
  `${(POINT_COUNT / 1e6).toFixed(0)} million points at ${SIZE.width}×${SIZE.height} on ${engine.device.name}: ` +
    `all our kernels, against flam3's iterating alone on ${job.threadCount} threads`,
  "flam3",
  rows,
);
if (!hasPeer) console.log("  For ratios, install flam3-utils.");
