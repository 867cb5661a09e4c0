import type { KernelArgument, PlanBuffer } from "#shared/plan/types";
import { fail } from "#shared/protocol/diagnostic-error";
import { type Layout, layoutOf } from "#shared/scribble/data/layout";
import { parseSampler } from "#shared/scribble/data/samplers";
import { encodeBuffer, encodeValue, refuseValue } from "#shared/scribble/data/values";
import type { DataType, KernelParameter } from "#shared/scribble/types";
import { formatSize, type Picture, type Size, sizeOf } from "../media/picture";
import type { SourceData } from "../pipeline/types";
import {
  cameraFor,
  channelsOf,
  isCamera,
  type PixelFormat,
  pictureFromPixels,
  pixelFormatOf,
  pixelsFromPicture,
  toEightBits,
} from "./pixels";

/** A buffer or an image. Poems that run together share those of one name. */
export interface BoundBuffer {
  byteLength: number;
  image?: PlanBuffer["image"];
  load(): Promise<Uint8Array>;
  /** For an array that the user gave. */
  array?: { length: number; decode(bytes: Uint8Array): unknown[] };
  /** For pixels and images that a poem may write. */
  toPicture?(bytes: Uint8Array): Picture;
}

export interface BindingContext {
  /** What the user gave, and the companions of the pixel parameters bound so far. */
  values: Map<string, unknown>;
  /** The values that name picture files, opened. */
  photos: ReadonlyMap<string, SourceData>;
  size?: Size;
  buffers: Map<string, BoundBuffer>;
}

type Pointer = Extract<DataType, { kind: "pointer" }>;
type Image = Extract<DataType, { kind: "image" }>;

/** Drivers take a few kilobytes of arguments at most. */
const MAX_VALUE_BYTE_LENGTH = 2 ** 16;

export const takesPicture = (parameter: KernelParameter): boolean =>
  parameter.type.kind === "image" || pixelFormatOf(parameter) !== undefined;

function missing({ name, typeText }: KernelParameter, hint: string): never {
  return fail("missing-argument", `"${name}" (${typeText}) needs a value.`, { hint });
}

function exampleOf(layout: Layout): unknown {
  if (layout.kind === "scalar") return 0;
  if (layout.kind === "list") return Array(Math.min(layout.length, 16)).fill(exampleOf(layout.element));
  const fields = layout.kind === "union" ? layout.fields.slice(0, 1) : layout.fields;
  return fields.map((field) => exampleOf(field.layout));
}

function givenValue(parameter: KernelParameter, { values }: BindingContext, example: unknown): unknown {
  if (values.has(parameter.name)) return values.get(parameter.name);
  const option = `${parameter.name}=${JSON.stringify(example)}`;
  return missing(parameter, `For example: --arg ${option.includes("[") ? `'${option}'` : option}`);
}

const sizeFor = (parameter: KernelParameter, { size }: BindingContext): Size =>
  size ?? missing(parameter, "Give the picture's size, such as --size 1920x1080.");

/** `void *` is a run of bytes. */
function elementOf(name: string, { target }: Pointer): Layout {
  const isVoid = "name" in target && target.name === "void";
  return layoutOf(isVoid ? { kind: "scalar", name: "uchar" } : target, name);
}

const loadPicture = async (photo: SourceData): Promise<Picture> => ({ ...photo, bytes: await photo.load() });

function bindArray(parameter: KernelParameter, type: Pointer, context: BindingContext): BoundBuffer {
  const element = elementOf(parameter.name, type);
  const value = givenValue(parameter, context, [exampleOf(element), exampleOf(element)]);
  const array = encodeBuffer(element, value, parameter.name);
  return { byteLength: array.byteLength, load: async () => array.bytes(), array };
}

function bindPixels(
  parameter: KernelParameter,
  type: Pointer,
  format: PixelFormat,
  context: BindingContext,
): BoundBuffer {
  const { name } = parameter;
  const { values } = context;
  const photo = context.photos.get(name);
  const given = values.has(name) && !photo ? bindArray(parameter, type, context) : undefined;
  const [width, height] = [values.get(`${name}_width`), values.get(`${name}_height`)];
  const stated = typeof width === "number" && typeof height === "number" ? { width, height } : undefined;
  const row = given?.array && { width: given.array.length, height: 1 };
  const size = photo ? sizeOf(photo) : (stated ?? context.size ?? row ?? sizeFor(parameter, context));

  const companions = { color_type: format.colorType, ...size };
  for (const [suffix, value] of Object.entries(companions)) {
    if (!values.has(`${name}_${suffix}`)) values.set(`${name}_${suffix}`, value);
  }
  const byteLength = Math.max(0, size.width * size.height * format.byteLength);
  if (given && given.byteLength < byteLength) {
    fail("bad-argument", `"${name}" was given ${row?.width} pixels, too few for ${formatSize(size)}.`);
  }
  return {
    byteLength,
    load: async () =>
      photo ? pixelsFromPicture(await loadPicture(photo), format) : new Uint8Array(byteLength),
    ...given,
    toPicture: type.isConst ? undefined : (bytes) => pictureFromPixels(bytes, format, size),
  };
}

function bindImage(parameter: KernelParameter, type: Image, context: BindingContext): BoundBuffer {
  const { name } = parameter;
  if (type.name !== "image2d_t") {
    fail(
      "unsupported-type",
      `"${name}" is an ${type.name}, but only an image2d_t can be made from a picture.`,
    );
  }
  const photo = context.photos.get(name);
  const isWritten = type.access !== "read_only";
  if (!photo && context.values.has(name))
    refuseValue(name, "the path of a picture", context.values.get(name));
  if (!photo && !isWritten) missing(parameter, `For example: --arg ${name}=photo.png`);
  const { width, height } = photo ? sizeOf(photo) : sizeFor(parameter, context);
  const isDeep = photo?.format === "srgb16" && !isWritten;
  const byteLength = width * height * (isDeep ? 16 : 4);
  return {
    byteLength,
    image: { width, height, channelType: isDeep ? "float" : "unorm8" },
    load: async (): Promise<Uint8Array> => {
      if (!photo) return new Uint8Array(byteLength);
      const picture = await loadPicture(photo);
      if (!isDeep) return toEightBits(picture);
      return new Uint8Array(new Float32Array(channelsOf(picture)).map((channel) => channel / 65535).buffer);
    },
    toPicture: isWritten ? (bytes) => ({ format: "srgb8", shape: [width, height], bytes }) : undefined,
  };
}

function bindLocal(parameter: KernelParameter, type: Pointer, context: BindingContext): KernelArgument {
  const length = givenValue(parameter, context, 64);
  if (typeof length !== "number" || !Number.isSafeInteger(length) || length < 1) {
    refuseValue(parameter.name, "its length in elements, a whole number from 1", length);
  }
  return { kind: "local", byteLength: length * elementOf(parameter.name, type).byteLength };
}

function bindBuffer(parameter: KernelParameter, type: Pointer | Image, context: BindingContext): BoundBuffer {
  if (type.kind === "image") return bindImage(parameter, type, context);
  const format = pixelFormatOf(parameter);
  return format ? bindPixels(parameter, type, format, context) : bindArray(parameter, type, context);
}

/** Parameters are bound in order, so that a pixel parameter can supply the companions that follow it. */
export function bindParameter(parameter: KernelParameter, context: BindingContext): KernelArgument {
  const { name, type } = parameter;
  if (type.kind === "sampler") return parseSampler(name, context.values.get(name));
  if (type.kind === "pointer" && type.space === "local") return bindLocal(parameter, type, context);
  if (type.kind === "pointer" || type.kind === "image") {
    if (!context.buffers.has(name)) context.buffers.set(name, bindBuffer(parameter, type, context));
    return { kind: "buffer", buffer: name };
  }
  const layout = layoutOf(type, name);
  if (layout.byteLength > MAX_VALUE_BYTE_LENGTH) {
    fail("argument-too-large", `"${name}" is ${layout.byteLength} bytes, too many to pass by value.`, {
      hint: "Make it a __global or __constant pointer.",
    });
  }
  const isSupplied = isCamera(parameter) && !context.values.has(name);
  const value = isSupplied
    ? cameraFor(sizeFor(parameter, context))
    : givenValue(parameter, context, exampleOf(layout));
  return { kind: "bytes", bytes: [...encodeValue(layout, value, name)] };
}
