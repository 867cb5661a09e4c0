// Times each feature of the built command line as a whole process, at its usual size and at ten times that.
// Kernels are built beforehand. Words on the command line pick rows.
import { readdirSync } from "node:fs";
import { PNG } from "pngjs";
import { stillWriter } from "../electron/host/media/stills";
import {
  generatedGraph,
  generatedPhoto,
  generatedScribble,
  generatedTable,
  photoGraph,
  pixelsOf,
  tableGraph,
} from "./support/generated";
import { quibble } from "./support/processes";
import { type Cost, check, compareSizes, printScalingTitle, printSteepestGrowth } from "./support/scaling";
import { checkPngSize, folder, frameCountOf, pathOf, read, written } from "./support/scratch";

const run = (words: string): ReturnType<typeof quibble> => quibble(folder, ...words.split(" "));
const writeStill = stillWriter();
const sizeOption = (megapixels: number): string => `--size ${Object.values(pixelsOf(megapixels)).join("x")}`;
const nodeCountOf = (name: string): number => Object.keys(JSON.parse(read(name).toString()).nodes).length;

const built = new Set<string>();
/** The first use of each `kind` runs twice, so that the time is that of a run with its kernels built. */
async function warm(kind: string, words: string): ReturnType<typeof quibble> {
  if (!built.has(kind)) await run(words);
  built.add(kind);
  return run(words);
}

written("small.qgraph", generatedGraph(10, { versesPerPoem: 9, animated: true }));

async function readPhoto(extension: string, megapixels: number): Promise<Cost> {
  const photo = generatedPhoto(pixelsOf(megapixels));
  await writeStill(pathOf(`photo.${extension}`), photo);
  written("photo.qgraph", photoGraph(`photo.${extension}`));
  const cost = await warm("photo", "run photo.qgraph --size 160x90 -o small.png");
  const { data, width } = PNG.sync.read(read("small.png"));
  const [red = 0, green = 0] = data.subarray(4 * (45 * width + 40));
  check(Math.hypot(red - 66, green - 127) < 6, `the photo has ${red}, ${green} where it should have 66, 127`);
  return cost;
}

async function writeAnimation(name: string, frameCount: number): Promise<Cost> {
  return warm("small", `run small.qgraph --size 640x360 --frames 0..${frameCount - 1} -o ${name}`);
}

printScalingTitle("Text and graphs");
await compareSizes("compile 500 calls", 500, async (callCount) => {
  written("calls.qbl", generatedScribble(callCount).text);
  const cost = await run("compile calls.qbl");
  check(cost.stdout.split("+=").length === callCount + 1, "calls are missing");
  return cost;
});
await compareSizes("run a scribble of 100 calls", 100, async (callCount) => {
  const { text, total } = generatedScribble(callCount);
  written("calls.qbl", text);
  const cost = await warm(text, "run calls.qbl --arg data=[0,1] --json");
  check(JSON.parse(cost.stdout).buffers.data[1] === total + 1, "the sum differs");
  return cost;
});
await compareSizes("import 500 calls", 500, async (callCount) => {
  written("calls.qbl", generatedScribble(callCount).text);
  const cost = await run("import calls.qbl -o imported.qgraph");
  check(nodeCountOf("imported.qgraph") > callCount, "calls are missing");
  return cost;
});
await compareSizes("run a graph of 200 nodes", 200, async (nodeCount) => {
  const document = generatedGraph(nodeCount);
  written("graph.qgraph", document);
  const cost = await warm(`graph ${nodeCount}`, "run graph.qgraph --json -o graph.png");
  checkPngSize("graph.png", document);
  return cost;
});
await compareSizes("export 200 nodes", 200, async (nodeCount) => {
  written("graph.qgraph", generatedGraph(nodeCount));
  const cost = await run("export graph.qgraph --host c -o exported");
  check(read("exported/graph.qbl").toString().split("@VCALL").length > 0.9 * nodeCount, "verses are missing");
  return cost;
});
await compareSizes("export 200 nodes flattened", 200, async (nodeCount) => {
  written("graph.qgraph", generatedGraph(nodeCount));
  const cost = await run("export graph.qgraph --flatten -o exported");
  check(read("exported/graph.qbl").toString().split("__poem").length > nodeCount / 25, "poems are missing");
  return cost;
});
await compareSizes("import an export of 200 nodes", 200, async (nodeCount) => {
  written("graph.qgraph", generatedGraph(nodeCount));
  await run("export graph.qgraph -o exported");
  const cost = await run("import exported/graph.qbl -o imported.qgraph");
  check(nodeCountOf("imported.qgraph") === nodeCountOf("graph.qgraph"), "it is another graph");
  return cost;
});

printScalingTitle("Tables");
await compareSizes("read 100,000 rows of CSV", 100_000, async (rowCount) => {
  const { text, unitCount, unitSum } = generatedTable(rowCount);
  written("table.qgraph", tableGraph(written("table.csv", text)));
  const cost = await warm("table", "run table.qgraph --json");
  const { count, sum } = JSON.parse(cost.stdout).values;
  check(count === unitCount && sum === unitSum, `${count} values have the sum ${sum}`);
  return cost;
});
await compareSizes("write 100,000 rows of CSV", 100_000, async (count) => {
  const wires = { a: { node: "list", socket: "index" } };
  written("list.qgraph", {
    ...photoGraph(""),
    nodes: {
      list: { type: "@poem", x: 0, y: 0, values: { domain: 2, count } },
      part: { type: "divide", parent: "list", x: 0, y: 0, wires, values: { b: 7 } },
      out: { type: "@output", x: 0, y: 0, wires: { value: { node: "part", socket: "result" } } },
    },
  });
  const cost = await warm("list", "run list.qgraph -o list.csv");
  const rows = read("list.csv").toString().trim().split("\r\n");
  check(rows.length === count + 1 && Math.abs(Number(rows[count]) - (count - 1) / 7) < 0.1, "rows differ");
  return cost;
});

printScalingTitle("Pictures");
for (const extension of ["jpg", "png"])
  await compareSizes(`read a ${extension} of 4 megapixels`, 4, (megapixels) =>
    readPhoto(extension, megapixels),
  );
for (const [extension, pattern] of Object.entries({ png: /^.PNG/, jpg: /^\xff\xd8/, webp: /^RIFF/ })) {
  await compareSizes(`write a ${extension} of 2 megapixels`, 2, async (megapixels) => {
    const cost = await warm("small", `run small.qgraph ${sizeOption(megapixels)} -o out.${extension}`);
    check(pattern.test(read(`out.${extension}`).toString("latin1", 0, 4)), "it is another format");
    if (extension === "png") checkPngSize("out.png", pixelsOf(megapixels));
    return cost;
  });
}

printScalingTitle("Animations, at 640 × 360");
await compareSizes("write 30 numbered PNGs", 30, async (frameCount) => {
  const cost = await writeAnimation("frame.png", frameCount);
  check(
    readdirSync(folder).filter((name) => name.startsWith("frame")).length === frameCount,
    "frames are missing",
  );
  return cost;
});
await compareSizes("write a GIF of 30 frames", 30, async (frameCount) => {
  const cost = await writeAnimation("out.gif", frameCount);
  check(
    read("out.gif").toString("latin1").split("\0\x21\xf9\x04").length === frameCount + 1,
    "frames are missing",
  );
  return cost;
});
await compareSizes("write an MP4 of 30 frames", 30, async (frameCount) => {
  const cost = await writeAnimation("out.mp4", frameCount);
  check((await frameCountOf("out.mp4")) === frameCount, "frames are missing");
  return cost;
});
printSteepestGrowth();
