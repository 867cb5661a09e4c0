import { readFile } from "node:fs/promises";
import { basename, resolve } from "node:path";
import stringify from "json-stringify-pretty-compact";
import type { SourceRequest } from "#shared/graph/flat/flatten";
import { withGraphComment } from "#shared/graph/from-scribble/graph-comment";
import { PlanCompiler } from "#shared/plan/compile-plan";
import { type PlannedGraph, planGraph } from "#shared/plan/plan-graph";
import { fail } from "#shared/protocol/diagnostic-error";
import { flattenScribble } from "#shared/scribble/rewrite/flatten";
import { portableScribble } from "#shared/scribble/rewrite/portable";
import type { CompiledProgram } from "#shared/scribble/types";
import { mapFilePaths } from "../documents/file-paths";
import { cHost } from "../export/c-host";
import { rawEnding } from "../export/c-plan";
import { describeRun } from "../export/describe-run";
import { openclHeader } from "../export/opencl-header";
import { failToRead } from "../media/file-errors";
import { resolveInclude } from "../scribbles/includes";
import { withLibraryCopies } from "../scribbles/library-copies";
import { sourceOpener } from "./sources";
import type { Project, SourceData } from "./types";

export interface ExportOptions {
  /** Writes the scribble so that the original compiler can expand it. */
  flatten?: boolean;
  /** Adds a program in this language that runs the plan. */
  host?: "c";
}

/** The files of an export, by what follows the export's name and a dot in theirs. */
export type ExportedFiles = Record<"qbl" | "cl" | "run.json", string> & Record<string, string | Uint8Array>;

type Source = SourceData & SourceRequest;

function planExport({ library, document, directory }: Project, name: string): Promise<PlannedGraph<Source>> {
  const open = sourceOpener(directory);
  return planGraph(library, document, {
    frame: 0,
    pictureFormat: "srgb8",
    bake: true,
    programName: name,
    openSource: async (request) => ({ ...(await open(request)), ...request }),
  });
}

function scribbleOf(planned: PlannedGraph<unknown>, name: string): string {
  const scribble =
    planned.scribbles.get(name) ??
    fail("nothing-to-export", "The graph runs no poem, so it has no code to export.", {
      hint: "Wire a poem into a Viewer or an Output.",
    });
  return portableScribble(scribble, resolveInclude);
}

/** The code of the graph's exported scribble. */
export async function exportScribble(project: Project, name: string): Promise<string> {
  return scribbleOf(await planExport(project, name), name);
}

/**
 * The graph as one scribble, one OpenCL program for any device, and the plan that runs it, with copies
 * of the files that the plan reads. Loads no driver.
 */
export async function exportCode(
  project: Project,
  name: string,
  options: ExportOptions = {},
): Promise<ExportedFiles> {
  const { document, directory } = project;
  const planned = await planExport(project, name);
  const program = new PlanCompiler(resolveInclude).compile(planned).programs.get(name) as CompiledProgram;
  const scribble = scribbleOf(planned, name);

  const paths = [...new Set(Object.values(planned.sources).map(({ file }) => resolve(directory, file)))];
  const endingOf = (path: string): string => `input-${paths.indexOf(path) + 1}-${basename(path)}`;
  const described = describeRun(
    document,
    planned,
    ({ file }) => `${name}.${endingOf(resolve(directory, file))}`,
  );
  const run = { ...described, source: program.code };
  // The graph that comes back from the scribble reads the copies beside it.
  const graph = mapFilePaths(
    withLibraryCopies(project.library, document),
    project.library.definitions,
    (file) =>
      paths.includes(resolve(directory, file))
        ? `${name}.${endingOf(resolve(directory, file))}`
        : basename(file),
  );
  const files: ExportedFiles = {
    qbl: options.flatten ? flattenScribble(scribble) : withGraphComment(scribble, graph),
    cl: openclHeader(name, run, program.kernels) + program.code,
    "run.json": `${stringify(run, { maxLength: 110 })}\n`,
  };
  for (const path of paths)
    files[endingOf(path)] = await readFile(path).catch((error) => failToRead(path, error));
  if (options.host === "c") {
    files.c = cHost(name, run);
    for (const [input, source] of Object.entries(planned.sources))
      files[rawEnding(run, input)] = await source.load();
  }
  return files;
}
