export type Scalar = number | bigint | boolean | string;

/** How one OpenCL scalar type crosses between JSON and little-endian memory. */
export interface ScalarCodec {
  byteLength: number;
  /** What it accepts, for messages. */
  expectation: string;
  /** False, with nothing written, if the value is not one of the type's. */
  write(view: DataView, at: number, value: unknown): boolean;
  read(view: DataView, at: number): Scalar;
}

function asInteger(value: unknown): bigint | undefined {
  if (typeof value === "bigint") return value;
  if (typeof value === "boolean" || Number.isInteger(value)) return BigInt(value as number | boolean);
  return typeof value === "string" && /^(-?\d+|0x[\da-f]+)$/i.test(value) ? BigInt(value) : undefined;
}

function integer(byteLength: 1 | 2 | 4 | 8, signed: boolean): ScalarCodec {
  const bits = 8 * byteLength;
  const min = signed ? -(1n << BigInt(bits - 1)) : 0n;
  const max = min + (1n << BigInt(bits)) - 1n;
  const name = `${byteLength === 8 ? "Big" : ""}${signed ? "Int" : "Uint"}${bits}` as "Int32";
  const [getter, setter] = [`get${name}`, `set${name}`] as const;
  return {
    byteLength,
    expectation: `a whole number from ${min} to ${max}`,
    write: (view, at, value): boolean => {
      const whole = asInteger(value);
      if (whole === undefined || whole < min || whole > max) return false;
      view[setter](at, (byteLength === 8 ? whole : Number(whole)) as number, true);
      return true;
    },
    read: (view, at): Scalar => {
      const whole = view[getter](at, true);
      return Number.isSafeInteger(Number(whole)) ? Number(whole) : whole;
    },
  };
}

/**
 * A single-precision number as JSON shows it: 0.1, not 0.10000000149011612, but whole numbers and
 * short ones in full. JSON has no word for NaN or the infinities, so they are strings.
 */
export function floatToJson(value: number): number | string {
  if (!Number.isFinite(value)) return String(value);
  if (Number.isSafeInteger(value) || Number(value.toPrecision(9)) === value) return value;
  for (let digits = 6; ; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
}

function floating(
  byteLength: number,
  max: number,
  get: (view: DataView, at: number, littleEndian: boolean) => number,
  set: (view: DataView, at: number, value: number, littleEndian: boolean) => void,
): ScalarCodec {
  return {
    byteLength,
    expectation: `a number${byteLength < 8 ? ` within ±${max}` : ""}`,
    write: (view, at, value): boolean => {
      const isSpecial = typeof value === "string" && /^(NaN|-?Infinity)$/.test(value);
      if (!isSpecial && typeof value !== "number" && typeof value !== "bigint") return false;
      set(view, at, Number(value), true);
      return isSpecial || Number.isFinite(get(view, at, true));
    },
    read: (view, at): Scalar => {
      const value = get(view, at, true);
      return byteLength === 8 && Number.isFinite(value) ? value : floatToJson(value);
    },
  };
}

const BOOL: ScalarCodec = {
  byteLength: 1,
  expectation: "true or false",
  write: (view, at, value): boolean => {
    view.setUint8(at, Number(Boolean(value)));
    return typeof value === "boolean" || value === 0 || value === 1;
  },
  read: (view, at): Scalar => view.getUint8(at) !== 0,
};

/** Types as wide as a pointer are left out: their size depends on the device. */
export const SCALARS: ReadonlyMap<string, ScalarCodec> = new Map([
  ["bool", BOOL],
  ["char", integer(1, true)],
  ["uchar", integer(1, false)],
  ["short", integer(2, true)],
  ["ushort", integer(2, false)],
  ["int", integer(4, true)],
  ["uint", integer(4, false)],
  ["long", integer(8, true)],
  ["ulong", integer(8, false)],
  [
    "half",
    floating(
      2,
      65504,
      (view, ...rest) => view.getFloat16(...rest),
      (view, ...rest) => view.setFloat16(...rest),
    ),
  ],
  [
    "float",
    floating(
      4,
      3.4e38,
      (view, ...rest) => view.getFloat32(...rest),
      (view, ...rest) => view.setFloat32(...rest),
    ),
  ],
  [
    "double",
    floating(
      8,
      Number.MAX_VALUE,
      (view, ...rest) => view.getFloat64(...rest),
      (view, ...rest) => view.setFloat64(...rest),
    ),
  ],
]);
