import type { DeviceInfo } from "./engine";

/** Its name, with the number that tells the second of two like devices from the first. */
export function distinctName({ id, name }: Pick<DeviceInfo, "id" | "name">): string {
  return name + (/ #\d+$/.exec(id)?.[0] ?? "");
}
