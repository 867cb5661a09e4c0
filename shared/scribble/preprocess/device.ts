import type { Target } from "../types";

/** What is assumed with no device. These extensions are part of every OpenCL C 1.2. */
export const PLAIN_TARGET: Target = {
  cVersion: 120,
  extensions: [
    "cl_khr_byte_addressable_store",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
  ],
};

const STANDARD_INTEGERS = {
  __ENDIAN_LITTLE__: 1n,
  CHAR_BIT: 8n,
  CHAR_MAX: 127n,
  CHAR_MIN: -128n,
  SCHAR_MAX: 127n,
  SCHAR_MIN: -128n,
  UCHAR_MAX: 255n,
  SHRT_MAX: 32767n,
  SHRT_MIN: -32768n,
  USHRT_MAX: 65535n,
  INT_MAX: 2n ** 31n - 1n,
  INT_MIN: -(2n ** 31n),
  UINT_MAX: 2n ** 32n - 1n,
  LONG_MAX: 2n ** 63n - 1n,
  LONG_MIN: -(2n ** 63n),
  FLT_DIG: 6n,
  FLT_MANT_DIG: 24n,
  FLT_RADIX: 2n,
};

/** Only whether these are defined can be asked. */
const STANDARD_OTHERS =
  "__FILE__ __LINE__ MAXFLOAT HUGE_VALF INFINITY NAN FLT_MAX FLT_MIN FLT_EPSILON M_E_F M_LOG2E_F M_LOG10E_F M_LN2_F " +
  "M_LN10_F M_PI_F M_PI_2_F M_PI_4_F M_1_PI_F M_2_PI_F M_2_SQRTPI_F M_SQRT2_F M_SQRT1_2_F";

/** The device's predefined macros, as conditions see them. */
export function predefinedMacros({ cVersion, extensions, macros = {} }: Target): Map<string, bigint> {
  const values = new Map(Object.entries(STANDARD_INTEGERS));
  for (const name of [...STANDARD_OTHERS.split(" "), ...extensions]) values.set(name, 1n);
  for (const version of [100, 110, 120, 200, 300]) {
    const name = `CL_VERSION_${Math.floor(version / 100)}_${(version % 100) / 10}`;
    if (version <= cVersion) values.set(name, BigInt(version));
  }
  values.set("__OPENCL_VERSION__", BigInt(cVersion)).set("__OPENCL_C_VERSION__", BigInt(cVersion));
  for (const [name, text] of Object.entries(macros)) {
    values.set(name, /^(-?\d+|0x[\da-f]+)$/i.test(text) ? BigInt(text) : 1n);
  }
  return values;
}
