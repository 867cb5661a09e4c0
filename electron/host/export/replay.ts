import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { numbersOf } from "#shared/graph/flat/host-values";
import type { Value } from "#shared/graph/schema";
import { parametersOf } from "#shared/plan/expression";
import { fail } from "#shared/protocol/diagnostic-error";
import type { RunFailure } from "#shared/protocol/engine";
import { VIEW_OUTPUT } from "#shared/protocol/preview";
import { chooseDevice } from "../engine/devices";
import type { Engine } from "../engine/types";
import { sourceOpener } from "../pipeline/sources";
import type { RenderedFrame, RenderOptions, SourceData } from "../pipeline/types";
import { isSimulation, planOf, type RunFile } from "./run-file";

/** The plan with a control at another value, in place of any keyframes. */
export function withControl(run: RunFile, name: string, value: Value): RunFile {
  const { type = "number", parameters = [], inputs = [] } = run.controls[name] ?? {};
  if (parameters.length + inputs.length === 0) {
    fail("fixed-control", `The control "${name}" cannot be set in this plan.`, {
      hint: "Its value was written into the code, or nothing uses it. Set it in the graph and export again.",
    });
  }
  const changed = structuredClone(run);
  for (const [index, parameter] of parameters.entries()) {
    changed.parameters[parameter] = numbersOf(value, type)[index] ?? 0;
    delete changed.keyframes[parameter];
  }
  for (const [key, input] of Object.entries(changed.inputs))
    if (inputs.includes(key)) input.file = String(value);
  return changed;
}

export const filesReadBy = ({ inputs }: RunFile, directory: string): string[] =>
  Object.values(inputs).map(({ file }) => resolve(directory, file));

/** Opens the inputs, and sets the parameters that hold their sizes. */
async function openInputs(
  run: RunFile,
  directory: string,
  parameters: Record<string, number>,
): Promise<Record<string, SourceData>> {
  const opened = Object.entries(run.inputs).map(async ([name, input]) => {
    const source = await sourceOpener(directory)(input);
    if (source.format !== input.format) {
      fail(
        "other-format",
        `${input.file} is ${source.format}, but this plan was exported for ${input.format}.`,
        {
          hint: "Convert the file, or export the graph again with it.",
        },
      );
    }
    for (const [axis, parameter] of input.shape.entries()) parameters[parameter] = source.shape[axis] ?? 1;
    return [name, source];
  });
  return Object.fromEntries(await Promise.all(opened));
}

function checkOptions(run: RunFile, { size, bitDepth }: RenderOptions): void {
  if (bitDepth === 16)
    fail("bit-depth", "A run plan makes pictures of 8 bits a channel. For 16, run the graph.");
  const shape = run.outputs.find(({ name }) => name === VIEW_OUTPUT)?.shape;
  if (size && shape && !shape.flatMap(parametersOf).some((name) => name === "width" || name === "height")) {
    fail(
      "own-size",
      "This plan's picture has a size of its own, as a photo has, so its size cannot be set.",
      {
        hint: "To scale it, run the graph.",
      },
    );
  }
}

function failRun(failure: RunFailure): never {
  if (failure.kind !== "build") return fail(`${failure.kind}-failure`, failure.message);
  return fail("build-failure", `The driver could not build the plan's source.\n${failure.log.trim()}`);
}

/** Runs an exported plan that lies in `directory`, as `renderFrames` runs a graph. */
export async function* replayFrames(
  engine: Engine,
  run: RunFile,
  directory: string,
  options: RenderOptions = {},
): AsyncGenerator<RenderedFrame> {
  const { signal, size, onProgress, frames: { first, last } = { first: 0, last: 0 } } = options;
  checkOptions(run, options);
  const fixed = { ...run.parameters, ...size };
  const inputs = await openInputs(run, directory, fixed);
  const deviceId = chooseDevice(await engine.listDevices(), options.deviceId).id;
  const [plan, epoch] = [planOf(run), randomUUID()];
  const start = isSimulation(run) ? 0 : first;

  for (let frame = start; frame <= last; frame++) {
    const animated = Object.entries(run.keyframes).map(([name, samples]) => [
      name,
      samples[frame] ?? samples.at(-1),
    ]);
    const parameters = { ...fixed, ...Object.fromEntries(animated), frame };
    const progress = (fraction: number): void =>
      onProgress?.((frame - start + fraction) / (last - start + 1));
    const outcome = await engine.run(
      {
        tag: frame,
        deviceId,
        state: { epoch, frame },
        plan: frame < first ? { ...plan, outputs: [] } : plan,
        parameters,
        inputs,
      },
      { signal, onProgress: ({ fraction }) => progress(fraction) },
    );
    signal?.throwIfAborted();
    if (outcome.status === "failed") failRun(outcome.failure);
    if (outcome.status === "cancelled") throw new DOMException("The run was stopped.", "AbortError");
    progress(1);
    if (frame < first) continue;
    const { outputs, profile, timeline, buildCount, printed } = outcome.report;
    yield {
      frame,
      picture: outputs.find(({ name }) => name === VIEW_OUTPUT),
      outputs: outputs.flatMap((output) => {
        const label = run.outputs.find(({ name }) => name === output.name)?.label;
        return label === undefined ? [] : { ...output, name: label };
      }),
      report: {
        profile: profile.map((entry) => ({ ...entry, node: entry.node ?? "", itemCount: 0 })),
        timeline,
        totalBuildCount: buildCount,
        wireByteLengths: {},
        printed,
        fullSize: undefined,
      },
      warnings: [],
    };
  }
}
