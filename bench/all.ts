// Runs every benchmark in this folder, or those named, one after another, and sums up their targets.
import { fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Verdict } from "./support/report";

/** Runs only when named, since it takes most of an hour. */
const LONG = "soak";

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

const verdicts: (Verdict & { name: string })[] = [];
const failed: string[] = [];
for (const name of asked.length > 0 ? asked : known.filter((each) => each !== LONG)) {
  console.log(`\n=== ${name} ===`);
  const child = fork(join(dirname(self), `${name}.ts`));
  child.on("message", (verdict: Verdict) => verdicts.push({ ...verdict, name }));
  const [status] = await once(child, "close");
  if (status !== 0) failed.push(name);
}

const missed = verdicts.filter(({ isMet }) => !isMet);
console.log(`\n=== ${verdicts.length - missed.length} of ${verdicts.length} targets met ===`);
for (const { isMet, name, work, measured, target } of verdicts)
  console.log(
    `${isMet ? "met   " : "MISSED"}  ${name.padEnd(15)} ${work.padEnd(64)} ${measured} (${target})`,
  );
if (failed.length > 0) console.error(`\nThese did not finish: ${failed.join(", ")}.`);
process.exitCode = Number(failed.length > 0);
