import type { CDPSession } from "@playwright/test";
import type { UtilityProcess } from "electron";
import type { EngineStatistics } from "#shared/protocol/engine";
import type { EngineMessage } from "#shared/protocol/engine-messages";
import type { App } from "../support/app";
import { expectToRun } from "../support/documents";

declare global {
  var enginesStarted: UtilityProcess[];
}

/** By name. Those whose names end in `MiB` are memory, and the rest are counts. */
export type Readings = Record<string, number>;

const MIB = 2 ** 20;

/** Reads what each process of a running app holds. */
export class Gauges {
  private constructor(
    private readonly app: App,
    private readonly devTools: CDPSession,
  ) {}

  /** The app keeps its engine to itself, so this has it replaced by one whose start is overheard. */
  static async attach(app: App): Promise<Gauges> {
    await app.electron.evaluate(({ app, utilityProcess }) => {
      globalThis.enginesStarted = [];
      const { fork } = utilityProcess;
      utilityProcess.fork = new Proxy(fork, {
        apply(target, self, [entry, words, options]) {
          const execArgv = [...(options.execArgv ?? []), "--js-flags=--expose-gc"];
          enginesStarted.push(Reflect.apply(target, self, [entry, words, { ...options, execArgv }]));
          return enginesStarted.at(-1);
        },
      });
      process.getBuiltinModule("node:v8").setFlagsFromString("--expose-gc");
      const engine = app.getAppMetrics().find(({ name }) => name === "Quibble engine");
      process.kill(engine?.pid as number, "SIGKILL");
    });
    await expectToRun(app);
    const devTools = await app.page.context().newCDPSession(app.page);
    await devTools.send("Performance.enable");
    return new Gauges(app, devTools);
  }

  /** Call while nothing runs. Garbage is collected first in the page, the main process and the engine. */
  async read(): Promise<Readings> {
    await this.devTools.send("HeapProfiler.collectGarbage");
    const { metrics } = await this.devTools.send("Performance.getMetrics");
    const page = Object.fromEntries(metrics.map(({ name, value }) => [name, value]));
    const main = await this.app.electron.evaluate(async ({ app }) => {
      // An ordinary collection keeps the pages that it has emptied, which would read as growth.
      process.getBuiltinModule("node:vm").runInNewContext("gc({ type: 'major', flavor: 'last-resort' })");
      const engine = enginesStarted.at(-1) as UtilityProcess;
      const statistics = await new Promise<EngineStatistics>((resolve) => {
        engine.once("message", (message: EngineMessage) => {
          if (message.kind === "statistics") resolve(message.statistics);
        });
        engine.postMessage({ kind: "statistics" });
      });
      const { heapUsed } = process.memoryUsage();
      return { statistics, heapUsed, startCount: enginesStarted.length, processes: app.getAppMetrics() };
    });
    const { objects, bufferBytes, inputBytes } = main.statistics;
    const names: Record<string, string> = { Browser: "Main", Tab: "Page" };
    const readings: Readings = {};
    for (const { type, name, memory } of main.processes) {
      const key = `${name ?? names[type] ?? type} process, MiB`;
      readings[key] = (readings[key] ?? 0) + memory.workingSetSize / 1024;
    }
    return {
      ...readings,
      "Main heap, MiB": main.heapUsed / MIB,
      "Page heap, MiB": (page.JSHeapUsedSize as number) / MIB,
      "Device buffers and inputs, MiB": (bufferBytes + inputBytes) / MIB,
      "Page nodes": page.Nodes as number,
      "Page listeners": page.JSEventListeners as number,
      "Engine starts": main.startCount,
      ...Object.fromEntries(Object.entries(objects).map(([kind, count]) => [`OpenCL ${kind}`, count])),
    };
  }
}
