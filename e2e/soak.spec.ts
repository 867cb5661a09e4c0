import { Soak, soakLaunch } from "./soak/soak";
import { trendsOf } from "./soak/trends";
import { expect, test } from "./support/test";

// The short form of bench/soak.ts. Code is still being optimised this early, so memory gets more slack.
test("sliders, rebuilds and playback show no stale picture and leak nothing", async ({ launch, folder }) => {
  test.slow();
  const app = await launch(soakLaunch(folder));
  const length = { moveCount: 400, rebuildCount: 12, playbackSeconds: 8, readingCount: 4 };
  for await (const stage of Soak.run(app, length)) {
    const trends = trendsOf(stage, { processMib: 60, heapMib: 4 });
    expect(
      trends.filter(({ hasLevelledOff }) => !hasLevelledOff),
      stage.name,
    ).toEqual([]);
  }
});
