import { join } from "node:path";
import type { RunPlan } from "#shared/plan/types";
import { END_OF_PRINTING, type EngineMessage, HOST_PID_VARIABLE } from "#shared/protocol/engine-messages";
import { buffer, ints, launch, planOf, task } from "../electron/host/engine/testing/plans";
import { root } from "../scripts/setup/terminal.mjs";
import { type App, expect, test } from "./support/test";

/** Runs a plan on the CPU in a utility process of its own, and returns its first output and what it printed. */
function runInUtilityProcess(app: App, plan: RunPlan) {
  const entry = join(root, "out", "main", "engine.js");
  const request = {
    plan,
    entry,
    cacheDirectory: app.folder,
    variable: HOST_PID_VARIABLE,
    end: END_OF_PRINTING,
  };
  return app.electron.evaluate(async ({ utilityProcess }, text) => {
    const { plan, entry, cacheDirectory, variable, end } = JSON.parse(text);
    const env = { ...process.env, [variable]: String(process.pid) };
    const child = utilityProcess.fork(entry, [], { env, stdio: ["ignore", "pipe", "ignore"] });
    const printed = new Promise<string>((resolve) => {
      let all = "";
      child.stdout!.on("data", (chunk) => {
        all += chunk;
        if (all.endsWith(end)) resolve(all.slice(0, -end.length));
      });
    });
    child.postMessage({ kind: "start", cacheDirectory, skippedPlatforms: [], warm: false });
    const values = await new Promise<number[]>((resolve, reject) => {
      child.on("exit", (code) => reject(new Error(`The engine ended with ${code}.`)));
      child.on("message", (message: EngineMessage) => {
        if (message.kind === "started") {
          const deviceId = message.list.devices.find(({ type }) => type === "cpu")!.id;
          child.postMessage({
            kind: "run",
            job: { plan, deviceId, parameters: {}, inputKeys: {}, prints: true },
          });
        } else if (message.kind === "outcome" && message.outcome.status === "done") {
          resolve([...new Int32Array(message.outcome.report.outputs[0]!.bytes.buffer)]);
        } else if (message.kind !== "listing" && message.kind !== "activity") {
          reject(new Error(JSON.stringify(message)));
        }
      });
    });
    return { values, printed: await printed };
  }, JSON.stringify(request));
}

test("a buffer over 1 GiB works on the CPU inside Electron", async ({ launch: launchApp }) => {
  const count = 2 ** 28 + 1000;
  const source = `
    __kernel void mark(__global int *big) { big[0] = 3; big[${count - 1}] = 4; }
    __kernel void ends(__global int *big, __global int *out) { out[0] = big[0]; out[1] = big[${count - 1}]; }`;
  const tasks = [
    task([], ["big"], launch("mark", 1, [buffer("big")], { padded: false })),
    task(["big"], ["out"], launch("ends", 1, [buffer("big"), buffer("out")], { padded: false })),
  ];
  const plan = planOf(source, { big: ints(count), out: ints(2) }, tasks, ["out"]);
  expect((await runInUtilityProcess(await launchApp(), plan)).values).toEqual([3, 4]);
});

test("nothing that a kernel prints is lost inside Electron", async ({ launch: launchApp }) => {
  const source = '__kernel void say(__global int *out) { printf("a line\\n"); }';
  const say = launch("say", 20_000, [buffer("out")], { padded: false, local: [1] });
  const plan = planOf(source, { out: ints(0) }, [task([], ["out"], say)], ["out"]);
  expect((await runInUtilityProcess(await launchApp(), plan)).printed).toHaveLength(7 * 20_000);
});
