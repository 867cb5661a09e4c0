import type { AddressSpace } from "./types";

export type DefinitionKind = "verse" | "stanza" | "poem";

function words(list: string): Set<string> {
  return new Set(list.split(" "));
}

export function definitionKind(word: string): DefinitionKind | undefined {
  if (word === "__verse") return "verse";
  if (word === "__stanza") return "stanza";
  return word === "__poem" ? "poem" : undefined;
}

export function calleeKind(word: string): "verse" | "stanza" | undefined {
  if (word === "@VCALL") return "verse";
  return word === "@SCALL" ? "stanza" : undefined;
}

export const SPLIT = "__split_stanza";

/** Whether this word is scribble rather than OpenCL C. */
export function isConstruct(word: string): boolean {
  return word.startsWith("@") || word === SPLIT || definitionKind(word) !== undefined;
}

export type WordClass =
  /** OpenCL's qualifiers, which can name nothing. */
  | "reserved"
  /** C's qualifiers and storage classes. */
  | "modifier"
  | "type"
  | "tag"
  | "attribute"
  | "typeof"
  /** Begins or continues a statement. */
  | "statement"
  | "operator";

const RESERVED = "kernel global local constant private read_only write_only read_write";
const ELEMENTS = "char uchar short ushort int uint long ulong half float double";
const IMAGES = "1d 1d_array 1d_buffer 2d 2d_array 2d_depth 2d_array_depth 2d_msaa 2d_array_msaa 3d";
const CLASSES: Record<WordClass, string> = {
  reserved: `${RESERVED} ${RESERVED.replace(/\w+/g, "__$&")}`,
  modifier:
    "const volatile restrict static extern inline typedef register auto __generic __const __volatile " +
    "__volatile__ __restrict __restrict__ __inline __inline__ __extension__ _Noreturn",
  type:
    `void bool _Bool signed unsigned size_t ptrdiff_t intptr_t uintptr_t sampler_t event_t ${ELEMENTS} ` +
    `${ELEMENTS.replace(/\w+/g, "$&2 $&3 $&4 $&8 $&16")} ${IMAGES.replace(/\w+/g, "image$&_t")}`,
  tag: "struct union enum",
  attribute: "__attribute__ __attribute _Alignas __declspec",
  typeof: "__typeof__ __typeof typeof",
  statement: "if else for while do switch case default break continue return goto",
  operator: "sizeof vec_step _Alignof __alignof __alignof__ asm __asm __asm__",
};

const wordClasses = new Map<string, WordClass>();
for (const [wordClass, list] of Object.entries(CLASSES)) {
  for (const word of list.split(" ")) wordClasses.set(word, wordClass as WordClass);
}

export const KEYWORDS: readonly string[] = [...wordClasses.keys()];

/** What kind of keyword this is, or nothing for an ordinary name. */
export function classify(word: string): WordClass | undefined {
  return wordClasses.get(word);
}

const SPACES = words("private global constant local");

export function addressSpace(word: string): AddressSpace | undefined {
  const bare = word.replace(/^__/, "");
  return SPACES.has(bare) ? (bare as AddressSpace) : undefined;
}

const BUILT_IN_VALUES = words("true false NULL NAN INFINITY MAXFLOAT HUGE_VAL HUGE_VALF");
const BUILT_IN_SHAPES =
  /^(__|_[A-Z]|cl_|clk_|memory_(order|scope)|(CLK?|FLT|DBL|HALF|FP|M|ATOMIC|[SU]?CHAR|U?SHRT|U?INT|U?LONG|POCL|QB)_)|_(INTEL|AMD|ARM|NV|QCOM|IMG|KHR|EXT)$/;

export const BUILT_IN_FUNCTIONS = words(
  "abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 atan2pi atanh atanpi barrier " +
    "bitselect cbrt ceil clamp clz copysign cos cosh cospi cross ctz degrees distance dot erf erfc exp exp10 exp2 " +
    "expm1 fabs fdim floor fma fmax fmin fmod fract frexp hadd hypot ilogb ldexp length lgamma lgamma_r log log10 " +
    "log1p log2 logb mad mad24 mad_hi mad_sat max maxmag mem_fence min minmag mix modf mul24 mul_hi nan nextafter " +
    "normalize popcount pow pown powr prefetch radians remainder remquo rhadd rint rootn rotate round rsqrt select " +
    "shuffle shuffle2 sign signbit sin sincos sinh sinpi smoothstep sqrt step sub_sat tan tanh tanpi tgamma trunc upsample",
);
const BUILT_IN_FAMILIES =
  /^((native|half|fast|atom|atomic|async_work_group|work_group|get_image)_|(read|write)_image|v(load|store)|is(equal|not|greater|less|finite|inf|nan|normal|ordered|unordered)|convert_[a-z]+\d*(_sat)?(_rt.)?$)/;

/** Whether OpenCL C may have a function of this name, which a driver is free to define as a macro. */
export function mayBeBuiltInFunction(name: string): boolean {
  return BUILT_IN_FUNCTIONS.has(name) || BUILT_IN_FAMILIES.test(name);
}

/** Whether OpenCL, a vendor or the host's build options can be expected to supply this name. */
export function looksBuiltIn(name: string): boolean {
  return BUILT_IN_VALUES.has(name) || BUILT_IN_SHAPES.test(name);
}
