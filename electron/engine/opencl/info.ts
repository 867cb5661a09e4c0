import { call, type FunctionName, type Handle, POINTER_BYTES } from "./library";

/** A `clGet…Info` call with the handles that it asks about. */
export type Subject = readonly [FunctionName, ...Handle[]];

function infoBytes(subject: Subject, name: number): Buffer {
  const size: [number] = [0];
  call(...subject, name, 0, null, size);
  const bytes = Buffer.alloc(Number(size[0]));
  if (bytes.length > 0) call(...subject, name, bytes.length, bytes, null);
  return bytes;
}

function unsignedAt(bytes: Buffer, offset: number, width: number): bigint {
  return width === 8 ? bytes.readBigUInt64LE(offset) : BigInt(bytes.readUInt32LE(offset));
}

function words(bytes: Buffer): bigint[] {
  const count = bytes.length / POINTER_BYTES;
  return Array.from({ length: count }, (_, index) => unsignedAt(bytes, index * POINTER_BYTES, POINTER_BYTES));
}

export function infoText(subject: Subject, name: number): string {
  return infoBytes(subject, name).toString().replaceAll("\0", "").trim();
}

/** Any unsigned value of 32 or 64 bits. */
export function infoNumber(subject: Subject, name: number): number {
  const bytes = infoBytes(subject, name);
  return Number(unsignedAt(bytes, 0, bytes.length));
}

export function infoSizes(subject: Subject, name: number): number[] {
  return words(infoBytes(subject, name)).map(Number);
}

/** For `clGetPlatformIDs` and `clGetDeviceIDs`. */
export function listHandles(name: FunctionName, ...values: unknown[]): Handle[] {
  const count: [number] = [0];
  call(name, ...values, 0, null, count);
  const bytes = Buffer.alloc(count[0] * POINTER_BYTES);
  if (count[0] > 0) call(name, ...values, count[0], bytes, null);
  return words(bytes);
}
