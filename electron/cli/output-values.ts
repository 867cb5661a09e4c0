import type { OutputData } from "#shared/protocol/engine";
import { layoutOf } from "#shared/scribble/data/layout";
import { decodeBuffer } from "#shared/scribble/data/values";

/** Past this a list is given by its length alone: as JSON it would run to gigabytes. */
const MAX_LENGTH = 2 ** 22;

const COMPONENT_COUNTS: Record<string, number> = { point: 2, vector: 3, color: 4 };

/** An Output node's data for JSON: one value, or a flat list of them. */
export function valueOfOutput({ name, format, shape, bytes }: OutputData): unknown {
  const itemCount = shape.reduce((product, length) => product * length, 1);
  if (itemCount > MAX_LENGTH) return { length: itemCount };
  const length = COMPONENT_COUNTS[format];
  const element = layoutOf(
    length
      ? { kind: "array", element: { kind: "scalar", name: "float" }, length }
      : { kind: "scalar", name: format === "number" ? "float" : "int" },
    name,
  );
  const numbers = decodeBuffer(element, itemCount, bytes);
  const items = format === "toggle" ? numbers.map(Boolean) : numbers;
  return itemCount === 1 ? items[0] : items;
}
