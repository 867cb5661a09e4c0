// Times the scribble compiler in process, on one poem of many verse calls.
// The peer is the original Quibble's compiler, as a program that takes a scribble's path and prints OpenCL C:
//   npx tsx bench/compile.ts [PATH_OF_THAT_PROGRAM]
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compile } from "#shared/scribble/compile";

const CALL_COUNTS = [5_000, 100, 1_000, 50_000];
const RUNS = 11;

function scribbleOf(callCount: number): string {
  const calls = Array.from({ length: callCount }, (_, i) => `    @VCALL scale(data | factor = ${i};);\n`);
  return `__verse scale(__global float *values | float factor = 2;){
    values[_idx] *= factor;
}
__poem run(__global float *data){
${calls.join("")}}
`;
}

/** The times of `RUNS` runs in order, in milliseconds; nothing if a run fails. */
function time(run: () => boolean): number[] | undefined {
  const times: number[] = [];
  while (times.length < RUNS) {
    const start = performance.now();
    if (!run()) return undefined;
    times.push(performance.now() - start);
  }
  return times;
}

function median(times: number[]): number {
  return times.toSorted((a, b) => a - b)[RUNS >> 1] as number;
}

const peer = process.argv[2];
const folder = mkdtempSync(join(tmpdir(), "quibble-bench-"));
try {
  // The headline size goes first, so that its first run is in a process that has compiled nothing.
  const rows = CALL_COUNTS.map((calls) => {
    const file = { path: join(folder, "calls.qbl"), text: scribbleOf(calls) };
    writeFileSync(file.path, file.text);
    const ours = time(() => compile(file, { resolveInclude: () => undefined }).program !== undefined);
    if (!ours) throw new Error(`${calls} calls did not compile.`);
    const theirs = peer
      ? time(() => spawnSync(peer, [file.path], { stdio: "ignore" }).status === 0)
      : undefined;
    return {
      calls,
      "first run ms": Math.round(ours[0] as number),
      "median ms": Number(median(ours).toFixed(1)),
      ...(peer && {
        "original ms": theirs ? Math.round(median(theirs)) : "fails",
        "median / original": theirs ? Number((median(ours) / median(theirs)).toFixed(2)) : "",
      }),
    };
  });
  console.table(rows);
} finally {
  rmSync(folder, { recursive: true });
}
