import { basename, join } from "node:path";
import type { FileFilter } from "electron";
import { groupFiles, type NamedText } from "#shared/graph/edits/group-file";
import { newDocument } from "#shared/graph/file/new-document";
import type { GraphDocument } from "#shared/graph/schema";
import type { DroppedFile, FileKind } from "#shared/protocol/bridge";
import { fail } from "#shared/protocol/diagnostic-error";
import { documentNameOf } from "#shared/scribble/source";
import { listExamples } from "../host/documents/examples";
import { sourceFromMended, sourceOrFaultyText } from "../host/documents/imported";
import {
  type DocumentSource,
  sourceFromExample,
  sourceFromFile,
  sourceFromText,
} from "../host/documents/sources";
import { writeTextFile } from "../host/media/code-files";
import { readEmbeddedGraph } from "../host/media/png-graph";
import { userScribbleDirectory } from "../host/paths";
import { hasExtension } from "./dialogs";
import type { Editor } from "./editor";
import type { Services } from "./services";

const DOCUMENT: FileFilter = { name: "Quibble Canvas graph", extensions: ["qgraph"] };
const PNG: FileFilter = { name: "PNG", extensions: ["png"] };
const CODE: FileFilter = { name: "Scribbles and OpenCL C", extensions: ["qbl", "cl"] };
const OPENABLE: FileFilter = {
  name: "Graphs, pictures made from them, and code",
  extensions: ["qgraph", "png", "qbl", "cl"],
};

const DATA_FILES: Record<FileKind, FileFilter> = {
  photo: { name: "Pictures", extensions: ["png", "jpg", "jpeg", "jfif", "webp", "tif", "tiff"] },
  table: { name: "Tables", extensions: ["csv", "tsv", "tab", "txt"] },
};

export async function readSource(services: Services, path: string): Promise<DocumentSource> {
  const { library } = services.scribbles;
  if (!hasExtension(path, PNG)) {
    const source = await (hasExtension(path, CODE) ? sourceOrFaultyText : sourceFromFile)(path, library);
    services.addRecent(path);
    return source;
  }
  const text = await readEmbeddedGraph(path);
  if (text === undefined) {
    fail("no-graph", `${basename(path)} carries no graph. To use it as a photo, drop it on the canvas.`);
  }
  return sourceFromText(text, path, library);
}

export async function readExample(services: Services, name: string): Promise<DocumentSource> {
  const example = listExamples().find((each) => each.name === name);
  if (!example) fail("unknown-example", `There is no example named "${name}".`);
  const source = await sourceFromExample(example, services.scribbles.library);
  // The trust holds for this launch even if it cannot be written.
  await services.trustedCode.add(source.document).catch(() => {});
  return source;
}

export async function saveAs(editor: Editor): Promise<void> {
  const { current, dialogs, services } = editor;
  const path = await dialogs.chooseDestination("Save graph", current.status.name, DOCUMENT);
  if ((editor.holderOf(path) ?? editor) !== editor) {
    fail("open-elsewhere", `${basename(path)} is open in another window. Close it, or choose another name.`);
  }
  await services.trustedCode.keep(current.document);
  await current.save(path);
  services.addRecent(path);
}

export async function save(editor: Editor): Promise<void> {
  const { current } = editor;
  await current.checkDisk();
  const { path, changedOnDisk } = current.status;
  if (path === undefined) return saveAs(editor);
  if (changedOnDisk) {
    const choice = await editor.dialogs.ask(
      `Another program has changed ${basename(path)}.`,
      "Replacing the file loses those changes.",
      ["Save as…", "Replace"],
    );
    if (choice === "Save as…") return saveAs(editor);
  }
  await editor.services.trustedCode.keep(current.document);
  await current.save(path);
}

/** Returns once the document may go: it has no unsaved changes, they are saved, or the user let them go. */
export async function settleChanges(editor: Editor): Promise<void> {
  const { edited, name } = editor.current.status;
  if (!edited) return;
  editor.focus();
  const choice = await editor.dialogs.ask(
    `Save the changes to "${name}"?`,
    "If you don't, they stay under File › Recovery copies for a while.",
    ["Save", "Don't save"],
  );
  if (choice === "Save") await save(editor);
}

/** The new document is read first, so that a refused file costs no question and no work. */
export async function replaceWith(editor: Editor, source: DocumentSource): Promise<void> {
  await settleChanges(editor);
  await editor.replaceDocument(source);
}

export function chooseDocument({ dialogs }: Editor): Promise<string> {
  return dialogs.chooseFile("Open graph", OPENABLE);
}

export async function revert(editor: Editor): Promise<void> {
  const { path, name } = editor.current.status;
  if (path === undefined) fail("never-saved", `"${name}" has not been saved yet.`);
  await editor.replaceDocument(await readSource(editor.services, path));
}

export async function importMended(editor: Editor, text: string): Promise<void> {
  const { faulty, copiedFrom } = editor.current.source;
  if (!faulty || copiedFrom === undefined) fail("nothing-to-mend", "No scribble is waiting to be mended.");
  const source = await sourceFromMended(copiedFrom, editor.services.scribbles.library, faulty, text);
  await replaceWith(editor, source);
}

export async function chooseDataFile({ dialogs, services }: Editor, kind: FileKind): Promise<string> {
  return services.chosenFiles.add(await dialogs.chooseFile(`Choose a ${kind}`, DATA_FILES[kind]));
}

export async function kindOfDropped(path: string, prefer: "open" | "data"): Promise<DroppedFile["kind"]> {
  if (hasExtension(path, DOCUMENT) || hasExtension(path, CODE)) return "document";
  if (hasExtension(path, DATA_FILES.table)) return "table";
  if (prefer === "open" && hasExtension(path, PNG) && (await readEmbeddedGraph(path))) return "document";
  if (prefer === "data" || hasExtension(path, DATA_FILES.photo)) return "photo";
  return fail(
    "unknown-file",
    `${basename(path)} is not a graph (.qgraph), code (.qbl, .cl), a photo (PNG, JPEG, WebP, TIFF) or a table (CSV, TSV).`,
  );
}

/** Writes a group, and the scribbles that it needs, into the user's library. */
export async function saveGroup(editor: Editor, document: GraphDocument, type: string): Promise<void> {
  const saved = groupFiles(editor.projectOf(document), type);
  if (!saved.ok) fail("group-not-saved", saved.reason);
  editor.refuseUntrusted(document);
  await writeToLibrary(editor, saved.files);
}

export async function saveScribble(editor: Editor, name: string, text: string): Promise<void> {
  editor.refuseUntrusted({ ...newDocument(), scribbles: { [name]: text } });
  await writeToLibrary(editor, [{ name, text }]);
}

async function writeToLibrary(editor: Editor, texts: readonly NamedText[]): Promise<void> {
  const { scribbles } = editor.services;
  const pathOf = (name: string): string =>
    scribbles.files.findLast(({ origin, path }) => origin === "user" && documentNameOf(path) === name)
      ?.path ?? join(userScribbleDirectory(), name);
  const files = texts
    .map(({ name, text }) => ({ path: pathOf(name), text }))
    .filter(({ path, text }) => !scribbles.files.some((file) => file.path === path && file.text === text));
  await editor.dialogs.confirmReplacing(files.map(({ path }) => path));
  for (const { path, text } of files) await writeTextFile(path, text);
  scribbles.refresh();
}
