import { resolve } from "node:path";
import { numbersOf } from "#shared/graph/flat/host-values";
import type { Value } from "#shared/graph/schema";
import { parametersOf } from "#shared/plan/expression";
import { fail } from "#shared/protocol/diagnostic-error";
import type { RunFailure, RunReport } from "#shared/protocol/engine";
import { launchesIn } from "#shared/protocol/plan-steps";
import { VIEW_OUTPUT } from "#shared/protocol/preview";
import { drawFilm } from "../devices/draw-film";
import type { FrameWork } from "../devices/frame-work";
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

function frameOf(run: RunFile, frame: number, report: RunReport): RenderedFrame {
  const { outputs, profile, timeline, buildCount, printed } = report;
  return {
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

/** Runs an exported plan that lies in `directory`, as `renderFrames` runs a graph. */
export async function* replayFrames(
  engine: Engine,
  run: RunFile,
  directory: string,
  options: RenderOptions = {},
): AsyncGenerator<RenderedFrame> {
  checkOptions(run, options);
  const fixed = { ...run.parameters, ...options.size };
  const inputs = await openInputs(run, directory, fixed);
  const plan = planOf(run);
  const launches = launchesIn(plan.tasks.flatMap(({ steps }) => steps));

  const workOf = async (frame: number): Promise<FrameWork> => {
    const animated = Object.entries(run.keyframes).map(([name, samples]) => [
      name,
      samples[frame] ?? samples.at(-1),
    ]);
    const parameters = { ...fixed, ...Object.fromEntries(animated), frame };
    return {
      on: ({ id }) => ({
        job: { tag: frame, deviceId: id, plan, parameters, inputs },
        explain: (outcome) => (outcome.status === "failed" ? failRun(outcome.failure) : undefined),
        labelOf: (node) => launches.find((launch) => launch.node === node)?.kernel,
        read: (report) => frameOf(run, frame, report),
      }),
    };
  };
  yield* drawFilm(engine, { hasFeedback: isSimulation(run), plan: workOf }, options);
}
