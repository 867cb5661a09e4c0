import { fail } from "#shared/protocol/diagnostic-error";
import type { DeviceInfo } from "#shared/protocol/engine";
import type { RunOptions } from "../options";
import { formatTable, printDiagnostics, printLines } from "../print";
import { withEngine } from "../session";
import { serverWarning } from "../team";

function rowOf(device: DeviceInfo): string[] {
  const { cVersion } = device.target;
  return [
    String(device.index),
    device.name,
    device.type.length === 3 ? device.type.toUpperCase() : device.type,
    device.platform,
    (cVersion / 100).toFixed(1),
    String(device.computeUnits),
    `${(device.globalMemoryBytes / 2 ** 30).toFixed(1)} GiB`,
  ];
}

export function listDevices({ json, remote = [] }: Pick<RunOptions, "json" | "remote">): Promise<void> {
  return withEngine({ remote }, async (session) => {
    const states = await Promise.all(remote.map((address) => session.engine.servers.settled(address)));
    const { devices, broken, advice } = await session.engine.listDevices();
    session.signal.throwIfAborted();
    printDiagnostics(
      broken.map(({ driver, reason }) => {
        return {
          severity: "warning",
          code: "broken-driver",
          message: `The driver ${driver} was left out: ${reason}`,
        };
      }),
    );
    printDiagnostics(states.flatMap((state) => (state?.status === "failed" ? serverWarning(state) : [])));
    if (json) printLines([JSON.stringify(devices, null, 2)]);
    if (devices.length === 0) fail("no-device", "No OpenCL device was found.", { hint: advice });
    const heading = ["#", "Device", "Type", "Platform", "OpenCL C", "Units", "Memory"];
    if (!json) printLines(formatTable([heading, ...devices.map(rowOf)], [0, 5, 6]));
  });
}
