import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base } from "@playwright/test";
import { App, type LaunchOptions } from "./app";

export { expect } from "@playwright/test";
export { type App, examplePath } from "./app";

interface Fixtures {
  /** A temporary folder for the test's files. The app's settings and state lie in it too. */
  folder: string;
  /** A second launch finds what the first left behind. */
  launch(options?: LaunchOptions): Promise<App>;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  folder: async ({}, use) => {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), "quibble-")));
    await use(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  },
  launch: async ({ folder }, use, testInfo) => {
    const apps: App[] = [];
    await use(async (options) => {
      const app = await App.launch(folder, options);
      apps.push(app);
      return app;
    });
    for (const app of apps) {
      if (testInfo.status !== testInfo.expectedStatus) {
        console.error(app.errors.join("\n"));
        await app.page
          .screenshot({ path: testInfo.outputPath("failure.png"), timeout: 5000 })
          .catch(() => {});
      }
      await app.kill();
    }
  },
});
