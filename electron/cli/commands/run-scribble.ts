import { checkSize, formatOf } from "../../host/media/formats";
import { prepareOutputFile } from "../../host/media/output-file";
import { stillWriter } from "../../host/media/stills";
import { openScribble } from "../../host/scribbles/includes";
import { runPoems } from "../../host/scribbles/run";
import { refuseOverwriting } from "../files";
import type { RunOptions } from "../options";
import { parseArguments } from "../poem-arguments";
import { printDiagnostics } from "../print";
import { withProgress } from "../progress";
import { RunSummary } from "../run-summary";
import type { Session } from "../session";
import { chooseOneDevice } from "../team";

export async function runScribbleFile(session: Session, file: string, options: RunOptions): Promise<void> {
  const { engine, signal } = session;
  const { output, size, quality } = options;
  const args = parseArguments(options.arg ?? []);
  const { source, resolveInclude } = openScribble(file);
  if (output !== undefined) {
    if (size) checkSize(formatOf(output), size);
    refuseOverwriting(
      output,
      Object.values(args).filter((value) => typeof value === "string"),
    );
    await prepareOutputFile(output);
  }
  const device = await chooseOneDevice(session, options);
  const summary = new RunSummary(options);

  const result = await withProgress((progress) =>
    runPoems(engine, source, {
      ...options,
      poems: options.poem,
      args,
      device,
      resolveInclude,
      signal,
      needsPicture: output !== undefined,
      onWarnings: (warnings) => progress.interrupt(() => printDiagnostics(warnings)),
      onProgress: ({ phase, fraction, kernel }) => {
        if (kernel) session.onActivity(phase, kernel);
        progress.update(phase === "running" ? fraction : 0);
      },
    }),
  );
  summary.add(result);
  if (output !== undefined && result.picture) await stillWriter({ quality, signal })(output, result.picture);
  await summary.print({
    buffers: result.buffers,
    values: {},
    files: output === undefined ? [] : [output],
    devices: [{ device, frames: 1, isLost: false }],
  });
}
