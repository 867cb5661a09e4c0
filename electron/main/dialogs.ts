import { existsSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { app, type BrowserWindow, dialog, type FileFilter } from "electron";
import { Cancelled } from "./outcome";

export function hasExtension(path: string, { extensions }: FileFilter): boolean {
  return extensions.includes(extname(path).slice(1).toLowerCase());
}

/** A window's native dialogs. Backing out of one throws `Cancelled`. */
export class Dialogs {
  /** Where the next one starts. */
  private folder: string | undefined;

  constructor(private readonly window: BrowserWindow) {}

  startBeside(path: string): void {
    this.folder = dirname(path);
  }

  /** The first choice is the default. */
  async ask<const Choice extends string>(
    message: string,
    detail: string,
    choices: Choice[],
  ): Promise<Choice> {
    const { response } = await dialog.showMessageBox(this.window, {
      type: "warning",
      message,
      detail,
      buttons: [...choices, "Cancel"],
      defaultId: 0,
      cancelId: choices.length,
      noLink: true,
    });
    const choice = choices[response];
    if (choice === undefined) throw new Cancelled();
    return choice;
  }

  async confirmReplacing(paths: string[]): Promise<void> {
    const [first, ...more] = paths.filter((path) => existsSync(path));
    if (!first) return;
    const what = more.length > 0 ? `${basename(first)} and ${more.length} more` : basename(first);
    await this.ask(`Replace ${what}?`, `${dirname(first)} already holds ${what}.`, ["Replace"]);
  }

  async chooseFile(title: string, filter: FileFilter): Promise<string> {
    const { canceled, filePaths } = await dialog.showOpenDialog(this.window, {
      title,
      defaultPath: this.folder,
      filters: [filter, { name: "All files", extensions: ["*"] }],
      properties: ["openFile"],
    });
    return this.chosen(canceled ? undefined : filePaths[0]);
  }

  async chooseFolder(title: string): Promise<string> {
    const { canceled, filePaths } = await dialog.showOpenDialog(this.window, {
      title,
      defaultPath: this.folder,
      properties: ["openDirectory", "createDirectory"],
    });
    return this.chosen(canceled ? undefined : filePaths[0]);
  }

  async chooseDestination(title: string, name: string, filter: FileFilter): Promise<string> {
    const extension = `.${filter.extensions[0]}`;
    const { canceled, filePath } = await dialog.showSaveDialog(this.window, {
      title,
      defaultPath: join(this.folder ?? app.getPath("documents"), fileNameFor(name) + extension),
      filters: [filter],
      properties: ["createDirectory", "showOverwriteConfirmation"],
    });
    const path = this.chosen(canceled ? undefined : filePath);
    if (hasExtension(path, filter)) return path;
    // The dialog asked only about the name as it was typed.
    await this.confirmReplacing([path + extension]);
    return path + extension;
  }

  private chosen(path: string | undefined): string {
    if (!path) throw new Cancelled();
    this.startBeside(path);
    return path;
  }
}

/** A title may hold characters that a file's name cannot. */
export function fileNameFor(title: string): string {
  return title.replace(/[\\/:*?"<>|]/g, "-");
}
