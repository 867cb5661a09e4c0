import koffi from "koffi";
import type { Device } from "../devices";
import { CL } from "../opencl/constants";
import { hasCode } from "../opencl/errors";
import { infoNumber, infoSizes, infoText, type Subject } from "../opencl/info";
import { callInBackground, type Handle, POINTER_BYTES, pointerTo } from "../opencl/library";
import { create, release } from "../opencl/objects";
import { KernelTiming } from "../run/kernel-timing";

export interface Kernel {
  handle: Handle;
  argumentCount: number;
  maxWorkGroupSize: number;
  /** From `reqd_work_group_size`. */
  requiredLocal?: number[];
  privateMemoryBytes: number;
  /** Without what its arguments add. */
  localMemoryBytes: number;
  timing: KernelTiming;
  /** Loops of up to this many steps have been tried, and fit the device's time limit. */
  triedSteps: number;
}

/** The driver's compiler refused a program. The message is its log. */
export class BuildError extends Error {}

export class Program {
  /** How long it took to build or to load. */
  buildMs = 0;
  private readonly kernels = new Map<string, Kernel>();

  private constructor(
    private readonly handle: Handle,
    private readonly device: Device,
  ) {}

  static fromSource(context: Handle, device: Device, source: string, options: string): Promise<Program> {
    // A length of zero would mean "up to the terminator", so the text is never empty.
    const text = Buffer.from(`${source}\n`);
    const handle = create("program", "clCreateProgramWithSource", context, 1, [text], [text.length]);
    return new Program(handle, device).build(options);
  }

  static fromBinary(context: Handle, device: Device, binary: Uint8Array, options: string): Promise<Program> {
    const values = [context, 1, [device.handle], [binary.length], [binary], null];
    return new Program(create("program", "clCreateProgramWithBinary", ...values), device).build(options);
  }

  /** On PoCL this is what generates the machine code, which otherwise happens at the first launch. */
  async binary(): Promise<Uint8Array> {
    const size = Buffer.alloc(8);
    await callInBackground(
      "clGetProgramInfo",
      this.handle,
      CL.PROGRAM_BINARY_SIZES,
      POINTER_BYTES,
      size,
      null,
    );
    const binary = new Uint8Array(new ArrayBuffer(Number(size.readBigUInt64LE())));
    if (binary.length === 0) return binary;
    const binaries = pointerTo(koffi.address(binary));
    await callInBackground(
      "clGetProgramInfo",
      this.handle,
      CL.PROGRAM_BINARIES,
      POINTER_BYTES,
      binaries,
      null,
    );
    return binary;
  }

  kernel(name: string): Kernel {
    const known = this.kernels.get(name);
    if (known) return known;
    const handle = create("kernel", "clCreateKernel", this.handle, name);
    const onDevice: Subject = ["clGetKernelWorkGroupInfo", handle, this.device.handle];
    const required = infoSizes(onDevice, CL.KERNEL_COMPILE_WORK_GROUP_SIZE);
    const kernel: Kernel = {
      handle,
      argumentCount: infoNumber(["clGetKernelInfo", handle], CL.KERNEL_NUM_ARGS),
      maxWorkGroupSize: infoNumber(onDevice, CL.KERNEL_WORK_GROUP_SIZE),
      requiredLocal: required[0] ? required : undefined,
      privateMemoryBytes: infoNumber(onDevice, CL.KERNEL_PRIVATE_MEM_SIZE),
      localMemoryBytes: infoNumber(onDevice, CL.KERNEL_LOCAL_MEM_SIZE),
      timing: new KernelTiming(),
      triedSteps: 0,
    };
    this.kernels.set(name, kernel);
    return kernel;
  }

  release(): void {
    for (const { handle } of this.kernels.values()) release("kernel", handle);
    release("program", this.handle);
  }

  private async build(options: string): Promise<Program> {
    try {
      await callInBackground("clBuildProgram", this.handle, 1, [this.device.handle], options, null, null);
      return this;
    } catch (error) {
      const isRefusal = hasCode(
        error,
        "CL_BUILD_PROGRAM_FAILURE",
        "CL_COMPILE_PROGRAM_FAILURE",
        "CL_LINK_PROGRAM_FAILURE",
        "CL_INVALID_BUILD_OPTIONS",
        "CL_INVALID_BINARY",
      );
      const subject: Subject = ["clGetProgramBuildInfo", this.handle, this.device.handle];
      const thrown = isRefusal
        ? new BuildError(infoText(subject, CL.PROGRAM_BUILD_LOG) || String(error))
        : error;
      this.release();
      throw thrown;
    }
  }
}
