import type { DeviceInfo, DeviceList } from "#shared/protocol/engine";
import { CL } from "./opencl/constants";
import { hasCode, OpenClError } from "./opencl/errors";
import { infoNumber, infoSizes, infoText, listHandles, type Subject } from "./opencl/info";
import type { Handle } from "./opencl/library";

export interface Device {
  handle: Handle;
  platform: Handle;
  info: DeviceInfo;
  maxWorkItemSizes: number[];
  /** Width and height; zeros without image support. */
  maxImageSize: [number, number];
  /** Its buffers take the machine's own memory. */
  sharesMemory: boolean;
  /** How long one launch may take before the driver resets the device, if it does. */
  launchLimitMs?: number;
  /** The unit of its profiling times, in nanoseconds. */
  tickNs: number;
}

const DESKTOP_LAUNCH_LIMIT_MS = 2000;
/** Against the specification, Apple's driver for its own GPUs counts ticks of a 24 MHz clock. */
const APPLE_TICK_NS = 1e9 / 24e6;

const TYPE_ORDER: DeviceInfo["type"][] = ["gpu", "accelerator", "cpu", "other"];

const TYPES: Record<number, DeviceInfo["type"]> = {
  [CL.DEVICE_TYPE_CPU]: "cpu",
  [CL.DEVICE_TYPE_GPU]: "gpu",
  [CL.DEVICE_TYPE_ACCELERATOR]: "accelerator",
};
const TYPE_BITS = CL.DEVICE_TYPE_CPU | CL.DEVICE_TYPE_GPU | CL.DEVICE_TYPE_ACCELERATOR;

/** "OpenCL C 1.2 PoCL" is 120. */
function versionNumber(text: string): number {
  const [, major = 1, minor = 0] = /(\d+)\.(\d+)/.exec(text) ?? [];
  return Number(major) * 100 + Number(minor) * 10;
}

/** Only NVIDIA's driver tells. Of the others, a card on Linux may well serve no screen and have no limit. */
function launchLimitOf(subject: Subject, info: DeviceInfo, sharesMemory: boolean): number | undefined {
  const chosen = Number.parseFloat(process.env.QUIBBLE_LAUNCH_LIMIT ?? "");
  if (chosen >= 0) return chosen * 1000 || undefined;
  const isLimited = info.target.extensions.includes("cl_nv_device_attribute_query")
    ? infoNumber(subject, CL.DEVICE_KERNEL_EXEC_TIMEOUT_NV) !== 0
    : info.type === "gpu" && (process.platform !== "linux" || sharesMemory);
  return isLimited ? DESKTOP_LAUNCH_LIMIT_MS : undefined;
}

function describe(handle: Handle, platform: Handle, platformName: string): Device | undefined {
  const subject: Subject = ["clGetDeviceInfo", handle];
  const text = (name: number): string => infoText(subject, name);
  const number = (name: number): number => infoNumber(subject, name);
  // Arguments and buffers are laid out in the host's byte order.
  if (![CL.DEVICE_AVAILABLE, CL.DEVICE_COMPILER_AVAILABLE, CL.DEVICE_ENDIAN_LITTLE].every(number))
    return undefined;

  const name = text(CL.DEVICE_NAME);
  const version = text(CL.DEVICE_VERSION);
  // A simulator claims every type at once.
  const type = TYPES[number(CL.DEVICE_TYPE) & TYPE_BITS] ?? "other";
  const hasImages = number(CL.DEVICE_IMAGE_SUPPORT) !== 0;
  const info: DeviceInfo = {
    id: `${platformName}/${name}`,
    index: 0,
    name,
    platform: platformName,
    vendor: text(CL.DEVICE_VENDOR),
    driverVersion: text(CL.DRIVER_VERSION),
    version,
    type,
    target: {
      cVersion: versionNumber(text(CL.DEVICE_OPENCL_C_VERSION)),
      extensions: text(CL.DEVICE_EXTENSIONS).split(/\s+/).filter(Boolean),
      macros: {
        __OPENCL_VERSION__: String(versionNumber(version)),
        ...(hasImages && { __IMAGE_SUPPORT__: "1" }),
        __ENDIAN_LITTLE__: "1",
      },
      copiesKernels: type === "cpu" && platformName === "Portable Computing Language",
    },
    computeUnits: number(CL.DEVICE_MAX_COMPUTE_UNITS),
    maxWorkGroupSize: number(CL.DEVICE_MAX_WORK_GROUP_SIZE),
    globalMemoryBytes: number(CL.DEVICE_GLOBAL_MEM_SIZE),
    maxBufferBytes: number(CL.DEVICE_MAX_MEM_ALLOC_SIZE),
    localMemoryBytes: number(CL.DEVICE_LOCAL_MEM_SIZE),
    constantMemoryBytes: number(CL.DEVICE_MAX_CONSTANT_BUFFER_SIZE),
    outOfOrder: (number(CL.DEVICE_QUEUE_PROPERTIES) & CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) !== 0,
  };
  const sharesMemory = type === "cpu" || number(CL.DEVICE_HOST_UNIFIED_MEMORY) !== 0;
  return {
    handle,
    platform,
    info,
    maxWorkItemSizes: infoSizes(subject, CL.DEVICE_MAX_WORK_ITEM_SIZES),
    maxImageSize: hasImages
      ? [number(CL.DEVICE_IMAGE2D_MAX_WIDTH), number(CL.DEVICE_IMAGE2D_MAX_HEIGHT)]
      : [0, 0],
    sharesMemory,
    launchLimitMs: launchLimitOf(subject, info, sharesMemory),
    tickNs: platformName === "Apple" && info.vendor === "Apple" ? APPLE_TICK_NS : 1,
  };
}

/** `mayAsk` is called before each platform is asked for its devices, which a bad driver does not survive. */
export async function findDevices(
  mayAsk: (platform: string) => Promise<boolean>,
): Promise<{ devices: Device[]; broken: DeviceList["broken"] }> {
  const devices: Device[] = [];
  const broken: DeviceList["broken"] = [];
  const note = (driver: string, error: unknown): void => {
    if (!(error instanceof OpenClError)) throw error;
    const reason = error.message;
    if (!hasCode(error, "CL_PLATFORM_NOT_FOUND_KHR", "CL_DEVICE_NOT_FOUND")) broken.push({ driver, reason });
  };

  let platforms: Handle[] = [];
  try {
    platforms = listHandles("clGetPlatformIDs");
  } catch (error) {
    note("OpenCL", error);
  }
  for (const [index, platform] of platforms.entries()) {
    let name = `Platform ${index}`;
    try {
      name = infoText(["clGetPlatformInfo", platform], CL.PLATFORM_NAME);
      if (!(await mayAsk(name))) continue;
      for (const handle of listHandles("clGetDeviceIDs", platform, CL.DEVICE_TYPE_ALL)) {
        try {
          devices.push(...[describe(handle, platform, name) ?? []].flat());
        } catch (error) {
          note(name, error);
        }
      }
    } catch (error) {
      note(name, error);
    }
  }

  // Among GPUs, a card with memory of its own is nearly always faster than one built into the processor.
  const rank = (device: Device): number =>
    TYPE_ORDER.indexOf(device.info.type) * 2 + Number(device.sharesMemory);
  devices.sort((a, b) => rank(a) - rank(b));
  const twins = new Map<string, number>();
  for (const [index, { info }] of devices.entries()) {
    const count = (twins.get(info.id) ?? 0) + 1;
    twins.set(info.id, count);
    info.index = index;
    if (count > 1) info.id += ` #${count}`;
  }
  return { devices, broken };
}
