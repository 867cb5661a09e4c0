// What keeping and showing the figures costs the window while a graph plays, with the Profile tab open.
// Run `npm run build` first.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ProfileHistory } from "#shared/profiling/history";
import type { PoemProfile } from "#shared/protocol/preview";
import { App } from "../e2e/support/app";
import startDisplay from "../e2e/support/display";
import { assetsDirectory } from "../electron/host/paths";
import { printBudgets } from "./support/report";

const PLAY_MS = 8000;
const TARGET = 0.03;

interface Played {
  wallMs: number;
  /** In the profiler's timers, with the rendering and layout that they cause. */
  shownMs: number;
  profiles: PoemProfile[][];
}

/** All that the profiler shows of a live graph starts from its timers of 500 ms. The script is text, since tsx adds helpers to functions. */
const WATCH = `new Promise((done) => {
  const played = { shownMs: 0, profiles: [] };
  const plain = setTimeout;
  globalThis.setTimeout = (work, delay) => plain(delay !== 500 ? work : async () => {
    document.body.offsetHeight;
    const start = performance.now();
    work();
    for (let turn = 0; turn < 8; turn++) await null;
    document.body.offsetHeight;
    played.shownMs += performance.now() - start;
  }, delay);
  quibble.on("preview", ({ report }) => report && played.profiles.push(report.profile));
  const start = performance.now();
  plain(() => done({ ...played, wallMs: performance.now() - start }), ${PLAY_MS});
})`;

const stopDisplay = await startDisplay();
const folder = mkdtempSync(join(tmpdir(), "quibble-bench-"));
let app: App | undefined;
try {
  app = await App.launch(folder, { files: [join(assetsDirectory, "examples", "lava-lamp.qgraph")] });
  const { page } = app;
  await page.locator(".time-badge").first().waitFor({ timeout: 60_000 });
  await page.getByRole("tab", { name: "Profile" }).click();
  if (await page.getByRole("button", { name: /^Play time/ }).isVisible()) await app.clickMenu("time.play");
  await page.waitForTimeout(2000);
  const { wallMs, shownMs, profiles } = await page.evaluate<Played>(WATCH);
  if (profiles.length === 0 || shownMs === 0) throw new Error("The graph did not play.");

  const history = new ProfileHistory();
  const startMs = performance.now();
  for (const profile of profiles) history.record(profile, 0);
  const keptMs = performance.now() - startMs;
  const share = (shownMs + keptMs) / wallMs;
  console.log(
    `${profiles.length} frames in ${wallMs.toFixed(0)} ms: keeping their figures took ${keptMs.toFixed(1)} ms and showing them ${shownMs.toFixed(1)} ms`,
  );
  printBudgets("During playback", [
    {
      work: "keeping and showing the profile",
      value: share * 100,
      unit: "% of the time",
      most: TARGET * 100,
    },
  ]);
} finally {
  await app?.kill();
  stopDisplay();
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
