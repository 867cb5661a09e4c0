import { fail } from "#shared/protocol/diagnostic-error";
import type { DeviceInfo, DeviceList } from "#shared/protocol/engine";

/** Finds a device by its id, its index or part of its name. Without a wish it is the first. */
export function chooseDevice(list: DeviceList, wish?: string | number): DeviceInfo {
  const { devices } = list;
  const [first] = devices;
  if (!first) fail("no-device", "No OpenCL device was found.", { hint: list.advice });
  const text = String(wish ?? "").trim();
  if (text === "") return first;

  const part = text.toLowerCase();
  // A digit or two is an index, never part of a name; "4090" is a name.
  const found = /^\d{1,2}$/.test(text)
    ? devices[Number(text)]
    : (devices.find(({ id }) => id === text) ??
      devices.find(({ name }) => name.toLowerCase() === part) ??
      devices.find(({ type }) => type === part) ??
      devices.find(({ name }) => name.toLowerCase().includes(part)) ??
      devices.find(({ platform, vendor, version }) =>
        `${platform}\n${vendor}\n${version}`.toLowerCase().includes(part),
      ));
  if (found) return found;
  const choices = devices.map(({ index, name, platform }) => `${index}: ${name} (${platform})`).join("; ");
  return fail("unknown-device", `No device matches "${text}". The devices are ${choices}.`);
}
