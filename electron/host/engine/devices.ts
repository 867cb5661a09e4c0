import { fail } from "#shared/protocol/diagnostic-error";
import type { DeviceInfo, DeviceList } from "#shared/protocol/engine";

/** Finds a device by its id, its index or part of its name. */
export function findDevice(devices: readonly DeviceInfo[], wish: string): DeviceInfo | undefined {
  const text = wish.trim();
  const part = text.toLowerCase();
  // A digit or two is an index, never part of a name; "4090" is a name.
  if (/^\d{1,2}$/.test(text)) return devices[Number(text)];
  return (
    devices.find(({ id }) => id === text) ??
    devices.find(({ name }) => name.toLowerCase() === part) ??
    devices.find(({ type }) => type === part) ??
    devices.find(({ name }) => name.toLowerCase().includes(part)) ??
    devices.find(({ platform, vendor, version }) =>
      `${platform}\n${vendor}\n${version}`.toLowerCase().includes(part),
    )
  );
}

/** Without a wish it is the first. Throws a `DiagnosticError` if there is none. */
export function chooseDevice({ devices, advice }: DeviceList, wish?: string | number): DeviceInfo {
  const [first] = devices;
  if (!first) fail("no-device", "No OpenCL device was found.", { hint: advice });
  const text = String(wish ?? "").trim();
  const found = text === "" ? first : findDevice(devices, text);
  if (found) return found;
  const choices = devices.map(({ index, name, platform }) => `${index}: ${name} (${platform})`).join("; ");
  return fail("unknown-device", `No device matches "${text}". The devices are ${choices}.`);
}
