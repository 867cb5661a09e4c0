// Reductions, scans and sorting against a peer on the same device: CuPy on a GPU, PyOpenCL on a CPU.
// QUIBBLE_PYTHON names a Python that has it, and QUIBBLE_TEST_DEVICE picks the device.
import { startTestEngine } from "../electron/host/engine/testing/engine";
import { type NodeSketch, render, sketch } from "../electron/host/pipeline/testing/graphs";
import { pythonFigures } from "./support/python";
import { printBudgets, printComparisons, race } from "./support/report";

interface Job {
  /** As the peer's script calls it. */
  name: string;
  /** Nodes after the poem `made`, whose node `x` has the numbers. They end in the Output `out`. */
  nodes: Record<string, NodeSketch>;
  /** What `out` must be for evenly spread random numbers from 0 to 1. */
  expected: number;
  count?: number;
  /** Against the peer on a GPU. Without one, the goal is 1.3 times the time to read the input once. */
  gpuTarget?: number;
}

const engine = await startTestEngine();
const isGpu = engine.device.type === "gpu";
const COUNT = 2 ** (isGpu ? 28 : 25);

const later: NodeSketch = ["@poem", undefined, { domain: 1 }];
const out = (value: string): NodeSketch => ["@output", undefined, { value }, { label: "out" }];
const total = (how: number, value = "<x.value"): NodeSketch => ["reduce", "later", { value, how }];
const last = (items: string): Record<string, NodeSketch> => ({
  end: ["@poem", undefined, { domain: 5 }],
  last: ["last_item", "end", { items }],
  out: out("<last.value"),
});

const JOBS: Job[] = [
  { name: "sum", nodes: { later, sum: total(0), out: out("<sum.result") }, expected: COUNT / 2 },
  {
    name: "argmax",
    nodes: { later, best: ["best_item", "later", { key: "<x.value" }], out: out("<best.key") },
    expected: 1,
  },
  {
    name: "row sums",
    nodes: {
      rows: ["reduce_lines", undefined, { values: "<x.value", shape: 2, length: 1024 }],
      ...last("<rows.result"),
    },
    expected: 512,
  },
  {
    name: "fused sum",
    nodes: {
      later,
      f: ["@formula", "later", { formula: "2*sqrt(v^2 + 1)", v: "<x.value" }],
      sum: total(0, "<f.result"),
      out: out("<sum.result"),
    },
    expected: COUNT * (Math.SQRT2 + Math.asinh(1)),
  },
  {
    name: "four statistics",
    nodes: {
      later,
      ...Object.fromEntries([2, 3, 4, 5].map((how) => [`s${how}`, total(how)])),
      ...Object.fromEntries(
        [2, 3, 4].map((how): [string, NodeSketch] => [
          `o${how}`,
          ["@output", undefined, { value: `<s${how}.result` }, { label: `${how}` }],
        ]),
      ),
      out: out("<s5.result"),
    },
    expected: Math.sqrt(1 / 12),
  },
  {
    name: "histogram",
    nodes: { later, bins: ["histogram", "later", { value: "<x.value", bins: 256 }], ...last("<bins.counts") },
    expected: COUNT / 256,
  },
  {
    name: "running sum",
    nodes: { scan: ["running_total", undefined, { values: "<x.value" }], ...last("<scan.totals") },
    expected: COUNT / 2,
    gpuTarget: 2,
  },
  {
    name: "sort",
    nodes: { sort: ["sort_items", undefined, { keys: "<x.value" }], ...last("<sort.keys") },
    expected: 1,
    count: COUNT / 4,
    gpuTarget: 0.5,
  },
  {
    name: "argsort",
    nodes: {
      sort: ["sort_items", undefined, { keys: "<x.value" }],
      end: ["@poem", undefined, { domain: 5 }],
      last: ["last_item", "end", { items: "<sort.index" }],
      key: ["gather", "end", { items: "<x.value", index: "<last.value" }],
      out: out("<key.value"),
    },
    expected: 1,
    count: COUNT / 4,
    gpuTarget: 0.5,
  },
];

async function time({ name, nodes, expected, count = COUNT }: Job): Promise<number> {
  const document = sketch({
    made: ["@poem", undefined, { domain: 2, count }],
    x: ["random_number", "made"],
    ...nodes,
  });
  const { values, report } = await render(engine, document, { fresh: true });
  const [result = Number.NaN] = values.out ?? [];
  // One row of 1,024 random numbers strays by a few hundredths.
  if (!(Math.abs(result / expected - 1) < (name === "row sums" ? 0.08 : 0.01)))
    throw new Error(`${name} gave ${result}, not about ${expected}.`);
  const kernels = report.profile.filter(({ node }) => node !== "made" && node !== "end");
  if (process.env.QUIBBLE_VERBOSE)
    console.log(name, kernels.map(({ node, ms }) => `${node} ${ms.toFixed(3)}`).join(", "));
  return kernels.reduce((sum, { ms }) => sum + ms, 0);
}

const ours = await race(
  isGpu ? 11 : 5,
  JOBS.map((job) => () => time(job)),
);
await engine.dispose();

const peerName = isGpu ? "CuPy" : "PyOpenCL";
const peer = pythonFigures("streams-peer.py", peerName, [peerName, String(COUNT)]);
const rows = JOBS.map((job, index) => ({ job, work: job.name, oursMs: ours[index] ?? 0 }));
const title = `2^${Math.log2(COUNT)} floats (a quarter of that to sort) on ${engine.device.name}`;
printComparisons(
  title,
  peerName,
  rows.map((row) => ({ ...row, peerMs: peer[row.work], target: isGpu ? row.job.gpuTarget : 2 })),
);
const readMs = peer.sum;
if (isGpu && readMs) {
  const bounded = rows.filter(({ job }) => !job.gpuTarget);
  printBudgets(
    "The same against reading the input once (CuPy's sum)",
    bounded.map(({ work, oursMs }) => ({ work, value: oursMs / readMs, unit: "reads", most: 1.3 })),
  );
}
