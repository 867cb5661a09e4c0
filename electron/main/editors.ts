import { realpathSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { app, type WebContents } from "electron";
import { FIRST_EXAMPLE } from "../host/documents/examples";
import { type DocumentSource, emptySource, sourceFromCopy } from "../host/documents/sources";
import { readExample, readSource, replaceWith, settleChanges } from "./document-actions";
import { Editor } from "./editor";
import { Exports } from "./exports";
import { outcomeOf } from "./outcome";
import type { Services } from "./services";

/** A page that dies again this soon is not simply loaded once more. */
const CRASH_LOOP_MS = 30_000;

function isSameFile(a: string | undefined, b: string): boolean {
  try {
    return a !== undefined && realpathSync.native(a) === realpathSync.native(b);
  } catch {
    return false;
  }
}

/** The app's windows, from their opening to their closing. */
export class Editors {
  /** The one last focused comes last. */
  private readonly open = new Map<Editor, Exports>();
  private readonly closing = new Map<Editor, Promise<boolean>>();
  /** What went wrong at launch, until there is a window to say it in. */
  private readonly problems: string[] = [];

  constructor(
    readonly services: Services,
    private readonly onActiveChanged: () => void,
  ) {
    services.on("library-changed", (files) => {
      for (const editor of this.all) editor.send("library-changed", files);
    });
    services.servers.on("change", () => {
      for (const editor of this.all) editor.send("servers", services.servers.states);
    });
    services.on("recent-files", (files) => {
      for (const editor of this.all) editor.send("recent-files", files);
    });
  }

  get all(): Editor[] {
    return [...this.open.keys()];
  }

  get active(): Editor | undefined {
    return this.all.at(-1);
  }

  find(contents: WebContents): [Editor, Exports] | undefined {
    return [...this.open].find(([{ window }]) => window.webContents === contents);
  }

  private holderOf(path: string): Editor | undefined {
    return this.all.find(({ current }) => isSameFile(current.status.path, path));
  }

  add(source: DocumentSource, recoveryId?: string): Editor {
    const editor = new Editor(this.services, (path) => this.holderOf(path), source, recoveryId);
    const exports = new Exports(editor);
    this.open.set(editor, exports);
    editor.window.on("focus", () => {
      if (this.open.delete(editor)) this.open.set(editor, exports);
      this.onActiveChanged();
    });
    editor.window.on("close", (event) => {
      event.preventDefault();
      void this.close(editor);
    });
    this.reviveAfterCrashes(editor, exports);
    this.onActiveChanged();
    return editor;
  }

  /** Gives each document that a crash left unsaved its window back. */
  async restore(): Promise<void> {
    const { recovery } = this.services;
    for (const id of recovery.leftOpen()) {
      const outcome = await outcomeOf(async () => void this.add(sourceFromCopy(recovery.slot(id).value), id));
      if (outcome.status !== "failed") continue;
      const path = await recovery.setAside(id);
      this.problems.push(`Unsaved work could not be recovered. ${outcome.message} It is kept as ${path}.`);
    }
  }

  /** Opens files from outside the app in windows of their own. There is a window afterwards, whatever fails. */
  async launch(paths: string[]): Promise<void> {
    const attempt = async (work: () => Promise<void>): Promise<void> => {
      const outcome = await outcomeOf(work);
      if (outcome.status === "failed") this.problems.push(outcome.message);
    };
    for (const path of paths) await attempt(() => this.openFile(path));
    if (!this.active)
      await attempt(async () => void this.add(await readExample(this.services, FIRST_EXAMPLE)));
    const editor = this.active ?? this.add(emptySource());
    for (const problem of this.problems.splice(0)) editor.report(problem);
    if (paths.length === 0) editor.focus();
  }

  /** In `editor`, or in a new window. A file that is open already only comes to the front. */
  async openFile(path: string, editor?: Editor): Promise<void> {
    const holder = this.holderOf(path);
    if (holder) return holder.focus();
    const source = await readSource(this.services, path);
    if (editor) await replaceWith(editor, source);
    else this.add(source);
  }

  /** As an untitled document in a new window, so that it can be compared and replaces nothing. */
  openEarlierCopy(id: string): void {
    const source = sourceFromCopy(this.services.recovery.earlierFile(id).value);
    this.add({ ...source, name: `${source.name} (recovered)`, file: undefined });
  }

  /** Resolves to false if the window stays open. */
  close(editor: Editor): Promise<boolean> {
    const closing =
      this.closing.get(editor) ?? this.askAndClose(editor).finally(() => this.closing.delete(editor));
    this.closing.set(editor, closing);
    return closing;
  }

  async quit(): Promise<void> {
    for (const editor of this.all.reverse()) if (!(await this.close(editor))) return;
    await this.exit();
  }

  /** Asks nothing: unsaved work stays in its recovery copies, and comes back at the next launch. */
  async exit(): Promise<void> {
    const ends = [...this.open].flatMap(([{ current, engine, analyst }, exports]) => [
      analyst.dispose(),
      current.flush(),
      exports.cancel().then(() => engine.dispose()),
    ]);
    await Promise.allSettled([...ends, this.services.close()]);
    app.exit();
  }

  private async askAndClose(editor: Editor): Promise<boolean> {
    const exports = this.open.get(editor);
    const outcome = await outcomeOf(async () => {
      if (exports?.isRunning) {
        await editor.dialogs.ask("An export is still running.", "Closing the window stops it.", [
          "Stop and close",
        ]);
      }
      await settleChanges(editor);
    });
    if (outcome.status === "failed") editor.report(outcome.message);
    if (outcome.status !== "done") return false;
    this.open.delete(editor);
    editor.window.destroy();
    this.onActiveChanged();
    await Promise.all([
      editor.current.close(),
      editor.analyst.dispose(),
      exports?.cancel().then(() => editor.engine.dispose()),
    ]);
    const isLast = this.open.size === 0 && this.closing.size === 1;
    if (isLast && process.platform !== "darwin") await this.exit();
    return true;
  }

  private reviveAfterCrashes(editor: Editor, exports: Exports): void {
    let crashTimesMs: number[] = [];
    editor.window.webContents.on("render-process-gone", async () => {
      crashTimesMs = [...crashTimesMs.filter((ms) => Date.now() - ms < CRASH_LOOP_MS), Date.now()];
      // Loading a page while Chromium is still announcing the crash aborts the whole app, so wait a turn.
      await Promise.all([exports.cancel(), editor.preview.stop(), sleep(50)]);
      if (crashTimesMs.length > 2) {
        const detail = "Your graph is intact. Closing the window offers to save it.";
        const answer = await outcomeOf(async () => ({
          choice: await editor.dialogs.ask("This window keeps crashing.", detail, [
            "Try again",
            "Close window",
          ]),
        }));
        if (answer.status !== "done") return;
        if (answer.choice === "Close window") return void this.close(editor);
      }
      if (editor.window.isDestroyed()) return;
      editor.loadPage({ paused: crashTimesMs.length > 1 });
      editor.report("The window crashed and was loaded again. Your graph is unchanged.");
    });
  }
}
