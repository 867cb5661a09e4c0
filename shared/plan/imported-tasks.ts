import { type Extent, type FlatNode, inputNamed, type Port } from "../graph/flat/flat-graph";
import type { Flattened } from "../graph/flat/flatten";
import { measure } from "../graph/flat/host-values";
import { kernelOf, typedList, workItems } from "../graph/imported/buffers";
import {
  companionOf,
  isFloating,
  isPicture,
  keyOf,
  layOut,
  PIXEL_FORMATS,
} from "../graph/imported/parameters";
import { centreKey, groupKey, listKey } from "../graph/imported/sockets";
import type { PoemParameter } from "../graph/schema";
import { socketValue } from "../graph/socket-types";
import type { BufferInfo, Buffers } from "../graph/to-scribble/buffers";
import { DiagnosticError, fail } from "../protocol/diagnostic-error";
import { parseSampler } from "../scribble/data/samplers";
import { type Expression, operate, product, rounded } from "./expression";
import type { Programs } from "./programs";
import type { KernelArgument, Launch, PlanBuffer, Step, Task } from "./types";

/** Kernels round a camera's size times its pixels per unit up, so a size a hair too large would add a row. */
const JUST_UNDER = 1 - 2 ** -22;

/** One poem's task while its arguments are gathered. */
interface Draft extends Task {
  poem: FlatNode;
  /** The steps that follow its launch. */
  after: Step[];
}

/** Plans the launches of imported poems, which run exactly as many work items as they are given. */
export class ImportedTasks {
  /** Kernels that take images get copies of the graph's buffers. */
  readonly images = new Map<string, PlanBuffer>();

  constructor(
    private readonly flat: Flattened<unknown>,
    private readonly buffers: Buffers,
    private readonly programs: Programs,
    /** Clears a buffer, or fills it from another. */
    private readonly prepare: (owner: FlatNode, buffer: BufferInfo, source?: string) => Launch,
  ) {}

  tasksOf(poem: FlatNode): Task[] {
    const { parameters } = kernelOf(poem);
    const unknown = parameters.find(({ kind }) => kind === "unknown");
    if (unknown) {
      const message = `${poem.label} does not run here: a graph cannot fill its "${unknown.name}".`;
      this.flat.diagnostics.push({
        severity: "warning",
        code: "unsupported-type",
        message,
        node: poem.origin,
      });
    }
    const draft: Draft = { poem, reads: [], writes: [], steps: [], after: [] };
    const bound = parameters.flatMap((parameter) => this.argument(draft, parameter) ?? []);
    const { reads, writes, steps, after } = draft;
    if (unknown) return [{ reads, writes, steps }];

    const global = workItems(poem, this.flat.extents);
    const group = global.map((_, axis) =>
      this.known(poem, rounded(this.flat.extents.values.scalar(poem, groupKey(axis)))),
    );
    const { liveValues, ...kernel } = this.programs.takeImported(poem, product(global));
    const launch: Launch = {
      kind: "launch",
      node: poem.origin,
      ...kernel,
      arguments: [...bound, ...liveValues],
      global,
      ...(group.some((size) => size > 0) && {
        local: group.map((size) => Math.max(1, size)),
        exactLocal: true,
      }),
    };
    return [{ reads: [...new Set(reads)], writes, steps: [...steps, launch, ...after] }];
  }

  private known(poem: FlatNode, value: Expression): number {
    return (
      this.flat.extents.values.settled(value) ??
      fail("not-known-early", `${poem.label} needs a value or a size that is known before the run.`, {
        node: poem.origin,
      })
    );
  }

  private port(poem: FlatNode, parameter: PoemParameter): Port {
    return { node: poem, socket: inputNamed(poem, keyOf(kernelOf(poem), parameter)) };
  }

  private extentOf(poem: FlatNode, parameter: PoemParameter | undefined): Extent {
    return parameter ? this.flat.extents.of(this.port(poem, parameter)) : this.flat.extents.canvas;
  }

  /** A number wired into a point fills it. */
  private components(poem: FlatNode, key: string, count: number): Expression[] {
    const { components } = this.flat.extents.values.ofInput(poem, inputNamed(poem, key));
    return Array.from({ length: count }, (_, index) => components[components.length === 1 ? 0 : index] ?? 0);
  }

  private argument(draft: Draft, parameter: PoemParameter): KernelArgument | undefined {
    const { poem } = draft;
    const key = keyOf(kernelOf(poem), parameter);
    switch (parameter.kind) {
      case "value":
        return this.companion(poem, parameter) ?? this.value(poem, parameter, key);
      case "array":
      case "pixels":
        return { kind: "buffer", buffer: this.buffer(draft, parameter) };
      case "image":
        return { kind: "buffer", buffer: this.image(draft, parameter) };
      case "local":
        return {
          kind: "local",
          byteLength: product([...this.components(poem, key, 1), parameter.bytes ?? 1]),
        };
      case "camera":
        return this.camera(poem, key);
      case "sampler":
        return this.sampler(poem, parameter, key);
      case "unknown":
        return undefined;
    }
  }

  private companion(poem: FlatNode, parameter: PoemParameter): KernelArgument | undefined {
    const { pixels, index = 0 } = companionOf(kernelOf(poem), parameter) ?? {};
    if (!pixels?.format) return undefined;
    const extent = this.extentOf(poem, pixels);
    const values = [
      PIXEL_FORMATS[pixels.format].colorType,
      measure(extent, "width"),
      measure(extent, "height"),
    ];
    return { kind: "value", type: "int", components: values.slice(index, index + 1) };
  }

  private value(poem: FlatNode, parameter: PoemParameter, key: string): KernelArgument {
    const { name, parts = [], offsets = [], bytes = 4 } = parameter;
    const refuse = (reason: string): never =>
      fail("bad-argument", `${poem.label}'s "${name}" ${reason}.`, { node: poem.origin, socket: key });
    if (inputNamed(poem, key).type === "text") {
      const memory = typedList(poem, parameter, key)?.memory ?? new Uint8Array(bytes);
      return memory.length === bytes
        ? { kind: "bytes", bytes: [...memory] }
        : refuse(`takes ${parts.length} numbers`);
    }
    const components = this.components(poem, key, parts.length);
    const isWords = parts.every(
      (part, index) => /^(float|u?int)$/.test(part) && offsets[index] === 4 * index,
    );
    if (isWords)
      return { kind: "value", type: parts[0] === "float" ? "float" : "int", components, byteLength: bytes };
    const numbers = components.map((value, index) =>
      this.known(poem, isFloating(parts[index] ?? "") ? value : rounded(value)),
    );
    const memory = layOut(parameter, numbers);
    return "error" in memory ? refuse(memory.error) : { kind: "bytes", bytes: [...memory] };
  }

  /** It sees exactly the pixels of the poem's first picture. */
  private camera(poem: FlatNode, key: string): KernelArgument {
    const extent = this.extentOf(poem, kernelOf(poem).parameters.find(isPicture));
    const [width = 4] = this.components(poem, key, 1);
    const perUnit = operate("/", measure(extent, "width"), width);
    const size = [width, operate("/", measure(extent, "height"), perUnit)];
    const corner = this.components(poem, centreKey(key), 2).map((centre, axis) =>
      operate("-", centre, operate("/", size[axis] as Expression, 2)),
    );
    const components = [perUnit, ...size.map((side) => operate("*", side, JUST_UNDER)), ...corner];
    return { kind: "value", type: "float", components };
  }

  private sampler(poem: FlatNode, { name }: PoemParameter, key: string): KernelArgument {
    try {
      return parseSampler(name, socketValue(inputNamed(poem, key), poem.source.values?.[key]));
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      throw new DiagnosticError(
        error.diagnostics.map((fault) => ({ ...fault, node: poem.origin, socket: key })),
      );
    }
  }

  /** A launch of a poem in core/imported.qbl. */
  private helper(
    poem: FlatNode,
    kernel: string,
    global: Expression[],
    ...given: (string | KernelArgument)[]
  ): Launch {
    const bound = given.map(
      (each): KernelArgument => (typeof each === "string" ? { kind: "buffer", buffer: each } : each),
    );
    return { kind: "launch", node: poem.origin, ...this.programs.take(kernel), arguments: bound, global };
  }

  /** What is wired in, if the poem only reads it; else a buffer of its own that starts as that, or as typed. */
  private buffer({ poem, reads, writes, steps }: Draft, parameter: PoemParameter): string {
    const port = this.port(poem, parameter);
    const wire = poem.wires.get(port.socket.key);
    const source = wire && this.buffers.of(wire).name;
    if (source) reads.push(source);
    if (source && parameter.readOnly) return source;
    const buffer = this.buffers.of(port);
    writes.push(buffer.name);
    const memory = source ? undefined : typedList(poem, parameter, listKey(port.socket.key))?.memory;
    if (!memory) steps.push(this.prepare(poem, buffer, source));
    else {
      const typed = new Int32Array(Math.ceil(memory.length / 4));
      new Uint8Array(typed.buffer).set(memory);
      const words = Array.from(typed, (value) => ({ type: "int", value }) as const);
      steps.push(this.helper(poem, "fill_buffer", [words.length], buffer.name, { kind: "values", words }));
    }
    return buffer.name;
  }

  private image(draft: Draft, parameter: PoemParameter): string {
    const { poem, writes, steps, after } = draft;
    const pixels = this.buffer(draft, parameter);
    const extent = this.extentOf(poem, parameter);
    const [width = 1, height = 1] = extent.map((side) => this.known(poem, side));
    const image = `${pixels}.image${this.images.size + 1}`;
    this.images.set(image, {
      byteLength: 4 * width * height,
      image: { width, height, channelType: "unorm8" },
    });
    writes.push(image);
    steps.push(this.helper(poem, "image_from_pixels", [width, height], image, pixels));
    if (!parameter.readOnly)
      after.push(this.helper(poem, "pixels_from_image", [width, height], pixels, image));
    return image;
  }
}
