import { fail } from "#shared/protocol/diagnostic-error";
import type { DeviceInfo } from "#shared/protocol/engine";
import { formatTable, printDiagnostics, printLines } from "../print";
import { withEngine } from "../session";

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

export function listDevices({ json }: { json?: boolean }): Promise<void> {
  return withEngine(undefined, async (session) => {
    const { devices, broken, advice } = await session.devices;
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
    if (json) printLines([JSON.stringify(devices, null, 2)]);
    if (devices.length === 0) fail("no-device", "No OpenCL device was found.", { hint: advice });
    const heading = ["#", "Device", "Type", "Platform", "OpenCL C", "Units", "Memory"];
    if (!json) printLines(formatTable([heading, ...devices.map(rowOf)], [0, 5, 6]));
  });
}
