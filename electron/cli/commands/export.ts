import { parse } from "node:path";
import { writeCodeFiles } from "../../host/media/code-files";
import { type ExportOptions, exportCode } from "../../host/pipeline/export-code";
import { WrongCall } from "../exit";
import { printLines } from "../print";
import { inFile, openProject } from "../project";

export async function exportGraph(file: string, options: ExportOptions & { output: string }): Promise<void> {
  const { name, ext } = parse(file);
  if (/^\.(qbl|cl)$/i.test(ext)) {
    throw new WrongCall(`${file} is not a graph.`, `For a scribble's OpenCL C: quibble compile ${file}`);
  }
  const opened = await openProject(file);
  const code = await inFile(opened, () => exportCode(opened.project, name, options));
  printLines(await writeCodeFiles(options.output, name, code));
}
