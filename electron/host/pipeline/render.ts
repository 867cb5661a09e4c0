import { findAccumulations, withMergePrograms } from "#shared/plan/accumulations";
import { PlanCompiler } from "#shared/plan/compile-plan";
import type { PlannedGraph } from "#shared/plan/plan-graph";
import { Replanner } from "#shared/plan/replanner";
import { VIEW_OUTPUT } from "#shared/protocol/preview";
import { drawFilm } from "../devices/draw-film";
import type { FrameWork } from "../devices/frame-work";
import type { Engine } from "../engine/types";
import { resolveInclude } from "../scribbles/includes";
import { explainOutcome, type GraphRun, graphJob, readReport } from "./run-graph";
import { sourceOpener } from "./sources";
import type { Project, RenderedFrame, RenderOptions, SourceData } from "./types";

type Planned = PlannedGraph<SourceData>;

/** Runs a graph at full size, frame by frame. Throws a `DiagnosticError` for bad input or a failed run. */
export async function* renderFrames(
  engine: Engine,
  { library, document, directory }: Project,
  options: RenderOptions = {},
): AsyncGenerator<RenderedFrame> {
  const { size, bitDepth, fresh, frames: { first } = { first: 0 } } = options;
  const replanner = new Replanner<SourceData>();
  const plan = (frame: number): Promise<Planned> =>
    replanner.plan(library, document, {
      frame,
      size,
      pictureFormat: bitDepth === 16 ? "srgb16" : "srgb8",
      bake: false,
      openSource: sourceOpener(directory),
    });
  const compilers = new Map<string, PlanCompiler>();

  const frameOf = (frame: number, { labels }: Planned, { outputs, ...rest }: GraphRun): RenderedFrame => ({
    frame,
    picture: outputs.find(({ name }) => name === VIEW_OUTPUT),
    outputs: outputs
      .filter(({ name }) => document.nodes[name]?.type === "@output")
      .map((output) => ({ ...output, name: labels.get(output.name) ?? output.name })),
    ...rest,
  });

  const workOf = (frame: number, planned: Planned): FrameWork => ({
    on: ({ id, target }) => {
      const compiler = compilers.getOrInsertComputed(id, () => new PlanCompiler(resolveInclude));
      const compiled = compiler.compile(planned, target);
      return {
        job: graphJob(planned, compiled, { tag: frame, deviceId: id, fresh }),
        explain: (outcome) => explainOutcome(outcome, planned, compiled),
        labelOf: (node) => planned.labels.get(node),
        read: (report) => frameOf(frame, planned, readReport(report, planned, compiled)),
      };
    },
    inBatches: () => {
      const accumulations = findAccumulations(planned);
      if (accumulations.length === 0) return undefined;
      return { work: workOf(frame, withMergePrograms(planned, accumulations)), accumulations };
    },
  });

  // The driver loads meanwhile.
  const [opening] = await Promise.all([plan(first), options.team ?? engine.listDevices()]);
  const film = {
    hasFeedback: opening.tasks.some(({ steps }) => steps.some(({ kind }) => kind === "recall")),
    plan: async (frame: number) => workOf(frame, frame === first ? opening : await plan(frame)),
  };
  yield* drawFilm(engine, film, options);
}
