import type { DeviceInfo } from "../protocol/engine";
import type { NodeFigures } from "./history";
import { sum } from "./statistics";

/** A launch this short is mostly the cost of starting it. */
const LAUNCH_MS = { cpu: 0.05, other: 0.015 };
/** Work items that keep one compute unit busy. */
const ITEMS_PER_UNIT = { cpu: 1, other: 256 };

export const bytesOf = ({ kernels }: NodeFigures): number =>
  sum(kernels.map(({ bufferBytes }) => bufferBytes));

export const perSecond = (count: number, ms: number): number => (ms > 0 ? (count * 1000) / ms : 0);

export interface Limit {
  kind: "launches" | "idle" | "memory" | "mixed" | "work";
  sentence: string;
}

/** What holds a poem back, judged from its time, its buffers and the device's bandwidth in bytes a second. */
export function whatLimits(figures: NodeFigures, device: DeviceInfo, bandwidth: number): Limit {
  const kind = device.type === "cpu" ? "cpu" : "other";
  const launchCount = sum(figures.kernels.map(({ passCount }) => passCount));
  if (figures.ms / launchCount < LAUNCH_MS[kind]) {
    const sentence =
      launchCount > 8
        ? `It is started ${launchCount} times with little to do each time, so starting it is most of its cost. Fewer, larger passes would help.`
        : "It has so little to do that starting it is most of its time. There is nothing to gain here.";
    return { kind: "launches", sentence };
  }
  const used = perSecond(bytesOf(figures), figures.ms) / bandwidth;
  if (used > 0.5) {
    const sentence =
      "It mostly waits for memory, so simpler nodes would not speed it up. Fusing it with a neighbouring poem would save a trip.";
    return { kind: "memory", sentence };
  }
  if (
    Math.max(...figures.kernels.map(({ itemCount }) => itemCount)) <
    device.computeUnits * ITEMS_PER_UNIT[kind]
  ) {
    const sentence =
      "It has too few items to keep the device busy. More items with fewer steps each would finish sooner.";
    return { kind: "idle", sentence };
  }
  if (used > 0.2) {
    const sentence =
      "Its time is split between memory and the work of its nodes. Both Fuse and simpler nodes would help.";
    return { kind: "mixed", sentence };
  }
  const sentence =
    "Its time goes on the work that its nodes do, not on loading and storing. Explain cost shows which of them.";
  return { kind: "work", sentence };
}
