// A long day in the built app. It fails if a stale picture is shown, or if any process's memory or
// OpenCL objects do not level off. Run `npm run build` first.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Soak, soakLaunch } from "../e2e/soak/soak";
import { trendsOf } from "../e2e/soak/trends";
import { App } from "../e2e/support/app";
import startDisplay from "../e2e/support/display";

const LENGTH = { moveCount: 10_000, rebuildCount: 500, playbackSeconds: 30 * 60, readingCount: 20 };
const SLACK = { processMib: 10, heapMib: 2 };

const stopDisplay = await startDisplay();
const folder = mkdtempSync(join(tmpdir(), "quibble-soak-"));
let app: App | undefined;
try {
  app = await App.launch(folder, soakLaunch(folder));
  for await (const stage of Soak.run(app, LENGTH)) {
    console.log(
      `\n${stage.name}: ${stage.pictureCount} pictures in ${stage.seconds.toFixed(0)} s, none stale`,
    );
    console.log(`  ${"".padEnd(34)}   first   medians of the four quarters`);
    for (const { name, levels, hasLevelledOff } of trendsOf(stage, SLACK)) {
      const figures = levels.map((level) => level.toFixed(name.endsWith("MiB") ? 1 : 0).padStart(8));
      console.log(`  ${name.padEnd(34)}${figures.join("")}${hasLevelledOff ? "" : "   STILL GROWING"}`);
      if (!hasLevelledOff) process.exitCode = 1;
    }
  }
} finally {
  await app?.kill();
  stopDisplay();
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
