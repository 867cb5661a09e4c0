import { dirname, join } from "node:path";
import { app, BrowserWindow, nativeTheme } from "electron";
import type { GraphDocument } from "#shared/graph/schema";
import {
  type BridgeEvents,
  type CommandStates,
  EVENT_CHANNEL,
  type OpenedDocument,
} from "#shared/protocol/bridge";
import { fail } from "#shared/protocol/diagnostic-error";
import type { PreviewRequest } from "#shared/protocol/preview";
import { CrashGuard } from "../host/documents/crash-guard";
import { OpenDocument } from "../host/documents/open-document";
import type { DocumentSource } from "../host/documents/sources";
import type { Engine } from "../host/engine/types";
import { assetsDirectory } from "../host/paths";
import { createPreviewSession } from "../host/pipeline/preview-session";
import type { PreviewSession, Project } from "../host/pipeline/types";
import { type Analyst, createAnalyst } from "../host/profiling/analyst";
import { Dialogs } from "./dialogs";
import { startWindowEngine, type WindowEngine } from "./engine-process";
import { PAGE_URL, WEB_PREFERENCES } from "./security";
import type { Services } from "./services";
import { keepWindowState, nextWindowBounds } from "./window-state";

/** One window: its page, its document and its engine. */
export class Editor {
  readonly window: BrowserWindow;
  readonly dialogs: Dialogs;
  readonly engine: Engine;
  readonly preview: PreviewSession;
  readonly analyst: Analyst;
  readonly commandStates: CommandStates = {};
  current: OpenDocument;
  /** Documents opened since the page started. Its preload script keeps the same count. */
  documentNumber = 0;
  private readonly process: WindowEngine;
  private readonly crashGuard: CrashGuard;
  /** Once it has started it hears events, and once it is drawn it can show messages. */
  private page: "loading" | "started" | "drawn" = "loading";
  private previewed: GraphDocument | undefined;
  private startsPaused = false;
  private readonly waitingProblems: string[] = [];

  constructor(
    readonly services: Services,
    /** The window that has this file open. */
    readonly holderOf: (path: string) => Editor | undefined,
    source: DocumentSource,
    recoveryId?: string,
  ) {
    this.window = new BrowserWindow({
      ...nextWindowBounds(services.windowState.value),
      icon: join(assetsDirectory, "icons", "icon.png"),
      useContentSize: true,
      minWidth: 900,
      minHeight: 560,
      backgroundColor: nativeTheme.shouldUseDarkColors ? "#121318" : "#efeee9",
      webPreferences: WEB_PREFERENCES,
    });
    this.window.on("page-title-updated", (event) => event.preventDefault());
    keepWindowState(this.window, services.windowState);
    this.loadPage();

    this.dialogs = new Dialogs(this.window);
    this.process = startWindowEngine(this.window.webContents, services.servers);
    this.crashGuard = new CrashGuard(services.crashMarkDirectory);
    this.engine = this.crashGuard.watch(this.process.engine, () => this.current.key);
    this.preview = createPreviewSession(this.engine, (event) => this.send("preview", event));
    this.analyst = createAnalyst({
      startEngine: () => startWindowEngine(this.window.webContents, services.servers).engine,
      onProgress: (progress) => this.send("analysis-progress", progress),
    });
    this.current = this.adopt(source, recoveryId);
    this.showStatus();
  }

  send<Name extends keyof BridgeEvents>(name: Name, payload: BridgeEvents[Name]): void {
    if (this.page !== "loading" && !this.window.isDestroyed())
      this.window.webContents.send(EVENT_CHANNEL, name, payload);
  }

  report(problem: string): void {
    if (this.page === "drawn") this.send("problem", problem);
    else this.waitingProblems.push(problem);
  }

  loadPage({ paused = false } = {}): void {
    this.page = "loading";
    this.startsPaused = paused;
    // It rejects only if the window closes or the page dies first, and both have their own events.
    this.window.loadURL(PAGE_URL).catch(() => {});
  }

  /** The page has loaded, for the first time or again, and gets the document as it now stands. */
  startPage(): OpenedDocument {
    this.page = "started";
    this.documentNumber = 0;
    this.analyst.cancel();
    this.process.connectViewer();
    const opened = this.opened();
    if (this.startsPaused) opened.paused ??= "crashed";
    this.startsPaused = false;
    return opened;
  }

  async replaceDocument(source: DocumentSource): Promise<void> {
    const previous = this.current;
    this.current = this.adopt(source);
    this.documentNumber++;
    this.analyst.cancel();
    this.send("document-opened", this.opened());
    this.showStatus();
    await previous.close();
  }

  projectOf(document: GraphDocument): Project {
    const { library } = this.services.scribbles;
    const origin = this.current.status.path ?? this.current.source.copiedFrom;
    return {
      document: this.services.chosenFiles.confine(document, library),
      library,
      directory: origin ? dirname(origin) : app.getPath("documents"),
    };
  }

  requestPreview(request: Omit<PreviewRequest, "document">, shown = this.previewed): void {
    if (!shown) throw new Error("The first preview request must hold a document.");
    this.previewed = shown;
    // A request holds the viewer's size, so the page has been laid out.
    this.page = "drawn";
    for (const problem of this.waitingProblems.splice(0)) this.report(problem);
    const { document, ...where } = this.projectOf(shown);
    const untrusted = !this.services.trustedCode.covers(document);
    if (untrusted && !request.paused) this.send("own-code", undefined);
    this.preview.request({ ...request, document, paused: request.paused || untrusted }, where);
  }

  /** For whatever would run the document's scribbles, or put them where they run unasked. */
  refuseUntrusted(document: GraphDocument): void {
    if (!this.services.trustedCode.covers(document)) {
      fail("untrusted-code", "This graph brings code of its own. Look at it and agree to run it first.");
    }
  }

  focus(): void {
    if (this.window.isMinimized()) this.window.restore();
    this.window.focus();
  }

  private adopt(source: DocumentSource, recoveryId?: string): OpenDocument {
    const { recovery, scribbles, chosenFiles } = this.services;
    chosenFiles.addAllIn(source, scribbles.library);
    if (source.file) this.dialogs.startBeside(source.file.path);
    const home = {
      recovery,
      library: () => scribbles.library,
      onStatus: () => this.showStatus(),
      onProblem: (message: string) => this.report(message),
      onSave: (hash: string) => chosenFiles.noteSaved(hash),
    };
    return new OpenDocument(source, home, recoveryId);
  }

  private opened(): OpenedDocument {
    const { document, status, source, key } = this.current;
    const untrusted = !this.services.trustedCode.covers(document);
    const crashed = this.crashGuard.crashedLastTime(key) ? "crashed" : undefined;
    const recovered = status.edited && source.recovered === true && source.copiedFrom === undefined;
    return {
      document,
      status,
      recovered,
      warnings: source.warnings,
      faulty: source.faulty,
      paused: untrusted ? "own-code" : crashed,
    };
  }

  private showStatus(): void {
    if (this.window.isDestroyed()) return;
    const { status } = this.current;
    this.window.setTitle(`${status.edited ? "• " : ""}${status.name} – ${app.name}`);
    this.window.setDocumentEdited(status.edited);
    this.window.setRepresentedFilename(status.path ?? "");
    this.send("document-status", status);
  }
}
