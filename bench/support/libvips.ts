import koffi from "koffi";

/** One libvips operation on linear light: `linear`, `recomb`, `pow_const` or `exp`. */
export type VipsStep =
  { gain: number[]; offset: number[] } | { matrix: number[] } | { power: number } | "exp";

/** Runs steps on 8-bit sRGB pixels of three bands, fills `result` likewise, and returns the milliseconds taken. */
export type VipsRunner = (
  rgb: Uint8Array,
  width: number,
  height: number,
  steps: VipsStep[],
  result: Uint8Array,
) => number;

const UCHAR = 0;
const SRGB = 22;

function open(): ReturnType<typeof koffi.load> | undefined {
  try {
    return koffi.load(process.platform === "darwin" ? "libvips.42.dylib" : "libvips.so.42");
  } catch {
    return undefined;
  }
}

/** The system's libvips, with all its threads, or nothing if it is not installed. */
export function loadVips(): VipsRunner | undefined {
  const library = open();
  if (!library) return undefined;
  library.func("int vips_init(const char *name)")("quibble-bench");
  // Otherwise a repeated run would be answered from its cache.
  library.func("void vips_cache_set_max(int count)")(0);
  const lastError = library.func("const char *vips_error_buffer()");
  const release = library.func("void g_object_unref(void *object)");
  const wrap = library.func(
    "void *vips_image_new_from_memory(void *data, size_t size, int width, int height, int bands, int format)",
  );
  const newMatrix = library.func(
    "void *vips_image_new_matrix_from_array(int width, int height, const double *values, int count)",
  );
  const write = library.func("int vips_image_write(void *image, void *target)");

  const operation = (name: string, parameters = ""): ((image: unknown, ...rest: unknown[]) => unknown) => {
    const call = library.func(`int vips_${name}(void *image, _Out_ void **result, ${parameters} ...)`);
    return (image, ...rest) => {
      const result = [null];
      if (call(image, result, ...rest, "void *", null) !== 0) throw new Error(lastError());
      release(image);
      return result[0];
    };
  };
  const copy = operation("copy");
  const decode = operation("sRGB2scRGB");
  const encode = operation("scRGB2sRGB");
  const linear = operation("linear", "const double *gain, const double *offset, int count,");
  const recombine = operation("recomb", "void *matrix,");
  const power = operation("pow_const1", "double power,");
  const exp = operation("exp");

  const apply = (image: unknown, step: VipsStep): unknown => {
    if (step === "exp") return exp(image);
    if ("power" in step) return power(image, step.power);
    return "matrix" in step
      ? recombine(image, newMatrix(3, 3, step.matrix, 9))
      : linear(image, step.gain, step.offset, 3);
  };

  return (rgb, width, height, steps, result) => {
    const start = performance.now();
    const source = copy(wrap(rgb, rgb.length, width, height, 3, UCHAR), "str", "interpretation", "int", SRGB);
    const image = encode(steps.reduce(apply, decode(source)));
    const target = wrap(result, result.length, width, height, 3, UCHAR);
    if (write(image, target) !== 0) throw new Error(lastError());
    const ms = performance.now() - start;
    for (const object of [image, target]) release(object);
    return ms;
  };
}
