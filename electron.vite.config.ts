import react from "@vitejs/plugin-react";
import { defineConfig } from "electron-vite";
import { quickStart } from "./electron/bundling/quick-start";

const entries = {
  index: "electron/main/index.ts",
  "codec-worker": "electron/host/media/codec-worker.ts",
  "relay-worker": "electron/engine/remote/relay-worker.ts",
};
const programs = { cli: "electron/cli/main.ts", engine: "electron/engine/main.ts" };

// The same code runs on Node 26 and in Electron. These are what the oldest in use, 41, has inside.
const NODE = "node24";
const CHROME = "chrome146";

export default defineConfig({
  main: {
    plugins: [quickStart(programs)],
    build: {
      target: NODE,
      rolldownOptions: {
        input: entries,
        output: {
          // Code finds the engine's entry beside itself, whichever chunk it is in.
          chunkFileNames: "[name]-[hash].js",
        },
      },
    },
  },
  preload: {
    build: {
      target: NODE,
      // A sandboxed preload script cannot be an ES module.
      rolldownOptions: { input: "electron/preload/index.ts", output: { format: "cjs" } },
    },
  },
  renderer: {
    root: "renderer",
    plugins: [react()],
    worker: { format: "es" },
    build: {
      target: CHROME,
      minify: true,
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 4000,
      rolldownOptions: {
        input: "renderer/index.html",
        // Libraries carry directives for React's server and compiler, which this page does not use.
        onwarn: (warning, warn) => warning.code === "MODULE_LEVEL_DIRECTIVE" || warn(warning),
      },
    },
  },
});
