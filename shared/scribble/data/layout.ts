import { fail } from "../../protocol/diagnostic-error";
import type { DataType } from "../types";
import { SCALARS, type ScalarCodec } from "./scalars";

export interface FieldLayout {
  name: string;
  offset: number;
  layout: Layout;
}

/** Where a type's parts lie in a device's memory. */
export type Layout = { byteLength: number; alignment: number } & (
  | { kind: "scalar"; codec: ScalarCodec }
  /** A vector or an array. */
  | { kind: "list"; element: Layout; length: number }
  | { kind: "struct" | "union"; fields: FieldLayout[] }
);

const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;

/** `owner` is the parameter, for the message about a type that cannot come from the host. */
export function layoutOf(type: DataType, owner: string): Layout {
  switch (type.kind) {
    case "scalar": {
      const codec = SCALARS.get(type.name);
      if (codec) return { kind: "scalar", codec, byteLength: codec.byteLength, alignment: codec.byteLength };
      break;
    }
    case "vector": {
      const element = layoutOf({ kind: "scalar", name: type.element }, owner);
      // Three components take the room of four, and a vector is aligned to its whole size.
      const byteLength = element.byteLength * (type.length === 3 ? 4 : type.length);
      return { kind: "list", element, length: type.length, byteLength, alignment: byteLength };
    }
    case "array": {
      const element = layoutOf(type.element, owner);
      const { length } = type;
      return {
        kind: "list",
        element,
        length,
        byteLength: element.byteLength * length,
        alignment: element.alignment,
      };
    }
    case "struct":
    case "union": {
      let [end, alignment] = [0, type.alignment ?? 1];
      const fields = type.fields.map((field): FieldLayout => {
        const layout = layoutOf(field.type, owner);
        const step = Math.max(type.packed ? 1 : layout.alignment, field.alignment ?? 1);
        const offset = type.kind === "union" ? 0 : roundUp(end, step);
        end = Math.max(end, offset + layout.byteLength);
        alignment = Math.max(alignment, step);
        return { name: field.name, offset, layout };
      });
      return { kind: type.kind, fields, byteLength: roundUp(end, alignment), alignment };
    }
  }
  const what = "name" in type ? `the type ${type.name}` : `a ${type.kind}`;
  return fail("unsupported-type", `"${owner}" holds ${what}, whose layout on the device is not known.`, {
    hint: "Use scalars of fixed size, vectors, and arrays or structs of them.",
  });
}
