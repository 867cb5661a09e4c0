import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { engines } from "../../package.json";

const OLDEST_NODE = Number(engines.node.replace(">=", ""));

/** npm only warns of an older Node, on which the chunks would fail in obscure ways. */
const CHECK_NODE = `if (!process.versions.electron && parseInt(process.versions.node) < ${OLDEST_NODE}) {
  console.error("quibble: This is Node " + process.versions.node + ". Install Node ${OLDEST_NODE} or later.");
  process.exit(1);
}`;

/** Builds each entry as a program, `NAME.js`, that starts from bytecode and with the node library already parsed. */
export function quickStart(programs: Record<string, string>): Plugin {
  const input = {
    ...Object.fromEntries(Object.entries(programs).map(([name, entry]) => [`${name}-main`, entry])),
    "load-cached": "electron/bundling/load-cached.ts",
    "prepare-start": "electron/bundling/prepare-start.ts",
  };
  return {
    name: "quick-start",
    // `vm.Script`, which takes the bytecode, runs no modules.
    config: () => ({
      build: { rolldownOptions: { input, output: { format: "cjs", entryFileNames: "[name].js" } } },
    }),
    generateBundle(): void {
      const emit = (fileName: string, source: string): string =>
        this.emitFile({ type: "asset", fileName, source });
      emit("package.json", JSON.stringify({ type: "commonjs" }));
      for (const name of Object.keys(programs)) {
        const start = `require("./load-cached.js").load(require.resolve("./${name}-main.js"));`;
        emit(`${name}.js`, `#!/usr/bin/env node\n${CHECK_NODE}\n${start}\n`);
      }
    },
    writeBundle({ dir = "" }): void {
      const prepare = join(dir, "prepare-start.js");
      execFileSync(process.execPath, [prepare], { stdio: "inherit" });
      rmSync(prepare);
    },
  };
}
