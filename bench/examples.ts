// Times every gallery example. In the built app: from opening it to its first picture with nothing built, the
// same with its kernels on disk, and a step of a slider. On the command line: to a PNG of 640 × 360, and
// to one of ten times as many pixels. Words on the command line pick examples.
import { readdirSync, readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { examplePath } from "../e2e/support/app";
import { assetsDirectory } from "../electron/host/paths";
import { pixelsOf } from "./support/generated";
import { quibble } from "./support/processes";
import { median } from "./support/report";
import {
  check,
  columns,
  compareSizes,
  isWanted,
  printScalingTitle,
  printSteepestGrowth,
} from "./support/scaling";
import { folder, pngSize } from "./support/scratch";
import { TimedApp } from "./support/timed-app";

const names = readdirSync(join(assetsDirectory, "examples"))
  .map((file) => parse(file))
  .filter(({ name, ext }) => ext === ".qgraph" && isWanted(name))
  .map(({ name }) => name);

const coldMs = new Map<string, number>();
await TimedApp.use(async (timed) => {
  for (const name of names) coldMs.set(name, (await timed.open(examplePath(name))).ms);
});

console.log("\nIn the window. An example finds built the poems that it shares with those above it.");
console.log(columns("", ["cold ms", "warm ms", "slider", "MB"]));
const rows: number[][] = [];
await TimedApp.use(async (timed) => {
  for (const name of names) {
    const { ms, peakMegabytes } = await timed.open(examplePath(name));
    const inspector = timed.page.getByRole("region", { name: "Inspector" });
    const slider = inspector.getByRole("spinbutton").first();
    const moved = (await slider.count()) > 0 ? await timed.nudge(slider) : undefined;
    rows.push([coldMs.get(name), ms, moved?.ms, peakMegabytes] as number[]);
    console.log(columns(name, rows.at(-1) ?? []));
  }
});
const medians = [0, 1, 2, 3].map((column) => median(rows.flatMap((row) => row[column] ?? [])));
console.log(columns("Median", medians));

printScalingTitle("On the command line, at 640 × 360 and at ten times the pixels");
for (const name of names) {
  const run = (...words: string[]): ReturnType<typeof quibble> =>
    quibble(folder, "run", examplePath(name), "--json", ...words);
  const hasPicture = readFileSync(examplePath(name), "utf8").includes('"@viewer"');
  // A preview has other poems than a picture that is scaled to a size.
  await run("--size", "640x360");
  await compareSizes(name, 0.2304, async (megapixels) => {
    const { width, height } = pixelsOf(megapixels);
    const cost = await run("--size", `${width}x${height}`, ...(hasPicture ? ["-o", "example.png"] : []));
    check(JSON.parse(cost.stdout).profile.length > 0, `${name} ran no kernel`);
    // A photo keeps its own proportions, so it may fill only one side.
    const size = hasPicture ? pngSize("example.png") : { width, height };
    check(size.width === width || size.height === height, `${name} has another size`);
    return cost;
  });
}
printSteepestGrowth();
