import { randomUUID } from "node:crypto";
import { PlanCompiler } from "#shared/plan/compile-plan";
import { planGraph } from "#shared/plan/plan-graph";
import { VIEW_OUTPUT } from "#shared/protocol/preview";
import { chooseDevice } from "../engine/devices";
import type { Engine } from "../engine/types";
import { resolveInclude } from "../scribbles/includes";
import { runGraph } from "./run-graph";
import { sourceOpener } from "./sources";
import type { Project, RenderedFrame, RenderOptions, SourceData } from "./types";

/** Runs a graph at full size, frame by frame. Throws a `DiagnosticError` for bad input or a failed run. */
export async function* renderFrames(
  engine: Engine,
  project: Project,
  options: RenderOptions = {},
): AsyncGenerator<RenderedFrame> {
  const {
    signal,
    size,
    bitDepth,
    onProgress,
    fresh,
    frames: { first, last } = { first: 0, last: 0 },
  } = options;
  const { document } = project;
  const plan = (frame: number): ReturnType<typeof planGraph<SourceData>> =>
    planGraph(project.library, document, {
      frame,
      size,
      pictureFormat: bitDepth === 16 ? "srgb16" : "srgb8",
      bake: false,
      openSource: sourceOpener(project.directory),
    });
  const [list, opening] = await Promise.all([engine.listDevices(), plan(first)]);
  const device = chooseDevice(list, options.deviceId);
  const compiler = new PlanCompiler(resolveInclude);
  const epoch = randomUUID();
  // State is built up from the very first frame, whichever frames are wanted.
  const start = opening.tasks.some(({ steps }) => steps.some(({ kind }) => kind === "recall")) ? 0 : first;

  for (let frame = start; frame <= last; frame++) {
    const planned = frame === first ? opening : await plan(frame);
    const compiled = compiler.compile(frame < first ? { ...planned, outputs: [] } : planned, device.target);
    const progress = (fraction: number): void =>
      onProgress?.((frame - start + fraction) / (last - start + 1));
    const job = { tag: frame, deviceId: device.id, state: { epoch, frame }, fresh };
    const run = await runGraph(engine, planned, compiled, job, {
      signal,
      onProgress: ({ fraction }) => progress(fraction),
    }).finally(() => signal?.throwIfAborted());
    if (!run) throw new DOMException("The run was stopped.", "AbortError");
    progress(1);
    if (frame < first) continue;
    yield {
      frame,
      picture: run.outputs.find(({ name }) => name === VIEW_OUTPUT),
      outputs: run.outputs
        .filter(({ name }) => document.nodes[name]?.type === "@output")
        .map((output) => ({ ...output, name: planned.labels.get(output.name) ?? output.name })),
      report: run.report,
      warnings: run.warnings,
    };
  }
}
