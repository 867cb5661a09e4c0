import { DiagnosticError } from "#shared/protocol/diagnostic-error";
import { compile } from "#shared/scribble/compile";
import { openScribble } from "../../host/scribbles/includes";
import { WrongCall } from "../exit";
import { isGraphFile, refuseOverwriting } from "../files";
import { printDiagnostics } from "../print";

export async function compileFile(file: string, { output }: { output?: string }): Promise<void> {
  if (isGraphFile(file)) {
    throw new WrongCall(`${file} is not a scribble.`, `For a graph's code: quibble export ${file} -o FOLDER`);
  }
  const { source, resolveInclude } = openScribble(file);
  const { program, diagnostics } = compile(source, { resolveInclude });
  if (!program) throw new DiagnosticError(diagnostics);
  printDiagnostics(diagnostics);
  if (output === undefined || output === "-") {
    process.stdout.write(program.code);
    return;
  }
  refuseOverwriting(output, [file, ...program.files.keys()]);
  const { writeTextFile } = await import("../../host/media/code-files");
  await writeTextFile(output, program.code);
}
