import { randomUUID } from "node:crypto";
import type { KernelArgument, Launch, RunPlan } from "#shared/plan/types";
import { DiagnosticError, fail } from "#shared/protocol/diagnostic-error";
import type { JobInput } from "#shared/protocol/engine";
import { didYouMean } from "#shared/scribble/reporter";
import { lineText } from "#shared/scribble/source";
import type { CompiledProgram, Diagnostic, Kernel } from "#shared/scribble/types";
import { openPhoto } from "../media/photo";
import { formatSize, type Size, sizeOf } from "../media/picture";
import type { SourceData } from "../pipeline/types";
import { type BindingContext, type BoundBuffer, bindParameter, takesPicture } from "./bind";
import { isCamera, pixelFormatOf } from "./pixels";

export interface ScribbleCall {
  /** Run in this order. By default, the file's only poem. */
  poems?: string[];
  global?: number[];
  local?: number[];
  /** By parameter name, as JSON has them. A picture is its path. */
  args?: Record<string, unknown>;
  size?: Size;
}

export interface ScribblePlan {
  plan: RunPlan;
  inputs: Record<string, JobInput>;
  buffers: ReadonlyMap<string, BoundBuffer>;
  kernels: Kernel[];
}

/** `_idx` is an `int`. */
const MAX_ITEM_COUNT = 2 ** 31 - 1;

function chooseKernels({ kernels }: CompiledProgram, file: string, poems: string[] = []): Kernel[] {
  const names = kernels.map(({ name }) => name);
  if (names.length === 0) fail("no-poem", `${file} has no poem to run.`);
  const listing = `Its poems are ${names.join(", ")}.`;
  if (poems.length > 0) {
    return poems.map(
      (poem) =>
        kernels.find(({ name }) => name === poem) ??
        fail("unknown-poem", `${file} has no poem "${poem}".`, { hint: didYouMean(poem, names) ?? listing }),
    );
  }
  const own = kernels.filter(({ location }) => location.file === file);
  const choices = own.length > 0 ? own : kernels;
  if (choices.length === 1) return choices;
  return fail("which-poem", `${file} has several poems: choose one with --poem.`, { hint: listing });
}

/** Points at the poem whose parameters or sizes are concerned. */
export function atPoem(diagnostic: Diagnostic, { location }: Kernel, program: CompiledProgram): Diagnostic {
  const file = program.files.get(location.file);
  return { ...diagnostic, location, quote: file && lineText(file, location.line) };
}

function checkNames(kernels: Kernel[], given: string[]): void {
  const names = [...new Set(kernels.flatMap(({ parameters }) => parameters.map(({ name }) => name)))];
  const unknown = given.find((name) => !names.includes(name));
  if (unknown === undefined) return;
  const poems = kernels.map(({ name }) => `"${name}"`).join(" or ");
  fail("unknown-argument", `There is no parameter "${unknown}" in poem ${poems}.`, {
    hint:
      didYouMean(unknown, names) ??
      (names.length > 0 ? `The parameters are ${names.join(", ")}.` : undefined),
  });
}

/** A buffer that two poems share must mean the same to both. */
function checkSharing(kernels: Kernel[]): void {
  const seen = new Map<string, string>();
  for (const { name, type } of kernels.flatMap(({ parameters }) => parameters)) {
    const contents =
      type.kind === "pointer" ? JSON.stringify(type.target) : type.kind === "image" && type.name;
    if (!contents) continue;
    if ((seen.get(name) ?? contents) !== contents) {
      fail("bad-argument", `The poems give "${name}" different types, so they cannot share it.`);
    }
    seen.set(name, contents);
  }
}

async function openPhotos(kernels: Kernel[], values: Map<string, unknown>): Promise<Map<string, SourceData>> {
  const photos = new Map<string, SourceData>();
  for (const { name } of kernels.flatMap(({ parameters }) => parameters).filter(takesPicture)) {
    const path = values.get(name);
    if (typeof path === "string") photos.set(name, await openPhoto(path));
  }
  return photos;
}

function defaultGlobal(kernel: Kernel, code: string, { size, buffers }: BindingContext): number[] {
  if (size) {
    const usesLibrary = kernel.parameters.some(
      (parameter) => pixelFormatOf(parameter) || isCamera(parameter),
    );
    const usesRows = !usesLibrary && /\bget_global_id\s*\(\s*1\s*\)/.test(code);
    return usesRows ? [size.width, size.height] : [size.width * size.height];
  }
  const lengths = kernel.parameters.map(({ name }) => buffers.get(name)?.array?.length);
  return [lengths.find((length) => length !== undefined) ?? 1];
}

function checkShape(global: number[], local: number[] | undefined): void {
  if (global.some((length) => length > MAX_ITEM_COUNT)) {
    fail("bad-launch", `The global size ${global} is past the limit of ${MAX_ITEM_COUNT} in a dimension.`);
  }
  if (local && local.length !== global.length) {
    fail("bad-launch", `The local size ${local} and the global size ${global} differ in their dimensions.`);
  }
  if (local?.some((length, axis) => (global[axis] as number) % length !== 0)) {
    fail("bad-launch", `The local size ${local} does not divide the global size ${global}.`, {
      hint: "A poem runs exactly as many work items as it is given. Change one size, or leave out --local.",
    });
  }
}

/** Reports every parameter that is at fault, not only the first. */
function bindAll(kernel: Kernel, program: CompiledProgram, context: BindingContext): KernelArgument[] {
  const faults: Diagnostic[] = [];
  const failed: string[] = [];
  const bound = kernel.parameters.flatMap((parameter) => {
    const isEcho = failed.some((name) =>
      /^_(color_type|width|height)$/.test(parameter.name.replace(name, "")),
    );
    try {
      return isEcho ? [] : [bindParameter(parameter, context)];
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      if (pixelFormatOf(parameter)) failed.push(parameter.name);
      faults.push(...error.diagnostics.map((fault) => atPoem(fault, kernel, program)));
      return [];
    }
  });
  if (faults.length > 0) throw new DiagnosticError(faults);
  return bound;
}

/** `file` is the path of the scribble that `program` was compiled from. */
export async function planScribble(
  program: CompiledProgram,
  file: string,
  call: ScribbleCall,
): Promise<ScribblePlan> {
  const kernels = chooseKernels(program, file, call.poems);
  const values = new Map(Object.entries(call.args ?? {}));
  checkNames(kernels, [...values.keys()]);
  checkSharing(kernels);
  const photos = await openPhotos(kernels, values);
  const [firstPhoto] = photos.values();
  const size = call.size ?? (firstPhoto && sizeOf(firstPhoto));
  for (const parameter of kernels.flatMap(({ parameters }) => parameters).filter(pixelFormatOf)) {
    const photo = photos.get(parameter.name);
    if (photo && size && formatSize(sizeOf(photo)) !== formatSize(size)) {
      fail(
        "bad-argument",
        `"${parameter.name}" is ${formatSize(sizeOf(photo))}, but the run is ${formatSize(size)}.`,
      );
    }
  }

  const context: BindingContext = { values, photos, size, buffers: new Map() };
  const steps = kernels.map((kernel): Launch => {
    const bound = bindAll(kernel, program, context);
    const global = call.global ?? defaultGlobal(kernel, program.code, context);
    const { local } = call;
    checkShape(global, local);
    return {
      kind: "launch",
      program: "main",
      kernel: kernel.name,
      arguments: bound,
      global,
      local,
      exactLocal: Boolean(local),
    };
  });

  const buffers = [...context.buffers];
  const plan: RunPlan = {
    programs: { main: { source: program.code, defines: {}, flags: [] } },
    buffers: Object.fromEntries(
      buffers.map(([name, { byteLength, image }]) => [name, { byteLength, image, input: name }]),
    ),
    tasks: [{ reads: [], writes: [...context.buffers.keys()], steps }],
    outputs: buffers
      .filter(([, { array, toPicture }]) => array || toPicture)
      .map(([name]) => ({ name, buffer: name, format: "bytes", shape: [] })),
  };
  // Poems write their buffers in place, so no run may take another's for its own.
  const inputs = Object.fromEntries(buffers.map(([name, { load }]) => [name, { key: randomUUID(), load }]));
  return { plan, inputs, buffers: context.buffers, kernels };
}
