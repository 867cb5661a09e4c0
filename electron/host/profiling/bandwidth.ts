import type { RunPlan } from "#shared/plan/types";
import { fail } from "#shared/protocol/diagnostic-error";
import type { DeviceInfo } from "#shared/protocol/engine";
import type { Workbench } from "./workbench";

/** Well beyond the caches of each kind of device. A simulator has none, and is slow. */
const BYTE_LENGTHS: Record<DeviceInfo["type"], number> = {
  gpu: 2 ** 28,
  accelerator: 2 ** 26,
  cpu: 2 ** 27,
  other: 2 ** 16,
};

const SOURCE = `
__kernel void fill(__global uint4 *to){ to[get_global_id(0)] = (uint4)(get_global_id(0)); }
__kernel void copy(__global uint4 *to, __global const uint4 *from){ to[get_global_id(0)] = from[get_global_id(0)]; }`;

function copyPlan(byteLength: number): RunPlan {
  const task = (kernel: string, written: string, ...reads: string[]): RunPlan["tasks"][number] => {
    const buffers = [written, ...reads].map((buffer) => ({ kind: "buffer", buffer }) as const);
    const launch = {
      node: kernel,
      program: "copy",
      kernel,
      arguments: buffers,
      global: [byteLength / 16],
      local: [256],
    };
    return { reads, writes: [written], steps: [{ kind: "launch", ...launch }] };
  };
  return {
    programs: { copy: { source: SOURCE, defines: {}, flags: [] } },
    buffers: { from: { byteLength }, to: { byteLength } },
    tasks: [task("fill", "from"), task("copy", "to", "from")],
    outputs: [],
  };
}

/** The bytes read and written each second by the quickest of some plain copies. */
export async function measureBandwidth(bench: Workbench): Promise<number> {
  const { engine, device, signal } = bench.parts;
  const room = Math.min(device.maxBufferBytes, device.globalMemoryBytes / 8);
  const byteLength = Math.min(BYTE_LENGTHS[device.type], 2 ** Math.floor(Math.log2(room)));
  const job = {
    tag: 0,
    plan: copyPlan(byteLength),
    parameters: {},
    inputs: {},
    deviceId: device.id,
    freshNode: "copy",
  };
  const copy = async (): Promise<number> => {
    const outcome = await engine.run(job, { signal });
    signal.throwIfAborted();
    if (outcome.status !== "done")
      fail("no-bandwidth", `The memory speed of ${device.name} could not be measured.`);
    return outcome.report.profile.at(-1)?.ms ?? 0;
  };
  const [times = []] = await bench.race([copy], 300);
  return (2 * byteLength * 1000) / Math.min(...times);
}
