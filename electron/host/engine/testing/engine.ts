import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import type { DeviceInfo } from "#shared/protocol/engine";
import { chooseDevice } from "../devices";
import { installedDrivers, onlyDrivers } from "../driver-files";
import { nodeProcess } from "../node-process";
import { createEngine } from "../supervisor";
import type { EngineOptions, SupervisedEngine } from "../types";

const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
const CACHE = join(ROOT, "node_modules/.cache/quibble-engine");
const OCLGRIND = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";

export interface TestEngine extends SupervisedEngine {
  /** The one asked for, else the one that `QUIBBLE_TEST_DEVICE` names, else the default. */
  device: DeviceInfo;
  deviceId: string;
  /** The bad accesses and races that Oclgrind has reported since the last call; "" if none. */
  oclgrindReport(): string;
}

let entry: string | undefined;

/** The path of the engine, bundled from its present source. */
export function engineEntry(): string {
  if (entry) return entry;
  const [bundle] = buildSync({
    entryPoints: [join(ROOT, "electron/engine/main.ts")],
    bundle: true,
    platform: "node",
    external: ["koffi"],
    write: false,
    // Only an engine for a server's device looks for a file beside itself.
    logOverride: { "empty-import-meta": "silent" },
  }).outputFiles;
  entry = join(
    CACHE,
    `engine-${createHash("sha256").update(bundle!.contents).digest("hex").slice(0, 16)}.cjs`,
  );
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(`${entry}.${process.pid}`, bundle!.text);
  renameSync(`${entry}.${process.pid}`, entry);
  return entry;
}

/** Starts the real engine process. Tests share one program cache, unless they name another. */
export async function startTestEngine({
  oclgrind = false,
  device: wish = oclgrind ? "Oclgrind" : process.env.QUIBBLE_TEST_DEVICE,
  ...options
}: Partial<EngineOptions> & { oclgrind?: boolean; device?: string } = {}): Promise<TestEngine> {
  // Oclgrind quotes source lines only for programs that it compiled, so it gets an empty cache.
  const scratch = oclgrind ? mkdtempSync(join(tmpdir(), "quibble-oclgrind-")) : undefined;
  const log = scratch && join(scratch, "report.txt");
  const checking = scratch && {
    ...(await onlyDrivers([...(await installedDrivers({})), OCLGRIND], scratch)),
    OCLGRIND_DATA_RACES: "1",
    OCLGRIND_LOG: log,
  };
  const engine = createEngine({
    spawn: nodeProcess(engineEntry()),
    cacheDirectory: scratch ?? CACHE,
    listingTimeoutMs: 120_000,
    ...options,
    environment: { ...checking, ...options.environment },
  });
  const dispose = async () => {
    await engine.dispose();
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  };

  let reportedLength = 0;
  try {
    const device = chooseDevice(await engine.listDevices(), wish);
    return {
      device,
      deviceId: device.id,
      listDevices: () => engine.listDevices(),
      run: (job, runOptions) => engine.run(job, runOptions),
      stop: () => engine.stop(),
      statistics: () => engine.statistics(),
      dispose,
      oclgrindReport() {
        const report = log && existsSync(log) ? readFileSync(log, "utf8").slice(reportedLength) : "";
        reportedLength += report.length;
        return report.trim();
      },
    };
  } catch (error) {
    await dispose();
    throw error;
  }
}
