import stringify from "json-stringify-pretty-compact";
import { relative, resolve } from "pathe";
import type { SourceRequest } from "#shared/graph/flat/flatten";
import { PlanCompiler } from "#shared/plan/compile-plan";
import { planGraph } from "#shared/plan/plan-graph";
import { fail } from "#shared/protocol/diagnostic-error";
import { resolveInclude } from "../scribbles/includes";
import { sourceOpener } from "./sources";
import type { ExportedCode, Project, SourceData } from "./types";

/** The graph as one scribble, one OpenCL program for any device, and the plan that runs it. Loads no driver. */
export async function exportCode(
  { library, document, directory }: Project,
  name: string,
): Promise<ExportedCode> {
  const open = sourceOpener(directory);
  const planned = await planGraph(library, document, {
    frame: 0,
    pictureFormat: "srgb8",
    bake: true,
    programName: name,
    openSource: async (request): Promise<SourceData & SourceRequest> => ({
      ...(await open(request)),
      ...request,
    }),
  });
  const { plan, programs } = new PlanCompiler(resolveInclude).compile(planned);
  const scribble =
    planned.scribbles.get(name) ??
    fail("nothing-to-export", "The graph has no result yet.", {
      hint: "Wire a poem into a Viewer or an Output.",
    });
  const inputs = Object.entries(planned.sources).map(([input, { kind, file, column, format, shape }]) => [
    input,
    { kind, file: relative(directory, resolve(directory, file)), column, format, shape },
  ]);
  const run = { format: 1, parameters: planned.parameters, inputs: Object.fromEntries(inputs), ...plan };
  return {
    scribble: scribble.text,
    opencl: programs.get(name)?.code ?? "",
    runJson: `${stringify(run, { maxLength: 110 })}\n`,
  };
}
