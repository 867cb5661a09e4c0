import type { Launch } from "#shared/plan/types";
import type { Device } from "../devices";
import { refuse } from "../failure";
import type { Kernel } from "../programs/program";

export interface WorkSize {
  /** A whole number of work groups. */
  global: number[];
  local: number[];
}

export function volume(sizes: readonly number[]): number {
  return sizes.reduce((product, size) => product * size, 1);
}

function largestDivisor(count: number, limit: number): number {
  let divisor = Math.max(1, Math.min(count, Math.floor(limit)));
  while (count % divisor !== 0) divisor--;
  return divisor;
}

/** A CPU wants several groups for each core; a GPU wants 256 items, 32 abreast. */
function preferredLocal(global: number[], { info }: Device): number[] {
  if (info.type !== "cpu") return global.length === 1 ? [256] : [32, 8, 1];
  return [Math.max(1, Math.min(64, Math.floor(volume(global) / (4 * info.computeUnits)))), 1, 1];
}

function checkExact(launch: Launch, global: number[], local: number[], device: Device): void {
  const { info, maxWorkItemSizes } = device;
  const needs = `"${launch.kernel}" needs work groups of ${local.join("×")}`;
  if (volume(local) > info.maxWorkGroupSize) {
    refuse(
      "launch",
      `${needs}, but ${info.name} allows at most ${info.maxWorkGroupSize} items in one.`,
      launch,
    );
  }
  if (local.some((size, axis) => size > (maxWorkItemSizes[axis] ?? 1))) {
    refuse("launch", `${needs}, but ${info.name} allows at most ${maxWorkItemSizes.join("×")}.`, launch);
  }
  if (!launch.padded && global.some((size, axis) => size % (local[axis] as number) !== 0)) {
    refuse("launch", `${needs}, which do not divide its ${global.join("×")} items.`, launch);
  }
}

export function chooseWorkSize(
  launch: Launch,
  global: number[],
  asked: number[] | undefined,
  kernel: Pick<Kernel, "maxWorkGroupSize" | "requiredLocal">,
  device: Device,
): WorkSize {
  const exact = (launch.exactLocal ? asked : undefined) ?? kernel.requiredLocal;
  const wanted = exact ?? asked ?? preferredLocal(global, device);
  let local = global.map((_, axis) => Math.max(1, wanted[axis] ?? 1));
  if (exact) {
    // Only the device's limits count here: NVIDIA reports a lower one for kernels than it accepts.
    checkExact(launch, global, local, device);
  } else {
    let room = Math.min(kernel.maxWorkGroupSize, device.info.maxWorkGroupSize);
    local = local.map((wish, axis) => {
      const limit = Math.min(wish, room, device.maxWorkItemSizes[axis] ?? 1);
      const size = launch.padded && !launch.offset ? limit : largestDivisor(global[axis] as number, limit);
      room = Math.floor(room / size);
      return size;
    });
  }
  const roundUp = (count: number, size: number): number => Math.ceil(count / size) * size;
  return { global: global.map((count, axis) => roundUp(count, local[axis] as number)), local };
}
