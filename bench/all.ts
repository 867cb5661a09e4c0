// Runs every benchmark in this folder, or those named, one after another. The soak takes most of an
// hour, so it runs only when named.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const self = fileURLToPath(import.meta.url);
const known = readdirSync(dirname(self))
  .filter((file) => file.endsWith(".ts") && file !== basename(self))
  .map((file) => basename(file, ".ts"))
  .sort((a, b) => Number(b === "workloads") - Number(a === "workloads"));
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${known.join(", ")}.`);
  process.exit(2);
}

const failed = (asked.length > 0 ? asked : known.filter((name) => name !== "soak")).filter((name) => {
  console.log(`\n=== ${name} ===`);
  return (
    spawnSync(process.execPath, [...process.execArgv, join(dirname(self), `${name}.ts`)], {
      stdio: "inherit",
    }).status !== 0
  );
});
if (failed.length > 0) console.error(`\nThese did not finish: ${failed.join(", ")}.`);
process.exitCode = Number(failed.length > 0);
