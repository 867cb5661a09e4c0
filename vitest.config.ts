import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{shared,electron,renderer,scripts,assets,docs}/**/*.test.{ts,tsx}"],
    // Device tests wait for the driver's compiler, which takes seconds on a small or busy machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
