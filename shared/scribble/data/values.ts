import { stringify } from "lossless-json";
import { fail } from "../../protocol/diagnostic-error";
import { count, didYouMean } from "../reporter";
import type { FieldLayout, Layout } from "./layout";

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** `place` is a parameter or a part of one, such as `bodies[2].mass`. */
export function refuseValue(place: string, expectation: string, value: unknown, hint?: string): never {
  const text = typeof value === "number" ? String(value) : (stringify(value) ?? "nothing");
  const shown = text.length > 60 ? `${text.slice(0, 57)}...` : text;
  return fail("bad-argument", `"${place}" takes ${expectation}, but was given ${shown}.`, { hint });
}

/** Pairs each field that the value sets with its part of the value. */
function fieldValues(
  layout: Layout & { fields: FieldLayout[] },
  value: unknown,
  place: string,
): [FieldLayout, unknown][] {
  const names = layout.fields.map(({ name }) => name);
  const isUnion = layout.kind === "union";
  const wanted = isUnion ? 1 : names.length;
  const expectation = isUnion
    ? `an object with one of ${names.join(", ")}`
    : `an object or an array with ${count(wanted, "field")} (${names.join(", ")})`;
  if (Array.isArray(value) && value.length === wanted) {
    return layout.fields.slice(0, wanted).map((field, index) => [field, value[index]]);
  }
  if (!isObject(value)) return refuseValue(place, expectation, value);
  const unknown = Object.keys(value).find((key) => !names.includes(key));
  if (unknown !== undefined) {
    fail("bad-argument", `"${place}" has no field "${unknown}".`, {
      hint: didYouMean(unknown, names) ?? `Its fields are ${names.join(", ")}.`,
    });
  }
  if (Object.keys(value).length !== wanted) refuseValue(place, expectation, value);
  return layout.fields
    .filter(({ name }) => Object.hasOwn(value, name))
    .map((field) => [field, value[field.name]]);
}

function write(view: DataView, at: number, layout: Layout, value: unknown, place: string): void {
  if (layout.kind === "scalar") {
    if (!layout.codec.write(view, at, value)) refuseValue(place, layout.codec.expectation, value);
  } else if (layout.kind === "list") {
    const { element, length } = layout;
    if (!Array.isArray(value) || value.length !== length) refuseValue(place, `an array of ${length}`, value);
    for (const [index, item] of value.entries()) {
      write(view, at + index * element.byteLength, element, item, `${place}[${index}]`);
    }
  } else {
    for (const [field, item] of fieldValues(layout, value, place)) {
      write(view, at + field.offset, field.layout, item, `${place}.${field.name}`);
    }
  }
}

/** A struct comes back as an array where `like` has one in its place, and otherwise as an object. */
function read(view: DataView, at: number, layout: Layout, like: unknown): unknown {
  if (layout.kind === "scalar") return layout.codec.read(view, at);
  const part = (key: string | number): unknown => (like as Record<string, unknown> | undefined)?.[key];
  if (layout.kind === "list") {
    const { element, length } = layout;
    return Array.from({ length }, (_, index) =>
      read(view, at + index * element.byteLength, element, part(index)),
    );
  }
  const { fields } = layout;
  if (Array.isArray(like)) {
    return fields
      .slice(0, like.length)
      .map((field, index) => read(view, at + field.offset, field.layout, part(index)));
  }
  return Object.fromEntries(
    fields.map(({ name, offset, layout: inner }) => [name, read(view, at + offset, inner, part(name))]),
  );
}

export function encodeValue(layout: Layout, value: unknown, name: string): Uint8Array {
  const bytes = new Uint8Array(layout.byteLength);
  write(new DataView(bytes.buffer), 0, layout, value, name);
  return bytes;
}

/** A buffer's contents, and the way to read them back in the form in which they were given. */
export interface EncodedBuffer {
  length: number;
  byteLength: number;
  bytes(): Uint8Array;
  decode(bytes: Uint8Array): unknown[];
}

/** Vectors may be given as one flat run of components. */
function groupComponents(element: Layout, items: unknown[], name: string): unknown[] {
  if (element.kind !== "list" || element.element.kind !== "scalar" || items.some(Array.isArray)) return items;
  const { length } = element;
  if (items.length % length !== 0)
    refuseValue(name, `arrays of ${length}, or a multiple of ${length} numbers`, items);
  return Array.from({ length: items.length / length }, (_, index) =>
    items.slice(index * length, (index + 1) * length),
  );
}

function listOf(element: Layout, length: number): Layout {
  return {
    kind: "list",
    element,
    length,
    byteLength: length * element.byteLength,
    alignment: element.alignment,
  };
}

export function decodeBuffer(
  element: Layout,
  length: number,
  bytes: Uint8Array,
  like?: unknown[],
): unknown[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return read(view, 0, listOf(element, length), like) as unknown[];
}

/** `value` is an array of elements, or `{"zeros": length}`. */
export function encodeBuffer(element: Layout, value: unknown, name: string): EncodedBuffer {
  if (Array.isArray(value)) {
    const items = groupComponents(element, value, name);
    const encoded = encodeValue(listOf(element, items.length), items, name);
    return {
      length: items.length,
      byteLength: encoded.length,
      bytes: () => encoded,
      decode: (bytes) => decodeBuffer(element, items.length, bytes, items).flat(items === value ? 0 : 1),
    };
  }
  const length = isObject(value) && Object.keys(value).length === 1 ? value.zeros : undefined;
  if (typeof length !== "number" || !Number.isSafeInteger(length) || length < 0) {
    return refuseValue(name, "an array", value, 'For a buffer of 100 zeros, give {"zeros": 100}.');
  }
  const byteLength = length * element.byteLength;
  return {
    length,
    byteLength,
    bytes: () => new Uint8Array(byteLength),
    decode: (bytes) => decodeBuffer(element, length, bytes),
  };
}
