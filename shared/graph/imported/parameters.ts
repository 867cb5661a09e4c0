import { SCALARS } from "../../scribble/data/scalars";
import { COMPANIONS } from "../../scribble/parse/pixels";

import type { ImportedKernel, PoemParameter, ValueType } from "../schema";

/** By format: the colour type that the standard library gives it, and the size of a pixel. */
export const PIXEL_FORMATS = {
  prgb888: { colorType: 1, bytes: 4 },
  prgba8888: { colorType: 2, bytes: 5 },
  rgb888: { colorType: 3, bytes: 3 },
  rgba8888: { colorType: 4, bytes: 4 },
} as const;

export const isPicture = ({ kind }: PoemParameter): boolean => kind === "pixels" || kind === "image";
export const isBuffer = (parameter: PoemParameter): boolean =>
  isPicture(parameter) || parameter.kind === "array";

export const isFloating = (scalar: string): boolean => /^(half|float|double)$/.test(scalar);

/** Its socket's key. C allows names that keys do not. */
export function keyOf({ parameters }: ImportedKernel, parameter: PoemParameter): string {
  return `arg.${/^\w{1,80}$/.test(parameter.name) ? parameter.name : parameters.indexOf(parameter)}`;
}

/** If it is one of the three ints that tell of a pixel parameter: that one, and which. */
export function companionOf(
  { parameters }: ImportedKernel,
  { name, kind }: PoemParameter,
): { pixels: PoemParameter; index: number } | undefined {
  for (const pixels of kind === "value" ? parameters.filter(({ format }) => format) : []) {
    const index = COMPANIONS.findIndex((suffix) => pixels.name + suffix === name);
    if (index >= 0) return { pixels, index };
  }
  return undefined;
}

/** How the rest of the graph sees a buffer. */
export interface BufferForm {
  type: ValueType;
  /** Has its `load_` and `store_` verses in the core library, unless it is the type's own. */
  format: string;
  bytes: number;
  /** How many of the graph's items make one of the poem's. */
  length: number;
}

const LIST_TYPES = new Map<string, Pick<BufferForm, "type" | "format">>([
  ["float", { type: "number", format: "number" }],
  ["int", { type: "integer", format: "integer" }],
  ["uint", { type: "integer", format: "integer" }],
  ...["char", "uchar", "short", "ushort"].map((format) => [format, { type: "integer", format }] as const),
  ...["long", "ulong", "half", "double"].map((format) => [format, { type: "number", format }] as const),
]);

/** An array is a flat list of its items' parts, or of their bytes where the parts differ in type. */
export function bufferForm(parameter: PoemParameter): BufferForm {
  const { format, parts = [], bytes = 1 } = parameter;
  if (isPicture(parameter))
    return {
      type: "color",
      format: format ?? "srgb8",
      bytes: format ? PIXEL_FORMATS[format].bytes : 4,
      length: 1,
    };
  const [first = ""] = parts;
  const scalar = LIST_TYPES.has(first) && parts.every((part) => part === first) ? first : "uchar";
  const size = SCALARS.get(scalar)?.byteLength ?? 1;
  return { ...(LIST_TYPES.get(scalar) as BufferForm), bytes: size, length: Math.ceil(bytes / size) };
}

/** Numbers as a parameter's items in memory, or what is wrong with them. */
export function layOut(
  { parts = [], offsets = [], bytes = 1 }: PoemParameter,
  numbers: readonly unknown[],
): Uint8Array | { error: string } {
  if (numbers.length % parts.length !== 0) return { error: `needs ${parts.length} numbers for each item` };
  const memory = new Uint8Array((numbers.length / parts.length) * bytes);
  const view = new DataView(memory.buffer);
  for (const [index, value] of numbers.entries()) {
    const part = index % parts.length;
    const [codec, offset = 0] = [SCALARS.get(parts[part] as string), offsets[part]];
    if (!codec || offset + codec.byteLength > bytes) return { error: "has a type that is not known" };
    if (!codec.write(view, Math.floor(index / parts.length) * bytes + offset, value))
      return { error: `takes ${codec.expectation}, not ${value}` };
  }
  return memory;
}

/** What is typed into a list's field: `1, 2, 3` or `100 zeros`. Nothing if it is empty. */
export function readList(
  parameter: PoemParameter,
  text: string,
): { count: number; memory?: Uint8Array } | { error: string } | undefined {
  const zeros = /^\s*(\d{1,10})\s+zeroe?s?\s*$/i.exec(text);
  if (zeros) return { count: Number(zeros[1]) };
  const words = text.split(/[\s,;[\]{}()]+/).filter(Boolean);
  if (words.length === 0) return undefined;
  // Whole numbers stay text, as 64 bits do not fit a double.
  const isWhole = (word: string, index: number): boolean =>
    /^-?\d+$/.test(word) && !isFloating(parameter.parts?.[index % parameter.parts.length] ?? "");
  const numbers = words.map((word, index) =>
    isWhole(word, index) ? word : Number.isFinite(Number(word)) ? Number(word) : word,
  );
  const memory = layOut(parameter, numbers);
  return "error" in memory ? memory : { count: memory.length / (parameter.bytes ?? 1), memory };
}
