// Times the scribble compiler in process, on one poem of many verse calls.
// QUIBBLE_PEER_COMPILER names the original's compiler: a program that takes a scribble's path and prints OpenCL C.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compile } from "#shared/scribble/compile";
import type { SourceFile } from "#shared/scribble/types";
import { type Comparison, printComparisons, race } from "./support/report";

const ROUNDS = 11;
/** The original aborts at this many calls. */
const PEER_LIMIT = 20_000;

const peer = process.env.QUIBBLE_PEER_COMPILER;
const folder = mkdtempSync(join(tmpdir(), "quibble-bench-"));

function writeScribble(callCount: number): SourceFile {
  const calls = Array.from({ length: callCount }, (_, i) => `    @VCALL scale(data | factor = ${i};);\n`);
  const text = `__verse scale(__global float *values | float factor = 2;){
    values[_idx] *= factor;
}
__poem run(__global float *data){
${calls.join("")}}
`;
  const path = join(folder, `calls-${callCount}.qbl`);
  writeFileSync(path, text);
  return { path, text };
}

function timed(work: () => unknown): () => Promise<number> {
  return async () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  };
}

function compileOurs(file: SourceFile): void {
  if (!compile(file, { resolveInclude: () => undefined }).program)
    throw new Error(`${file.path} did not compile.`);
}

try {
  const first = writeScribble(5_000);
  const firstMs = await timed(() => compileOurs(first))();
  const rows: Comparison[] = [{ work: "5,000 calls, first in the process", oursMs: firstMs, target: 2 }];
  for (const callCount of [100, 1_000, 5_000, 50_000]) {
    const file = writeScribble(callCount);
    const contenders = [timed(() => compileOurs(file))];
    if (peer && callCount < PEER_LIMIT)
      contenders.push(timed(() => execFileSync(peer, [file.path], { stdio: "ignore" })));
    const [oursMs = Number.NaN, peerMs] = await race(callCount < PEER_LIMIT ? ROUNDS : 3, contenders);
    rows.push({ work: `${callCount.toLocaleString("en")} calls`, oursMs, peerMs, target: 2 });
  }
  printComparisons("Compiling", "original", rows);
  if (!peer) console.log("  For ratios, set QUIBBLE_PEER_COMPILER to the original's compiler.");
} finally {
  rmSync(folder, { recursive: true });
}
