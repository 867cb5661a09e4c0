import { dirname, resolve } from "node:path";
import { readDocumentText } from "../../host/documents/sources";
import { filesReadBy, replayFrames, withControl } from "../../host/export/replay";
import { parseRunFile } from "../../host/export/run-file";
import type { Drawing } from "../../host/media/render-to-file";
import { readAssignments } from "../controls";
import { refuseOverwriting } from "../files";
import type { RunOptions } from "../options";
import type { Session } from "../session";
import { runDrawing } from "./run-graph";

export async function runPlan(session: Session, file: string, options: RunOptions): Promise<void> {
  const source = { path: file, text: await readDocumentText(file) };
  const exported = parseRunFile(source);
  const run = readAssignments(new Map(Object.entries(exported.controls)), options.set ?? []).reduce(
    (plan, [name, value]) => withControl(plan, name, value),
    exported,
  );
  const directory = dirname(resolve(file));
  if (options.output !== undefined) refuseOverwriting(options.output, filesReadBy(run, directory));
  const { width = 1, height = 1 } = options.size ?? run.parameters;
  const drawing: Drawing = {
    width,
    height,
    timeline: run.timeline,
    frames: (rendering) => replayFrames(session.engine, run, directory, rendering),
  };
  await runDrawing(session, drawing, source, options);
}
