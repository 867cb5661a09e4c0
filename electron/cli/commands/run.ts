import { extname } from "node:path";
import { EXTENSIONS } from "../../host/media/formats";
import { prepareOutputFile } from "../../host/media/output-file";
import { WrongCall } from "../exit";
import { isGraphFile, isPlanFile, refuseOverwriting } from "../files";
import type { RunOptions } from "../options";
import { withEngine } from "../session";

const SCRIBBLE_OPTIONS = ["poem", "global", "local", "arg"] as const;
const GRAPH_OPTIONS = ["set", "frames", "resume", "depth"] as const;

function checkCall(file: string, options: RunOptions): void {
  const isGraph = isGraphFile(file) || isPlanFile(file);
  const misplaced = (isGraph ? SCRIBBLE_OPTIONS : GRAPH_OPTIONS).find((name) => options[name] !== undefined);
  if (misplaced) {
    const [kind, other] = isGraph ? ["graph", "scribble"] : ["scribble", "graph"];
    const hint = { arg: "Set a graph's controls with --set.", set: "Give a poem's arguments with --arg." }[
      misplaced as string
    ];
    throw new WrongCall(`--${misplaced} is for ${other}s, and ${file} is a ${kind}.`, hint);
  }
  const { output, trace = ".json" } = options;
  if (!trace.toLowerCase().endsWith(".json"))
    throw new WrongCall(`Cannot write ${trace}: a trace's name must end in .json.`);
  if (output === undefined) {
    if (options.resume) throw new WrongCall("--resume needs -o, to know which frames are written.");
    return;
  }
  const extensions = [...EXTENSIONS, ".csv"].filter(
    (extension) => isGraph || !/mp4|webm|csv/.test(extension),
  );
  if (!extensions.includes(extname(output).toLowerCase())) {
    throw new WrongCall(`Cannot write ${output}: its name must end in one of ${extensions.join(", ")}.`);
  }
}

export async function run(file: string, options: RunOptions): Promise<void> {
  checkCall(file, options);
  if (options.trace !== undefined) {
    refuseOverwriting(options.trace, [file]);
    await prepareOutputFile(options.trace);
  }
  await withEngine(options, async (session) => {
    if (isPlanFile(file)) return (await import("./run-plan")).runPlan(session, file, options);
    const runFile = isGraphFile(file)
      ? (await import("./run-graph")).runGraph
      : (await import("./run-scribble")).runScribbleFile;
    await runFile(session, file, options);
  });
}
