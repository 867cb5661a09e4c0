import { DiagnosticError } from "../../protocol/diagnostic-error";
import { type Layout, layoutOf } from "../../scribble/data/layout";
import { SCALARS } from "../../scribble/data/scalars";
import { elementType } from "../../scribble/parse/pixels";
import type { DataType, KernelParameter } from "../../scribble/types";
import { PIXEL_FORMATS } from "../imported/parameters";
import type { PoemParameter } from "../schema";

/** Past this an item is not something to type in. */
const MAX_ITEM_BYTES = 16_384;

/** Each scalar's type and offset. A union counts as its first field. */
function scalarsOf(layout: Layout, offset: number): [string, number][] {
  if (layout.kind === "scalar")
    return [...SCALARS].flatMap(([name, codec]): [string, number][] =>
      codec === layout.codec ? [[name, offset]] : [],
    );
  if (layout.kind === "list") {
    const { element, length } = layout;
    return Array.from({ length }, (_, index) =>
      scalarsOf(element, offset + index * element.byteLength),
    ).flat();
  }
  const fields = layout.kind === "union" ? layout.fields.slice(0, 1) : layout.fields;
  return fields.flatMap((field) => scalarsOf(field.layout, offset + field.offset));
}

function laidOut(kind: PoemParameter["kind"], type: DataType): Omit<PoemParameter, "name"> {
  try {
    const layout = layoutOf(
      "name" in type && type.name === "void" ? { kind: "scalar", name: "uchar" } : type,
      "",
    );
    const bytes = layout.byteLength;
    if (!(bytes > 0 && bytes <= MAX_ITEM_BYTES)) return { kind: "unknown" };
    const scalars = scalarsOf(layout, 0);
    return {
      kind,
      parts: scalars.map(([name]) => name),
      offsets: scalars.map(([, offset]) => offset),
      bytes,
    };
  } catch (error) {
    if (error instanceof DiagnosticError) return { kind: "unknown" };
    throw error;
  }
}

/** How the graph is to fill a kernel's parameter. The standard library's types are known by their names. */
export function describeParameter({ name, type, typeText }: KernelParameter): PoemParameter {
  const words: string[] = typeText.match(/\w+/g) ?? [];
  if (type.kind === "sampler") return { name, kind: "sampler" };
  if (type.kind === "image") {
    const kind = type.name === "image2d_t" ? "image" : "unknown";
    return { name, kind, ...(type.access === "read_only" && { readOnly: true }) };
  }
  if (type.kind !== "pointer")
    return words.includes("quibble_simple_camera")
      ? { name, kind: "camera" }
      : { name, ...laidOut("value", type) };
  if (type.space === "local") return { name, ...laidOut("local", type.target) };

  const access = type.isConst || type.space === "constant" ? { readOnly: true } : {};
  const formats = Object.keys(PIXEL_FORMATS) as (keyof typeof PIXEL_FORMATS)[];
  const format = formats.find((each) => words.includes(elementType(each) as string));
  if (format) return { name, kind: "pixels", format, ...access };
  const { target } = type;
  const isRgba = target.kind === "vector" && target.element === "uchar" && target.length === 4;
  return { name, ...(isRgba ? { kind: "pixels" } : laidOut("array", target)), ...access };
}
