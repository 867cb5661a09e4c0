import { resolve } from "node:path";
import type { OutputData } from "#shared/protocol/engine";
import { mapFilePaths } from "../../host/documents/file-paths";
import { chooseDevice } from "../../host/engine/devices";
import { type RenderToFileOptions, renderToFile } from "../../host/media/render-to-file";
import { renderFrames } from "../../host/pipeline/render";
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

function filesReadBy({ document, library, directory }: Project): string[] {
  const files: string[] = [];
  mapFilePaths(document, library.definitions, (path) => {
    files.push(resolve(directory, path));
    return path;
  });
  return files;
}

export async function runGraph(
  { engine, devices, signal }: Session,
  file: string,
  options: RunOptions,
): Promise<void> {
  const { output } = options;
  const opened = await openProject(file);
  const project = { ...opened.project, document: setControls(opened.project.document, options.set ?? []) };
  if (output !== undefined) refuseOverwriting(output, filesReadBy(project));
  const device = chooseDevice(await devices, options.device);
  const summary = new RunSummary(device, options);
  const warned = new Set<string>();
  let outputs: OutputData[] = [];

  const files = await withProgress((progress) => {
    const onFrame = (frame: RenderedFrame): void => {
      const warnings = frame.warnings.filter(({ message }) => !warned.has(message));
      for (const { message } of warnings) warned.add(message);
      progress.interrupt(() => {
        printDiagnostics(warnings.map((warning) => placeInFile(opened.source, warning)));
        summary.add(frame.report);
      });
      outputs = frame.outputs;
    };
    const rendering: RenderToFileOptions = {
      ...options,
      deviceId: device.id,
      bitDepth: options.depth,
      embedGraph: options.graph,
      signal,
      onProgress: progress.update,
    };
    return inFile(opened, async () => {
      if (output !== undefined)
        return (await renderToFile(engine, project, output, { ...rendering, onFrame })).files;
      for await (const frame of renderFrames(engine, project, rendering)) onFrame(frame);
      signal.throwIfAborted();
      return [];
    });
  });
  const values = Object.fromEntries(outputs.map((data) => [data.name, valueOfOutput(data)]));
  summary.print({ values, buffers: {}, files });
}
