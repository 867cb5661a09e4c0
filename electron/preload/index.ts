import { contextBridge, ipcRenderer, webUtils } from "electron";
import type { GraphDocument } from "#shared/graph/schema";
import {
  type Bridge,
  type BridgeCalls,
  type BridgeEvents,
  CALL_CHANNEL,
  EVENT_CHANNEL,
  VIEWER_PORT_MESSAGE,
} from "#shared/protocol/bridge";
import type { PreviewRequest } from "#shared/protocol/preview";

const listeners = new Set<(name: string, payload: unknown) => void>();

/** Goes with each call, so that an edit still on its way cannot land in the window's next document. */
let documentNumber = 0;

ipcRenderer.on(EVENT_CHANNEL, (_event, name: keyof BridgeEvents, payload: unknown) => {
  if (name === "document-opened") documentNumber++;
  for (const listener of listeners) listener(name, payload);
});

ipcRenderer.on(VIEWER_PORT_MESSAGE, ({ ports }) => window.postMessage(VIEWER_PORT_MESSAGE, "/", ports));

function call<Result>(name: keyof BridgeCalls): (...args: unknown[]) => Promise<Result> {
  return (...args) => ipcRenderer.invoke(CALL_CHANNEL, name, args, documentNumber);
}

/** The calls that are made many times a second take their document as JSON. */
interface InnerBridge extends Omit<Bridge, "requestPreview" | "updateDocument"> {
  requestPreview(request: Omit<PreviewRequest, "document">, documentJson: string | undefined): Promise<void>;
  updateDocument(documentJson: string): Promise<void>;
}

/**
 * Runs in the page's world, so it can use nothing else of this file. The context bridge copies an
 * object one property at a time, which for a large graph takes longer than a frame.
 */
function defineBridge(inner: InnerBridge): void {
  let previewed: GraphDocument | undefined;
  window.quibble = Object.freeze<Bridge>({
    ...inner,
    updateDocument: (document) => inner.updateDocument(JSON.stringify(document)),
    requestPreview: ({ document, ...request }) => {
      const json = document === previewed ? undefined : JSON.stringify(document);
      previewed = document;
      return inner.requestPreview(request, json).catch((error) => {
        // The main process did not keep a document that it refused.
        previewed = undefined;
        throw error;
      });
    },
  });
}

const bridge: InnerBridge = {
  start: call("start"),
  updateSettings: call("updateSettings"),
  setCommandStates: call("setCommandStates"),
  listDevices: call("listDevices"),
  listServers: call("listServers"),
  addServer: call("addServer"),
  retryServer: call("retryServer"),
  removeServer: call("removeServer"),
  requestPreview: call("requestPreview"),
  generatedCode: call("generatedCode"),
  stop: call("stop"),
  renderPicture: call("renderPicture"),
  analyse: call("analyse"),
  cancelAnalysis: call("cancelAnalysis"),
  saveTrace: call("saveTrace"),
  updateDocument: call("updateDocument"),
  newDocument: call("newDocument"),
  open: call("open"),
  openExample: call("openExample"),
  openRecent: call("openRecent"),
  revert: call("revert"),
  importMended: call("importMended"),
  newWindow: call("newWindow"),
  closeWindow: call("closeWindow"),
  save: call("save"),
  saveAs: call("saveAs"),
  trustCode: call("trustCode"),
  trustEdit: call("trustEdit"),
  chooseFile: call("chooseFile"),
  tableColumns: call("tableColumns"),
  dropFile: (file, prefer) =>
    call<Awaited<ReturnType<Bridge["dropFile"]>>>("dropFile")(webUtils.getPathForFile(file as File), prefer),
  exportCode: call("exportCode"),
  exportPictures: call("exportPictures"),
  exportTable: call("exportTable"),
  saveChart: call("saveChart"),
  beginVideo: call("beginVideo"),
  nextVideoFrame: call("nextVideoFrame"),
  writeVideo: call("writeVideo"),
  finishVideo: call("finishVideo"),
  cancelExport: call("cancelExport"),
  showExport: call("showExport"),
  saveGroup: call("saveGroup"),
  saveScribble: call("saveScribble"),
  showLibraryFolder: call("showLibraryFolder"),
  readClipboard: call("readClipboard"),
  writeClipboard: call("writeClipboard"),
  editText: call("editText"),
  on(wanted, listener): () => void {
    const filter = (name: string, payload: unknown): void => {
      if (name === wanted) listener(payload as BridgeEvents[typeof wanted]);
    };
    listeners.add(filter);
    return () => void listeners.delete(filter);
  },
};

contextBridge.executeInMainWorld({ func: defineBridge, args: [bridge] });
