import type { SocketType } from "../schema";
import { canConvert } from "../socket-types";

/** The verses of core/conversions.qbl that turn one type into another, in order. */
export function conversionSteps(from: SocketType, to: SocketType): string[] {
  if (from === to || from === "any" || to === "any" || !canConvert(from, to)) return [];
  const isScalar = (type: SocketType): boolean =>
    type === "number" || type === "integer" || type === "toggle";
  const throughNumber = from !== "number" && isScalar(from) && !isScalar(to);
  return throughNumber ? [`${from}_to_number`, `number_to_${to}`] : [`${from}_to_${to}`];
}
