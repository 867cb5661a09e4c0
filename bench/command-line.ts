// Times the built command line as whole processes. The peers come from the original Quibble:
//   QUIBBLE_PEER        a folder with its examples as NAME.qbl
//   QUIBBLE_PEER_SMEAR  its `smear` example program, which writes 11 frames
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PNG } from "pngjs";
import type { GraphDocument, Keyframe } from "#shared/graph/schema";
import { assetsDirectory, packageDirectory } from "../electron/host/paths";
import { printBudgets, printComparisons, race } from "./support/report";

const { QUIBBLE_PEER: peerFolder, QUIBBLE_PEER_SMEAR: peerSmear } = process.env;
const folder = mkdtempSync(join(tmpdir(), "quibble-bench-"));
const example = (name: string): string => join(assetsDirectory, "examples", `${name}.qgraph`);
const execute = (program: string, ...words: string[]): string =>
  execFileSync(program, words, { cwd: folder }).toString();
const quibble = (...words: string[]): string =>
  execute(process.execPath, join(packageDirectory, "out/main/cli.js"), ...words);

function kernelMs(...words: string[]): number {
  const { profile }: { profile: { ms: number }[] } = JSON.parse(quibble("run", ...words, "--json"));
  return profile.reduce((sum, { ms }) => sum + ms, 0);
}

/** The wall time of `work`, less the milliseconds that it returns, if it does. */
const timed = (work: () => unknown) => async (): Promise<number> => {
  const start = performance.now();
  const result = work();
  return performance.now() - start - (typeof result === "number" ? result : 0);
};

function checkSamePicture(...names: [string, string]): void {
  const [ours, theirs] = names.map((name) => PNG.sync.read(readFileSync(join(folder, name))).data) as [
    Buffer,
    Buffer,
  ];
  let differing = 0;
  for (let at = 0; at < ours.length; at += 4)
    differing += Number(ours.readUInt32LE(at) !== theirs.readUInt32LE(at));
  if (differing > 3000) throw new Error(`${names.join(" and ")} differ in ${differing} pixels.`);
}

async function startUp(): Promise<void> {
  writeFileSync(join(folder, "empty.mjs"), "");
  writeFileSync(
    join(folder, "small.qbl"),
    "__verse twice(int n){ out[n] *= 2; }\n__poem run(__global int *out){ @VCALL twice(_idx); }",
  );
  writeFileSync(
    join(folder, "shader.qbl"),
    '@include "QB/chaos.qbl"\n@include "QB/output.qbl"\n__poem run(__global int *out){ out[_idx] = 1; }',
  );
  const [bare = 0, compiling = 0, including = 0, running = 0] = await race(11, [
    timed(() => execute(process.execPath, "empty.mjs")),
    timed(() => quibble("compile", "small.qbl")),
    timed(() => quibble("compile", "shader.qbl")),
    timed(() => kernelMs(example("gradient"))),
  ]);
  printBudgets(`Starting up (bare Node takes ${bare.toFixed(0)} ms)`, [
    { work: "compile, beyond bare Node", value: compiling - bare, unit: "ms", most: 60 },
    { work: "compile with QB/, beyond bare Node", value: including - bare, unit: "ms", most: 60 },
    { work: "a second run, beyond its kernels", value: running, unit: "ms", most: 400 },
  ]);
}

async function smearFrames(): Promise<void> {
  const document: GraphDocument = JSON.parse(readFileSync(example("smear"), "utf8"));
  const along = (...values: number[]): Keyframe[] =>
    values.map((value, index) => ({
      frame: (10 * index) / (values.length - 1),
      value: [value, value],
      easing: "linear",
    }));
  for (const node of Object.values(document.nodes)) {
    if (node.label === "Place") node.keyframes = { value: along(-0.5, 0.5) };
    if (node.label === "Velocity") node.keyframes = { value: along(0, 2, 0) };
  }
  writeFileSync(join(folder, "smear.qgraph"), JSON.stringify(document));
  const contenders = [timed(() => quibble("run", "smear.qgraph", "--frames", "0..10", "-o", "ours.png"))];
  if (peerFolder && peerSmear) {
    copyFileSync(join(peerFolder, "smear.qbl"), join(folder, "smear.qbl"));
    contenders.push(timed(() => execute(peerSmear)));
  } else {
    console.log("\nQUIBBLE_PEER and QUIBBLE_PEER_SMEAR are not both set, so the frames have no peer.");
  }
  const [oursMs = 0, peerMs] = await race(1, contenders);
  for (const name of readdirSync(folder).filter((file) => file.startsWith("check"))) {
    checkSamePicture(name.replace("check", "ours-"), name);
  }
  printComparisons("To PNG files, whole process", "original", [
    { work: "smear, 11 frames", oursMs, peerMs, target: 10 },
  ]);
}

try {
  await startUp();
  await smearFrames();
} finally {
  rmSync(folder, { recursive: true });
}
