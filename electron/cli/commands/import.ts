import { dirname, resolve } from "node:path";
import { printDocument } from "#shared/graph/file/print-document";
import { withRelativePaths } from "../../host/documents/file-paths";
import { sourceFromScribble } from "../../host/documents/imported";
import { writeTextFile } from "../../host/media/code-files";
import { loadLibrary } from "../../host/scribbles/library-files";
import { WrongCall } from "../exit";
import { isGraphFile, refuseOverwriting } from "../files";
import { printDiagnostics, printLines } from "../print";

export async function importFile(file: string, { output }: { output: string }): Promise<void> {
  if (isGraphFile(file)) throw new WrongCall(`${file} is not a scribble.`, "Import takes a .qbl or a .cl.");
  refuseOverwriting(output, [file]);
  const library = loadLibrary();
  const { document, warnings } = await sourceFromScribble(file, library);
  printDiagnostics(warnings);
  await writeTextFile(
    output,
    printDocument(withRelativePaths(document, library.definitions, dirname(resolve(output)))),
  );
  printLines([output]);
}
