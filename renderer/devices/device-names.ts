import { Cpu, Gpu, type LucideIcon, Server } from "lucide-react";
import { distinctName } from "#shared/protocol/device-names";
import type { DeviceInfo } from "#shared/protocol/engine";
import { REMOTE_PLATFORM } from "#shared/protocol/servers";

/** Drivers pad names with trademarks and their own prefixes, which leave no room for the model. */
export function shortName(device: DeviceInfo): string {
  const name = distinctName(device);
  return name.replace(/^(pthread|cpu)-[^-]+(-avx\w+)?-|\((R|TM)\)/g, "").trim() || name;
}

export function iconOf(device: DeviceInfo | undefined): LucideIcon {
  if (device?.platform === REMOTE_PLATFORM) return Server;
  return device?.type === "gpu" ? Gpu : Cpu;
}

export const kindOf = ({ type }: DeviceInfo): string =>
  type === "cpu" || type === "gpu" ? type.toUpperCase() : "Device";
