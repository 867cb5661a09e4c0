import { randomUUID } from "node:crypto";
import { unwatchFile, watchFile } from "node:fs";
import { dirname, parse } from "node:path";
import { parseDocument } from "#shared/graph/file/parse-document";
import { printDocument } from "#shared/graph/file/print-document";
import type { GraphDocument } from "#shared/graph/schema";
import type { Library } from "#shared/library/types";
import type { DocumentStatus } from "#shared/protocol/bridge";
import { fail } from "#shared/protocol/diagnostic-error";
import { failToWrite } from "../media/file-errors";
import { withLibraryCopies } from "../scribbles/library-copies";
import { writeFileAtomically } from "./atomic-file";
import { withRelativePaths } from "./file-paths";
import { hashOf } from "./hash";
import type { Recovery, RecoveryCopy } from "./recovery";
import { type DocumentSource, readDocumentText } from "./sources";
import type { StateFile } from "./state-file";

export const SNAPSHOT_INTERVAL_MS = 5 * 60_000;
/** Polling also sees files on network drives, behind links, and replaced by renaming. */
const POLL_INTERVAL_MS = 1000;

/** How its file compares with what it last read or wrote. */
type DiskState = "same" | "changed" | "missing";

export interface DocumentHome {
  recovery: Recovery;
  library(): Library;
  onStatus(status: DocumentStatus): void;
  onProblem(message: string): void;
  /** A file with this hash is about to be written. */
  onSave(hash: string): void;
}

/** Edits can take a graph past the limits of a file, and a good file must not give way to one that is refused. */
function refuseUnreadable(text: string, path: string): void {
  const { document, diagnostics } = parseDocument(text, parse(path).base);
  if (!document) fail("past-limit", `This graph could not be opened again. ${diagnostics[0]?.message}`);
}

/** A window's document: what is unsaved, its recovery copy, and its file on disk. */
export class OpenDocument {
  document: GraphDocument;
  private name: string;
  private file: DocumentSource["file"];
  private text: string;
  /** The printed form of what was opened or saved. Recovered work has none until it is saved. */
  private savedText: string | undefined;
  private disk: DiskState = "same";
  private lastSnapshotMs = Date.now();
  private hasReported = false;
  private isClosed = false;
  /** Saves and looks at the disk take turns, so that our own write never seems to be another's. */
  private diskTurn: Promise<unknown> = Promise.resolve();
  private readonly copy: StateFile<RecoveryCopy>;
  private readonly poll = (): void => void this.checkDisk();

  /** `id` names its recovery copy, and is given when carrying on from that copy. */
  constructor(
    readonly source: DocumentSource,
    private readonly home: DocumentHome,
    private readonly id: string = randomUUID(),
  ) {
    this.document = source.document;
    this.name = source.name;
    this.text = printDocument(source.document);
    this.savedText = source.recovered ? undefined : this.text;
    this.copy = home.recovery.slot(id);
    this.setFile(source.file);
    if (source.recovered) {
      void this.writeCopy();
      this.poll();
    }
  }

  get status(): DocumentStatus {
    const edited = this.text !== this.savedText || this.disk === "missing";
    return { name: this.name, path: this.file?.path, edited, changedOnDisk: this.disk === "changed" };
  }

  /** What the next launch would know it by. */
  get key(): string {
    return this.file?.path ?? (this.status.edited ? undefined : this.source.copiedFrom) ?? this.id;
  }

  update(document: GraphDocument): void {
    const text = printDocument(document);
    if (text === this.text) return;
    if (this.status.edited && Date.now() - this.lastSnapshotMs >= SNAPSHOT_INTERVAL_MS) {
      this.lastSnapshotMs = Date.now();
      // What stops a snapshot stops the recovery copy too, and that is reported.
      this.home.recovery.keep(this.asCopy()).catch(() => {});
    }
    this.document = document;
    this.text = text;
    void this.writeCopy();
    this.home.onStatus(this.status);
  }

  /** If it rejects, with a `DiagnosticError`, nothing has changed here or on disk. */
  save(path: string): Promise<void> {
    return this.takeTurn(async () => {
      const { document, text } = this;
      const library = this.home.library();
      const fileText = printDocument(
        withRelativePaths(withLibraryCopies(library, document), library.definitions, dirname(path)),
      );
      refuseUnreadable(fileText, path);
      const hash = hashOf(fileText);
      this.home.onSave(hash);
      if (this.file?.path === path) {
        // After a crash, the copy is then no older than the file, and knows the new file for our own.
        this.file = { ...this.file, nextHash: hash };
        await this.writeCopy();
      }
      await writeFileAtomically(path, fileText).catch((error) => failToWrite(path, error));
      this.setFile({ path, hash });
      this.name = parse(path).name;
      this.savedText = text;
      this.disk = "same";
      await this.writeCopy();
      this.home.onStatus(this.status);
    });
  }

  checkDisk(): Promise<void> {
    return this.takeTurn(async () => {
      if (!this.file) return;
      const hash = await readDocumentText(this.file.path).then(hashOf, () => undefined);
      if (hash !== undefined && hash === this.file.nextHash) this.file = { path: this.file.path, hash };
      const disk = hash === undefined ? "missing" : hash === this.file.hash ? "same" : "changed";
      if (disk === this.disk) return;
      this.disk = disk;
      void this.writeCopy();
      this.home.onStatus(this.status);
    });
  }

  /** Unsaved work moves among the earlier copies. Failing that, the next launch restores it. */
  close(): Promise<void> {
    return this.takeTurn(async () => {
      this.setFile(this.file, { watch: false });
      this.isClosed = true;
      try {
        if (this.status.edited) await this.home.recovery.keep(this.asCopy());
        await this.copy.set(undefined);
      } catch {
        await this.copy.settled();
      }
    });
  }

  /** Resolves once the recovery copy holds every edit so far. */
  flush(): Promise<void> {
    return this.takeTurn(() => this.copy.settled());
  }

  private takeTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.diskTurn.then(work);
    this.diskTurn = result.catch(() => {});
    return result;
  }

  private setFile(file: DocumentSource["file"], { watch = true } = {}): void {
    if (this.file) unwatchFile(this.file.path, this.poll);
    this.file = file;
    if (file && watch) watchFile(file.path, { interval: POLL_INTERVAL_MS, persistent: false }, this.poll);
  }

  private asCopy(): RecoveryCopy {
    return { name: this.name, file: this.file, text: this.text };
  }

  /** Says so when the copy falls behind, and not at every edit after that. */
  private async writeCopy(): Promise<void> {
    if (this.isClosed) return;
    if (!this.copy.isBehind) this.hasReported = false;
    await this.copy.set(this.status.edited ? this.asCopy() : undefined).catch(({ message }: Error) => {
      if (!this.hasReported) this.home.onProblem(`No recovery copy could be kept, so save often. ${message}`);
      this.hasReported = true;
    });
  }
}
