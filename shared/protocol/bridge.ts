import type { GraphDocument } from "../graph/schema";
import type { LibraryFile } from "../library/types";
import type { Diagnostic, SourceFile } from "../scribble/types";
import type { AnalysisProgress, AnalysisRequest, AnalysisResult } from "./analysis";
import type {
  CodeFormat,
  CommandStates,
  FileKind,
  PictureExport,
  RenderRequest,
  Settings,
  TextAction,
  VideoExport,
} from "./bridge-messages";
import type { DeviceList, TimelineEvent } from "./engine";
import type { GeneratedCode, PreviewEvent, PreviewRequest } from "./preview";
import type { ServerState } from "./servers";

export type {
  CodeFormat,
  CommandStates,
  FileKind,
  PictureExport,
  RenderRequest,
  Settings,
  TextAction,
  VideoExport,
};

/**
 * A port cannot cross the context bridge, so the viewer's arrives as a `message` event on `window`
 * with this as its data and the port in `ports[0]`: once `start` is called, and again after each
 * engine restart. Listen before calling `start`. It carries `ViewerMessage`s.
 */
export const VIEWER_PORT_MESSAGE = "quibble:viewer-port";

/** The IPC channels under the bridge. */
export const CALL_CHANNEL = "quibble:call";
export const EVENT_CHANNEL = "quibble:event";

/** How a call ended that the user can cancel or that can meet bad input. `message` is for users. */
export type Outcome<Result = unknown> =
  | ({ status: "done" } & Result)
  | { status: "cancelled" }
  | { status: "failed"; message: string; diagnostics?: readonly Diagnostic[] };

export interface DocumentStatus {
  /** The file's name without its extension, an example's title, or "Untitled". */
  name: string;
  /** Absent until it is first saved. */
  path?: string;
  /** It differs from what was opened or last saved, or its file is gone. */
  edited: boolean;
  /** Another program changed its file. `revert` loads the file; saving asks first. */
  changedOnDisk: boolean;
}

/** A file that was to be imported, but does not compile. */
export interface FaultyScribble extends SourceFile {
  /** What its includes lead to, since the page reads no files. */
  includes: { written: string; from: string; file: SourceFile }[];
}

export interface OpenedDocument {
  /**
   * While it is open its files are named by absolute paths, which undo, paste and Save as cannot
   * break. The main process makes them relative in whatever it writes.
   */
  document: GraphDocument;
  status: DocumentStatus;
  /** It holds unsaved work from a recovery copy. */
  recovered: boolean;
  /**
   * Why it must open paused. `crashed`: it brought down the engine or the app last time.
   * `own-code`: it brings scribbles from elsewhere, and nothing runs until `trustCode` is called.
   */
  paused?: "crashed" | "own-code";
  /** What was repaired while reading it. */
  warnings: readonly Diagnostic[];
  faulty?: FaultyScribble;
}

export interface ExampleInfo {
  name: string;
  title: string;
  description?: string;
  /** For an `<img>`. */
  thumbnailUrl?: string;
}

export interface RecentFile {
  name: string;
  path: string;
}

export interface StartState {
  opened: OpenedDocument;
  libraryFiles: LibraryFile[];
  settings: Settings;
  examples: ExampleInfo[];
  recentFiles: RecentFile[];
  platform: "linux" | "mac" | "windows";
  version: string;
}

/** RGBA in sRGB, 8 bits a channel, not premultiplied. */
export interface Picture {
  frame: number;
  width: number;
  height: number;
  bytes: Uint8Array;
}

export interface TableOutline {
  /** Of the columns that hold numbers. */
  headers: string[];
  /** The first column's header and cells. A long table has no names. */
  rows: { header: string; names: string[] };
}

/** A dropped document has been opened. For a data file, `path` is the value for a `file` socket. */
export type DroppedFile = { kind: "document" } | { kind: FileKind; path: string };

/** What the page can ask of the main process. Each window holds one document. */
export interface BridgeCalls {
  /** Called once for each load of the page. Subscribe to events first. */
  start(): Promise<StartState>;
  /** Replaces the given keys, for every window. */
  updateSettings(change: Partial<Settings>): Promise<void>;
  /** By command id, for the native menus. Commands left out keep their state. */
  setCommandStates(states: CommandStates): Promise<void>;

  /** With those of the servers that are connected. It waits for none. */
  listDevices(): Promise<DeviceList>;
  listServers(): Promise<ServerState[]>;
  /** Asks the user first. It is done before the server has answered: `servers` events follow. */
  addServer(address: string): Promise<Outcome>;
  retryServer(address: string): Promise<void>;
  removeServer(address: string): Promise<Outcome>;
  /** Answered by `preview` events and on the viewer's port. */
  requestPreview(request: PreviewRequest): Promise<void>;
  /** The text of the last preview request's graph. */
  generatedCode(): Promise<GeneratedCode>;
  stop(): Promise<void>;
  /** The first frame of the range, apart from the preview and with no file written. */
  renderPicture(request: RenderRequest): Promise<Outcome<{ picture: Picture }>>;

  /** Runs apart from the preview, one at a time, and sends `analysis-progress`. */
  analyse(request: AnalysisRequest): Promise<Outcome<{ result: AnalysisResult }>>;
  cancelAnalysis(id: number): Promise<void>;
  /** Asks where to write a run's timeline, as a Chrome trace. */
  saveTrace(events: TimelineEvent[]): Promise<Outcome<{ path: string }>>;

  /**
   * Call at once after every undo step, undo and redo (not for each move of a drag). The recovery
   * copy, the edited mark and the question on closing all follow from it.
   */
  updateDocument(document: GraphDocument): Promise<void>;
  /** This and the `open` calls ask about unsaved changes, then send `document-opened`. */
  newDocument(): Promise<Outcome>;
  open(): Promise<Outcome>;
  /** As an untitled copy. */
  openExample(name: string): Promise<Outcome>;
  openRecent(path: string): Promise<Outcome>;
  /** Loads the document's file again. Unsaved work stays among the recovery copies. */
  revert(): Promise<Outcome>;
  /** Opens this text in place of the faulty scribble's. The file stays as it is. */
  importMended(text: string): Promise<Outcome>;
  newWindow(): Promise<void>;
  closeWindow(): Promise<void>;
  save(document: GraphDocument): Promise<Outcome>;
  saveAs(document: GraphDocument): Promise<Outcome>;
  /** The user has seen the document's own scribbles and agrees to run them. */
  trustCode(): Promise<void>;
  /** The user made the texts `after` out of those `before`. If these may run, so may those. Call it before the edit. */
  trustEdit(before: string[], after: string[]): Promise<void>;

  /** `path` is the value for a `file` socket. */
  chooseFile(kind: FileKind): Promise<Outcome<{ path: string }>>;
  /** Of a table that the user chose. */
  tableColumns(path: string): Promise<Outcome<TableOutline>>;
  /** Takes a `File` from a drop. With `open`, a PNG that carries a graph opens as that graph. */
  dropFile(file: { name: string }, prefer: "open" | "data"): Promise<Outcome<DroppedFile>>;

  /** Exports ask where to write. A window runs one at a time, and sends `export-progress`. */
  exportCode(document: GraphDocument, format: CodeFormat): Promise<Outcome<{ path: string }>>;
  exportPictures(request: PictureExport): Promise<Outcome<{ path: string }>>;
  /** The Output nodes' values, as CSV. */
  exportTable(request: RenderRequest): Promise<Outcome<{ path: string }>>;
  /** A chart that the page has drawn, as a PNG file's bytes. */
  saveChart(png: Uint8Array): Promise<Outcome<{ path: string }>>;
  /** The page encodes video: it pulls frames, writes the container's bytes back, then finishes. */
  beginVideo(request: VideoExport): Promise<Outcome>;
  /** No picture after the last frame. Any other outcome than `done` has ended the export. */
  nextVideoFrame(): Promise<Outcome<{ picture?: Picture }>>;
  writeVideo(byteOffset: number, bytes: Uint8Array): Promise<Outcome>;
  finishVideo(): Promise<Outcome<{ path: string }>>;
  /** Leaves no half-written file. */
  cancelExport(): Promise<void>;
  /** Shows the last export in the system's file manager. */
  showExport(): Promise<void>;

  /** Writes one of the document's groups into the user's scribble folder, asking before it replaces a file. */
  saveGroup(document: GraphDocument, type: string): Promise<Outcome>;
  /** Likewise for a scribble, which takes the place of the library's file of that name wherever in the folder it lies. */
  saveScribble(fileName: string, text: string): Promise<Outcome>;
  showLibraryFolder(): Promise<void>;
  readClipboard(): Promise<string>;
  writeClipboard(text: string): Promise<void>;
  /** Acts on the focused text field as its keys would, which a page may not do by itself. */
  editText(action: TextAction): Promise<void>;
}

export interface BridgeEvents {
  /** The window has a new document: start a new undo history. */
  "document-opened": OpenedDocument;
  "document-status": DocumentStatus;
  preview: PreviewEvent;
  /** A request was treated as paused: it holds scribbles, pasted ones perhaps, that wait for `trustCode`. */
  "own-code": undefined;
  /** From 0 to 1. */
  "export-progress": number;
  "analysis-progress": AnalysisProgress;
  "library-changed": LibraryFile[];
  "recent-files": RecentFile[];
  servers: ServerState[];
  /** Another window changed them. */
  settings: Settings;
  /** The id of a command chosen in a native menu. Menus only show shortcuts: the page handles keys. */
  command: string;
  /** Something failed that no call asked for, such as writing a recovery copy. */
  problem: string;
}

/** `window.quibble`. */
export interface Bridge extends BridgeCalls {
  /** Returns the function that ends the subscription. */
  on<Name extends keyof BridgeEvents>(
    name: Name,
    listener: (payload: BridgeEvents[Name]) => void,
  ): () => void;
}

declare global {
  interface Window {
    quibble: Bridge;
  }
}
