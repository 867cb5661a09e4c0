import { app, clipboard, ipcMain, shell } from "electron";
import type { z } from "zod";
import { type BridgeCalls, CALL_CHANNEL, type StartState } from "#shared/protocol/bridge";
import { callSchemas } from "#shared/protocol/bridge-messages";
import { fail } from "#shared/protocol/diagnostic-error";
import { listExamples } from "../host/documents/examples";
import { emptySource } from "../host/documents/sources";
import { userScribbleDirectory } from "../host/paths";
import { numericHeaders, rowNamesOf } from "../host/tables/open-table";
import * as documents from "./document-actions";
import type { Editor } from "./editor";
import type { Editors } from "./editors";
import type { Exports } from "./exports";
import type { AppMenu } from "./menu";
import { Cancelled, outcomeOf } from "./outcome";
import { PAGE_URL, thumbnailUrl } from "./security";
import { addServer, removeServer } from "./server-actions";

type CallName = keyof BridgeCalls;
type Answer<Name extends CallName> = Awaited<ReturnType<BridgeCalls[Name]>>;
type Handlers = {
  [Name in CallName]: (...args: z.infer<(typeof callSchemas)[Name]>) => Answer<Name> | Promise<Answer<Name>>;
};

/** These carry the page's document, which may since have been replaced. */
const DOCUMENT_CALLS: CallName[] = ["updateDocument", "requestPreview", "save", "saveAs", "trustCode"];

function startState(editor: Editor): StartState {
  const { scribbles, settings, recentFiles } = editor.services;
  return {
    opened: editor.startPage(),
    libraryFiles: scribbles.files,
    settings,
    examples: listExamples().map(({ name, title, description, thumbnail }) => {
      return { name, title, description, thumbnailUrl: thumbnail && thumbnailUrl(thumbnail) };
    }),
    recentFiles,
    platform: process.platform === "darwin" ? "mac" : process.platform === "win32" ? "windows" : "linux",
    version: app.getVersion(),
  };
}

function handlersFor(editor: Editor, exports: Exports, editors: Editors, menu: AppMenu): Handlers {
  const { services } = editor;
  return {
    start: () => startState(editor),
    updateSettings: async (change) => {
      const written = services.updateSettings(change);
      for (const other of editors.all) if (other !== editor) other.send("settings", services.settings);
      // A panel's size is not worth interrupting anyone for.
      const matters = Object.keys(change).some((key) => key !== "layout");
      await written.catch(
        ({ message }: Error) => matters && editor.report(`The setting holds for now. ${message}`),
      );
    },
    setCommandStates: (states) => {
      Object.assign(editor.commandStates, states);
      menu.showStates();
    },

    listDevices: () => editor.engine.listDevices(),
    listServers: () => services.servers.states,
    addServer: (address) => outcomeOf(() => addServer(editor, address)),
    retryServer: (address) => services.servers.retry(address),
    removeServer: (address) => outcomeOf(() => removeServer(editor, address)),
    requestPreview: (request, document) => editor.requestPreview(request, document),
    generatedCode: () => editor.preview.code(),
    stop: () => {
      editor.analyst.cancel();
      return editor.preview.stop();
    },
    renderPicture: (request) => outcomeOf(async () => ({ picture: await exports.picture(request) })),

    analyse: (request) =>
      outcomeOf(async () => {
        editor.refuseUntrusted(request.document);
        const result = await editor.analyst.run(request, editor.projectOf(request.document));
        if (!result) throw new Cancelled();
        return { result };
      }),
    cancelAnalysis: (id) => editor.analyst.cancel(id),
    saveChart: (png) => outcomeOf(async () => ({ path: await exports.chart(png) })),
    saveTrace: (events) => outcomeOf(async () => ({ path: await exports.trace(events) })),

    updateDocument: (document) => editor.current.update(document),
    newDocument: () => outcomeOf(() => documents.replaceWith(editor, emptySource())),
    open: () => outcomeOf(async () => editors.openFile(await documents.chooseDocument(editor), editor)),
    openExample: (name) =>
      outcomeOf(async () => documents.replaceWith(editor, await documents.readExample(services, name))),
    openRecent: (path) =>
      outcomeOf(async () => {
        if (!services.recentFiles.some((file) => file.path === path))
          fail("not-recent", "That is no recent file.");
        await editors.openFile(path, editor);
      }),
    revert: () => outcomeOf(() => documents.revert(editor)),
    importMended: (text) => outcomeOf(() => documents.importMended(editor, text)),
    newWindow: () => void editors.add(emptySource()),
    closeWindow: () => editor.window.close(),
    save: (document) => {
      editor.current.update(document);
      return outcomeOf(() => documents.save(editor));
    },
    saveAs: (document) => {
      editor.current.update(document);
      return outcomeOf(() => documents.saveAs(editor));
    },
    trustCode: () =>
      services.trustedCode.add(editor.current.document).catch(({ message }: Error) => editor.report(message)),
    trustEdit: (before, after) => services.trustedCode.addEdit(before, after),

    chooseFile: (kind) => outcomeOf(async () => ({ path: await documents.chooseDataFile(editor, kind) })),
    tableColumns: (path) =>
      outcomeOf(async () => {
        if (!services.chosenFiles.has(path)) fail("not-chosen", "Choose this table first.");
        return { headers: await numericHeaders(path), rows: await rowNamesOf(path) };
      }),
    dropFile: (path, prefer) =>
      outcomeOf(async () => {
        if (path === "") fail("not-a-file", "Save this as a file first, then drop the file here.");
        const kind = await documents.kindOfDropped(path, prefer);
        if (kind !== "document") return { kind, path: services.chosenFiles.add(path) };
        await editors.openFile(path, editor);
        return { kind };
      }),

    exportCode: (document, format) => outcomeOf(async () => ({ path: await exports.code(document, format) })),
    exportPictures: (request) => outcomeOf(async () => ({ path: await exports.pictures(request) })),
    exportTable: (request) => outcomeOf(async () => ({ path: await exports.table(request) })),
    beginVideo: (request) => outcomeOf(() => exports.beginVideo(request)),
    nextVideoFrame: () => outcomeOf(async () => ({ picture: await exports.nextVideoFrame() })),
    writeVideo: (byteOffset, bytes) => outcomeOf(() => exports.writeVideo(byteOffset, bytes)),
    finishVideo: () => outcomeOf(async () => ({ path: await exports.finishVideo() })),
    cancelExport: () => exports.cancel(),
    showExport: () => exports.showLast(),

    saveGroup: (document, type) => outcomeOf(() => documents.saveGroup(editor, document, type)),
    saveScribble: (fileName, text) => outcomeOf(() => documents.saveScribble(editor, fileName, text)),
    showLibraryFolder: () => void shell.openPath(userScribbleDirectory()),
    readClipboard: () => clipboard.readText(),
    writeClipboard: (text) => clipboard.writeText(text),
    editText: (action) => editor.window.webContents[action](),
  };
}

/** Answers the calls of `window.quibble`, once their sender and their arguments have been checked. */
export function answerCalls(editors: Editors, menu: AppMenu): void {
  ipcMain.handle(
    CALL_CHANNEL,
    ({ sender, senderFrame }, name: CallName, args: unknown, documentNumber: unknown) => {
      const found = editors.find(sender);
      if (!found || senderFrame !== sender.mainFrame || senderFrame.url !== PAGE_URL) {
        throw new Error("Only the app's own page may call the main process.");
      }
      if (!Object.hasOwn(callSchemas, name)) throw new Error("There is no such call.");
      const checked: unknown[] = callSchemas[name].parse(args);
      if (DOCUMENT_CALLS.includes(name) && documentNumber !== found[0].documentNumber)
        return { status: "cancelled" };
      const handler = handlersFor(...found, editors, menu)[name] as (...args: unknown[]) => unknown;
      return handler(...checked);
    },
  );
}
