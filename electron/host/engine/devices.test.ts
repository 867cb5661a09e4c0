import { describe, expect, onTestFinished, test, vi } from "vitest";
import { DiagnosticError } from "#shared/protocol/diagnostic-error";
import type { DeviceInfo, DeviceList } from "#shared/protocol/engine";
import { driverAdvice } from "./advice";
import { chooseDevice } from "./devices";
import { installedDrivers, onlyDrivers } from "./driver-files";
import { nodeProcess } from "./node-process";
import { createEngine } from "./supervisor";
import { engineEntry } from "./testing/engine";
import { ownEngine, scratchDirectory } from "./testing/lifetime";
import { buildFixture } from "./testing/native";
import { bodyPlan, failureOf, intsOf, jobOf, reportOf } from "./testing/plans";

describe("chooseDevice", () => {
  const devices = [
    { name: "GeForce RTX 4090", platform: "NVIDIA CUDA", type: "gpu" },
    {
      name: "pthread-znver3-Ryzen 5",
      platform: "Portable Computing Language",
      type: "cpu",
      version: "OpenCL 3.0 PoCL",
    },
  ].map((device, index) => ({ ...device, index, id: `${device.platform}/${device.name}` }) as DeviceInfo);
  const list: DeviceList = { devices, broken: [] };

  test.each([
    [undefined, 0],
    [1, 1],
    ["1", 1],
    ["4090", 0],
    [" RYZEN ", 1],
    ["cpu", 1],
    ["pocl", 1],
    ["nvidia", 0],
    [devices[1]!.id, 1],
  ])("%j is device %i", (wish, index) => expect(chooseDevice(list, wish).index).toBe(index));

  test.each(["5", "radeon"])("%j is refused with the list", (wish) => {
    expect(() => chooseDevice(list, wish)).toThrow(DiagnosticError);
    expect(() => chooseDevice(list, wish)).toThrow(/0: GeForce RTX 4090 \(NVIDIA CUDA\); 1: pthread/);
  });
});

describe("listing", () => {
  async function engineWith(libraries: string[], spawn = nodeProcess(engineEntry())) {
    const cacheDirectory = scratchDirectory();
    const environment = await onlyDrivers(libraries, cacheDirectory);
    const engine = createEngine({ spawn, cacheDirectory, environment });
    onTestFinished(() => engine.dispose());
    return engine;
  }

  test("a device comes with its limits and what it tells the preprocessor", async () => {
    const { devices, broken, advice } = await (await ownEngine({ oclgrind: true })).listDevices();
    expect({ broken, advice }).toEqual({ broken: [], advice: undefined });
    expect(devices.map(({ index }) => index)).toEqual([...devices.keys()]);
    expect(devices.length).toBeGreaterThan(1);
    expect(devices.at(-1)).toMatchObject({
      id: "Oclgrind/Oclgrind Simulator",
      type: "other",
      maxWorkGroupSize: 1024,
      localMemoryBytes: 32768,
      target: { macros: { __IMAGE_SUPPORT__: "1" }, extensions: expect.arrayContaining(["cl_khr_fp64"]) },
    });
  });

  test("with no driver there is advice, and a run fails with it", async () => {
    const spawn = vi.fn(nodeProcess(engineEntry()));
    const engine = await engineWith([], spawn);
    const advice = driverAdvice(process.platform);
    expect(await engine.listDevices()).toEqual({ devices: [], broken: [], advice });
    expect(failureOf(await engine.run(jobOf("any", bodyPlan(""))))).toEqual({
      kind: "device",
      message: `No OpenCL device was found. ${advice}`,
    });
    expect(spawn).toHaveBeenCalledOnce();
  });

  test("an engine that cannot start blames no driver", async () => {
    const { devices, broken } = await (
      await engineWith(await installedDrivers({}), nodeProcess("absent.js"))
    ).listDevices();
    expect(devices).toEqual([]);
    expect(broken).toEqual([{ driver: "OpenCL", reason: expect.stringContaining("exit code 1") }]);
  });

  test.each([
    ["CRASH_ON_LOAD", "CRASH_ON_LOAD.so", "crashed"],
    ["CRASH_ON_DEVICES", "Bad Platform", "crashed"],
    ["HANG_ON_LOAD", "HANG_ON_LOAD.so", "did not answer"],
  ])("a driver with the fault %s is marked broken, and the others work", async (fault, driver, reason) => {
    const environment = await onlyDrivers(
      [buildFixture("bad-driver", scratchDirectory(), fault), ...(await installedDrivers({}))],
      scratchDirectory(),
    );
    const engine = await ownEngine({
      environment,
      listingTimeoutMs: fault === "HANG_ON_LOAD" ? 6000 : 60_000,
    });
    expect((await engine.listDevices()).broken).toEqual([
      { driver: expect.stringContaining(driver), reason: expect.stringContaining(reason) },
    ]);
    expect(intsOf(reportOf(await engine.runPlan(bodyPlan("out[0] = 3;"))))).toEqual([3]);
  });
});
