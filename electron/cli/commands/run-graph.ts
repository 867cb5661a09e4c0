import { resolve } from "node:path";
import type { OutputData } from "#shared/protocol/engine";
import type { SourceFile } from "#shared/scribble/types";
import { mapFilePaths } from "../../host/documents/file-paths";
import {
  type Drawing,
  drawingOf,
  drawToFile,
  type RenderToFileOptions,
} from "../../host/media/render-to-file";
import type { Project, RenderedFrame } from "../../host/pipeline/types";
import { setControls } from "../controls";
import { refuseOverwriting } from "../files";
import type { RunOptions } from "../options";
import { valueOfOutput } from "../output-values";
import { printDiagnostics } from "../print";
import { withProgress } from "../progress";
import { inFile, openProject, placeInFile } from "../project";
import { RunSummary } from "../run-summary";
import type { Session } from "../session";
import { gatherTeam, unansweredServers } from "../team";

function filesReadBy({ document, library, directory }: Project): string[] {
  const files: string[] = [];
  mapFilePaths(document, library.definitions, (path) => {
    files.push(resolve(directory, path));
    return path;
  });
  return files;
}

/** Runs the frames that the options ask for, writes them, and prints the results. */
export async function runDrawing(
  session: Session,
  drawing: Drawing,
  source: SourceFile,
  options: RunOptions,
): Promise<void> {
  const { output } = options;
  const { signal, onActivity } = session;
  const summary = new RunSummary(options);
  const warned = new Set<string>();
  let outputs: OutputData[] = [];

  const { files, team } = await withProgress(async (progress) => {
    const team = await gatherTeam(session, options, (warning) =>
      progress.interrupt(() => printDiagnostics([warning])),
    );
    const onFrame = (frame: RenderedFrame): void => {
      const warnings = frame.warnings.filter(({ message }) => !warned.has(message));
      for (const { message } of warnings) warned.add(message);
      progress.interrupt(() => {
        printDiagnostics(warnings.map((warning) => placeInFile(source, warning)));
        summary.add(frame.report);
      });
      outputs = frame.outputs;
    };
    const rendering: RenderToFileOptions = {
      ...options,
      team,
      bitDepth: options.depth,
      embedGraph: options.graph,
      signal,
      onActivity,
      onProgress: progress.update,
    };
    if (output !== undefined)
      return { team, ...(await drawToFile(drawing, output, { ...rendering, onFrame })) };
    for await (const frame of drawing.frames(rendering)) onFrame(frame);
    signal.throwIfAborted();
    return { team, files: [] };
  });
  printDiagnostics(unansweredServers(session));
  const values = Object.fromEntries(outputs.map((data) => [data.name, valueOfOutput(data)]));
  await summary.print({ values, buffers: {}, files, devices: team.contributions });
}

export async function runGraph(session: Session, file: string, options: RunOptions): Promise<void> {
  const opened = await openProject(file);
  const project = { ...opened.project, document: setControls(opened.project.document, options.set ?? []) };
  if (options.output !== undefined) refuseOverwriting(options.output, filesReadBy(project));
  const drawing = drawingOf(session.engine, project, options.size);
  await inFile(opened, () => runDrawing(session, drawing, opened.source, options));
}
