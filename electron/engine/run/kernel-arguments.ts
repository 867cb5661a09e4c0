import { evaluate, type Parameters } from "#shared/plan/expression";
import type { KernelArgument, Launch, ScalarType } from "#shared/plan/types";
import { formatBytes, refuse } from "../failure";
import { CL } from "../opencl/constants";
import { call, type Handle, POINTER_BYTES, pointerTo } from "../opencl/library";
import { create, release } from "../opencl/objects";
import type { Kernel } from "../programs/program";
import type { Slot } from "./buffer-table";
import type { DeviceSession } from "./device-session";

const ADDRESSING = {
  none: CL.ADDRESS_NONE,
  "clamp-to-edge": CL.ADDRESS_CLAMP_TO_EDGE,
  clamp: CL.ADDRESS_CLAMP,
  repeat: CL.ADDRESS_REPEAT,
  "mirrored-repeat": CL.ADDRESS_MIRRORED_REPEAT,
};

/** A repeat may pass new values on every pass. */
const MAX_TEMPORARIES = 1024;

export interface BoundArguments {
  /** Every number passed, for `KernelTiming`. */
  values: number[];
  localMemoryBytes: number;
}

/** Sets kernels' arguments, and owns the constant buffers and samplers that it makes for them. */
export class ArgumentBinder {
  private readonly temporaries = new Map<string, { kind: "memory" | "sampler"; handle: Handle }>();

  constructor(
    private readonly session: DeviceSession,
    private readonly parameters: Parameters,
  ) {}

  bind(launch: Launch, kernel: Kernel, slots: ReadonlyMap<string, Slot>): BoundArguments {
    const { info } = this.session.device;
    if (launch.arguments.length !== kernel.argumentCount) {
      const counts = `${kernel.argumentCount} arguments, but was given ${launch.arguments.length}`;
      refuse("launch", `"${launch.kernel}" takes ${counts}.`, launch);
    }
    if (this.temporaries.size > MAX_TEMPORARIES) this.release();

    const bound: BoundArguments = { values: [], localMemoryBytes: kernel.localMemoryBytes };
    for (const [index, argument] of launch.arguments.entries()) {
      if (argument.kind === "local") {
        // OpenCL refuses a size of zero.
        const byteLength = Math.max(4, Math.ceil(evaluate(argument.byteLength, this.parameters)));
        bound.localMemoryBytes += byteLength;
        if (bound.localMemoryBytes <= info.localMemoryBytes)
          call("clSetKernelArg", kernel.handle, index, byteLength, null);
        continue;
      }
      const value =
        argument.kind === "buffer"
          ? slots.get(argument.buffer)?.storage.handle
          : this.valueOf(argument, launch, bound.values);
      if (value instanceof Uint8Array) call("clSetKernelArg", kernel.handle, index, value.length, value);
      else call("clSetKernelArg", kernel.handle, index, POINTER_BYTES, pointerTo(value as Handle));
    }
    if (!(bound.localMemoryBytes <= info.localMemoryBytes)) {
      const limit = `${info.name} has ${formatBytes(info.localMemoryBytes)}`;
      refuse(
        "memory",
        `"${launch.kernel}" needs ${formatBytes(bound.localMemoryBytes)} of local memory, but ${limit}.`,
        launch,
      );
    }
    return bound;
  }

  /** The driver keeps each object until the launches that use it have run. */
  release(): void {
    for (const { kind, handle } of this.temporaries.values()) release(kind, handle);
    this.temporaries.clear();
  }

  private valueOf(
    argument: Exclude<KernelArgument, { kind: "local" | "buffer" }>,
    launch: Launch,
    values: number[],
  ): Uint8Array | Handle {
    const { context, device } = this.session;
    const pack = (words: { type: ScalarType; value: number }[], byteLength = 0): Buffer => {
      const bytes = Buffer.alloc(Math.max(4, 4 * words.length, byteLength));
      for (const [index, { type, value }] of words.entries()) {
        if (type === "float") bytes.writeFloatLE(value, 4 * index);
        else bytes.writeInt32LE(value | 0, 4 * index);
        values.push(value);
      }
      return bytes;
    };

    switch (argument.kind) {
      case "bytes":
        // What the bytes mean is unknown, but loop counts are most often ints.
        values.push(...new Int32Array(Uint8Array.from(argument.bytes).buffer, 0, argument.bytes.length >> 2));
        return Uint8Array.from(argument.bytes);
      case "value": {
        const { type, components, byteLength } = argument;
        return pack(
          components.map((value) => ({ type, value: evaluate(value, this.parameters) })),
          byteLength,
        );
      }
      case "values": {
        const bytes = pack(
          argument.words.map(({ type, value }) => ({ type, value: evaluate(value, this.parameters) })),
        );
        if (bytes.length > device.info.constantMemoryBytes) {
          const limit = `${device.info.name} takes ${formatBytes(device.info.constantMemoryBytes)}`;
          refuse(
            "memory",
            `"${launch.kernel}" has ${formatBytes(bytes.length)} of values, but ${limit}.`,
            launch,
          );
        }
        const flags = CL.MEM_READ_ONLY | CL.MEM_COPY_HOST_PTR;
        return this.temporary("memory", bytes.toString("latin1"), () =>
          create("memory", "clCreateBuffer", context, flags, bytes.length, bytes),
        );
      }
      case "sampler": {
        const filter = argument.filter === "linear" ? CL.FILTER_LINEAR : CL.FILTER_NEAREST;
        const settings = [Number(argument.normalized), ADDRESSING[argument.addressing], filter];
        return this.temporary("sampler", settings.join(), () =>
          create("sampler", "clCreateSampler", context, ...settings),
        );
      }
    }
  }

  private temporary(kind: "memory" | "sampler", contents: string, make: () => Handle): Handle {
    const entry = this.temporaries.getOrInsertComputed(kind + contents, () => ({ kind, handle: make() }));
    return entry.handle;
  }
}
