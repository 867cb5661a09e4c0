// What the built app uses while nobody touches it, over all its processes.
import { setTimeout as sleep } from "node:timers/promises";
import { examplePath } from "../e2e/support/app";
import startDisplay from "../e2e/support/display";
import { type BareApp, withBareApp } from "./support/bare-app";
import { costWithin, untilQuiet } from "./support/processes";
import { type Budget, printBudgets } from "./support/report";

/** Watching starts after a lull this long. V8 then still collects garbage a few times, which is counted. */
const QUIET_MS = 2000;
const WATCH_MS = 20_000;
const NEXT_RUN = `new Promise((done) => quibble.on("preview", ({ report }) => report && done()))`;

const rows: Budget[] = [];

async function watch({ pid, call }: BareApp, state: string): Promise<void> {
  await untilQuiet(pid, QUIET_MS);
  await call(
    "inPage",
    `void (globalThis.runs = [], quibble.on("preview", ({ report }) => report && runs.push(0)))`,
  );
  const { ms, cpuMs } = await costWithin(pid, () => sleep(WATCH_MS));
  rows.push(
    { work: `${state}, processor`, value: (100 * cpuMs) / ms, unit: "% of a core", most: 1 },
    { work: `${state}, kernels`, value: await call("inPage", "runs.length"), unit: "runs", most: 0 },
  );
}

process.on("exit", await startDisplay());
await withBareApp(examplePath("first-picture"), (app) => watch(app, "a still graph"));
await withBareApp(examplePath("lava-lamp"), async (app) => {
  await app.call("inPage", NEXT_RUN);
  await app.call("hide");
  await watch(app, "playing, but hidden");
  await app.call("show");
  await app.call("inPage", NEXT_RUN);
  await app.call("clickMenu", "time.play");
  await watch(app, "a paused animation");
});
printBudgets("An idle window", rows);
process.exit();
