import { mkdirSync } from "node:fs";
import { type FSWatcher, watch } from "chokidar";
import isEqual from "fast-deep-equal";
import type { Library, LibraryFile } from "#shared/library/types";
import { userScribbleDirectory } from "../paths";
import { loadLibrary, readLibraryFiles } from "../scribbles/library-files";

/** Editors save in several steps, and one reading should follow them all. */
const SETTLE_MS = 100;

/** The node library, kept up to date with the user's scribble folder. */
export class WatchedLibrary {
  files = readLibraryFiles();
  private parsed: Library | undefined;
  private watcher: FSWatcher | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly onChange: (files: LibraryFile[]) => void) {
    try {
      mkdirSync(userScribbleDirectory(), { recursive: true });
    } catch {
      // With a read-only home there is no library of the user's to watch.
      return;
    }
    const soon = (): void => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.refresh(), SETTLE_MS);
    };
    this.watcher = watch(userScribbleDirectory(), { ignoreInitial: true, ignorePermissionErrors: true })
      .on("ready", soon)
      .on("all", soon)
      .on("error", soon);
  }

  get library(): Library {
    this.parsed ??= loadLibrary(this.files);
    return this.parsed;
  }

  refresh(): void {
    const files = readLibraryFiles();
    if (isEqual(files, this.files)) return;
    this.files = files;
    this.parsed = undefined;
    this.onChange(files);
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    await this.watcher?.close();
  }
}
