import { promisify } from "node:util";
import koffi from "koffi";
import { check } from "./errors";

/** The address of an OpenCL object. */
export type Handle = bigint;

const LIBRARY_NAMES: Partial<Record<NodeJS.Platform, string>> = {
  win32: "OpenCL.dll",
  darwin: "/System/Library/Frameworks/OpenCL.framework/OpenCL",
};

const INFO = "uint32_t name, size_t size, void *value, _Out_ size_t *written";
const EVENTS = "uint32_t waitCount, void **waitList, _Out_ void **event";
const STATUS = "_Out_ int32_t *status";
const SPAN = "void *queue, void *buffer, uint32_t blocking, size_t offset, size_t size, void *host";
const REGION =
  "void *queue, void *image, uint32_t blocking, size_t *origin, size_t *region, size_t rowPitch, size_t slicePitch, void *host";

/**
 * The parameters of the OpenCL 1.2 calls in use. Handles are `void *`, bit fields are 64 bits wide, and
 * enumerations and `cl_bool` are 32. The `clCreate` calls return a handle, and the others a status.
 */
export const PARAMETERS = {
  clGetPlatformIDs: "uint32_t capacity, void *platforms, _Out_ uint32_t *count",
  clGetPlatformInfo: `void *platform, ${INFO}`,
  clGetDeviceIDs: "void *platform, uint64_t type, uint32_t capacity, void *devices, _Out_ uint32_t *count",
  clGetDeviceInfo: `void *device, ${INFO}`,
  clCreateContext: `intptr_t *properties, uint32_t count, void **devices, void *notify, void *data, ${STATUS}`,
  clCreateCommandQueue: `void *context, void *device, uint64_t properties, ${STATUS}`,
  clCreateBuffer: `void *context, uint64_t flags, size_t size, void *host, ${STATUS}`,
  clCreateImage: `void *context, uint64_t flags, cl_image_format *format, cl_image_desc *description, void *host, ${STATUS}`,
  clCreateSampler: `void *context, uint32_t normalized, uint32_t addressing, uint32_t filter, ${STATUS}`,
  clCreateProgramWithSource: `void *context, uint32_t count, void **sources, size_t *lengths, ${STATUS}`,
  clCreateProgramWithBinary: `void *context, uint32_t count, void **devices, size_t *lengths, void **binaries, int32_t *binaryStatus, ${STATUS}`,
  clBuildProgram:
    "void *program, uint32_t count, void **devices, const char *options, void *notify, void *data",
  clGetProgramInfo: `void *program, ${INFO}`,
  clGetProgramBuildInfo: `void *program, void *device, ${INFO}`,
  clCreateKernel: `void *program, const char *name, ${STATUS}`,
  clGetKernelInfo: `void *kernel, ${INFO}`,
  clGetKernelWorkGroupInfo: `void *kernel, void *device, ${INFO}`,
  clSetKernelArg: "void *kernel, uint32_t index, size_t size, void *value",
  clEnqueueNDRangeKernel: `void *queue, void *kernel, uint32_t dimensions, size_t *offset, size_t *global, size_t *local, ${EVENTS}`,
  clEnqueueReadBuffer: `${SPAN}, ${EVENTS}`,
  clEnqueueWriteBuffer: `${SPAN}, ${EVENTS}`,
  clEnqueueCopyBuffer: `void *queue, void *from, void *to, size_t fromOffset, size_t toOffset, size_t size, ${EVENTS}`,
  clEnqueueReadImage: `${REGION}, ${EVENTS}`,
  clEnqueueWriteImage: `${REGION}, ${EVENTS}`,
  clFlush: "void *queue",
  clWaitForEvents: "uint32_t count, void **events",
  clGetEventInfo: `void *event, ${INFO}`,
  clGetEventProfilingInfo: `void *event, ${INFO}`,
  clReleaseContext: "void *context",
  clReleaseCommandQueue: "void *queue",
  clReleaseMemObject: "void *memory",
  clReleaseSampler: "void *sampler",
  clReleaseProgram: "void *program",
  clReleaseKernel: "void *kernel",
  clReleaseEvent: "void *event",
};

export const STRUCTS = {
  cl_image_format: { order: "uint32_t", type: "uint32_t" },
  cl_image_desc: {
    type: "uint32_t",
    width: "size_t",
    height: "size_t",
    depth: "size_t",
    arraySize: "size_t",
    rowPitch: "size_t",
    slicePitch: "size_t",
    mipLevels: "uint32_t",
    samples: "uint32_t",
    buffer: "void *",
  },
};

export type FunctionName = keyof typeof PARAMETERS;
type NativeFunction = ReturnType<ReturnType<typeof koffi.load>["func"]>;

export const POINTER_BYTES = koffi.sizeof("void *");

const functions = {} as Record<FunctionName, NativeFunction>;
/** koffi does not keep an array alive while a call on another thread has its address. */
const inUse = new Set<unknown[]>();

/** Throws where the system has no OpenCL library, or one older than 1.2. */
export function loadOpenCl(): void {
  // The driver's compiler runs on these stacks, and overflows the default ones.
  const stackBytes = 16 * 2 ** 20;
  koffi.config({ ...koffi.config(), sync_stack_size: stackBytes, async_stack_size: stackBytes });
  for (const [name, members] of Object.entries(STRUCTS)) koffi.struct(name, members);
  const library = koffi.load(LIBRARY_NAMES[process.platform] ?? "libOpenCL.so.1");
  const convention = process.platform === "win32" ? "__stdcall" : "";
  for (const [name, parameters] of Object.entries(PARAMETERS)) {
    const result = name.startsWith("clCreate") ? "void *" : "int32_t";
    functions[name as FunctionName] = library.func(`${result} ${convention} ${name}(${parameters})`);
  }
}

export function call(name: FunctionName, ...values: unknown[]): void {
  check(name, functions[name](...values));
}

/** Calls on another thread, so that messages are still answered. */
export async function callInBackground(name: FunctionName, ...values: unknown[]): Promise<void> {
  inUse.add(values);
  check(name, await promisify(functions[name].async)(...values).finally(() => inUse.delete(values)));
}

/** For the `clCreate` calls, whose last parameter it supplies. */
export function callForHandle(name: FunctionName, ...values: unknown[]): Handle {
  const status: [number] = [0];
  const handle: Handle = functions[name](...values, status);
  check(name, status[0]);
  return handle;
}

/** The bytes of a C variable that holds this address. */
export function pointerTo(address: bigint): Uint8Array {
  return new Uint8Array(BigUint64Array.of(address).buffer, 0, POINTER_BYTES);
}
