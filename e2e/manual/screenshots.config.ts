import { defineConfig } from "@playwright/test";
import tests from "../../playwright.config";

export default defineConfig({
  ...tests,
  testDir: ".",
  testMatch: "screenshots.ts",
  globalSetup: "../support/display.ts",
  outputDir: "../../test-results",
});
