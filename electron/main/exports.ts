import { type FileHandle, open } from "node:fs/promises";
import { join, parse } from "node:path";
import { type FileFilter, shell } from "electron";
import type { GraphDocument } from "#shared/graph/schema";
import { chromeTrace } from "#shared/profiling/chrome-trace";
import type { CodeFormat, Picture, PictureExport, RenderRequest, VideoExport } from "#shared/protocol/bridge";
import { fail } from "#shared/protocol/diagnostic-error";
import type { TimelineEvent } from "#shared/protocol/engine";
import { beginFile, type PendingFile } from "../host/documents/atomic-file";
import { codeFilePaths, writeCodeFiles, writeTextFile } from "../host/media/code-files";
import { failToWrite } from "../host/media/file-errors";
import { framePath } from "../host/media/frame-names";
import { type RenderToFileOptions, renderToFile } from "../host/media/render-to-file";
import { exportCode } from "../host/pipeline/export-code";
import { renderFrames } from "../host/pipeline/render";
import type { RenderedFrame, RenderOptions } from "../host/pipeline/types";
import { fileNameFor } from "./dialogs";
import type { Editor } from "./editor";
import { exportTeam } from "./export-team";
import { Cancelled } from "./outcome";

const FILTERS = {
  png: { name: "PNG picture", extensions: ["png"] },
  jpeg: { name: "JPEG picture", extensions: ["jpg", "jpeg"] },
  webp: { name: "WebP picture", extensions: ["webp"] },
  gif: { name: "GIF animation", extensions: ["gif"] },
  mp4: { name: "MP4 video", extensions: ["mp4"] },
  webm: { name: "WebM video", extensions: ["webm"] },
  csv: { name: "CSV table", extensions: ["csv"] },
  qbl: { name: "Scribble", extensions: ["qbl"] },
  cl: { name: "OpenCL C", extensions: ["cl"] },
  json: { name: "Chrome trace", extensions: ["json"] },
} satisfies Record<string, FileFilter>;

interface Video {
  path: string;
  frames: AsyncGenerator<RenderedFrame>;
  file: PendingFile;
  handle: FileHandle;
}

function pictureOf({ frame, picture }: RenderedFrame): Picture {
  if (!picture) fail("no-viewer", "This graph shows no picture. Wire one into a Viewer node.");
  const [width = 0, height = 0] = picture.shape;
  return { frame, width, height, bytes: picture.bytes };
}

/** A window's exports, and its other renders apart from the preview. */
export class Exports {
  private controller: AbortController | undefined;
  private writing: Promise<unknown> | undefined;
  private video: Video | undefined;
  private lastPath: string | undefined;

  constructor(private readonly editor: Editor) {}

  get isRunning(): boolean {
    return this.controller !== undefined;
  }

  async picture({ document, ...options }: RenderRequest): Promise<Picture> {
    this.editor.refuseUntrusted(document);
    for await (const frame of renderFrames(this.editor.engine, this.editor.projectOf(document), options)) {
      return pictureOf(frame);
    }
    throw new Cancelled();
  }

  async code(document: GraphDocument, format: CodeFormat): Promise<string> {
    const { dialogs, current } = this.editor;
    const project = this.editor.projectOf(document);
    if (format === "all" || format === "c") {
      const folder = await dialogs.chooseFolder("Export code into a folder");
      const name = fileNameFor(current.status.name);
      const files = await exportCode(project, name, { host: format === "c" ? "c" : undefined });
      await dialogs.confirmReplacing(codeFilePaths(folder, name, files));
      await writeCodeFiles(folder, name, files);
      return this.exported(join(folder, `${name}.${format === "c" ? "c" : "qbl"}`));
    }
    const ending = format === "cl" ? "cl" : "qbl";
    const path = await this.chooseDestination("Export code", ending);
    const { dir, name } = parse(path);
    const files = await exportCode(project, name, { flatten: format === "flat" });
    if (format === "qbl") {
      // The graph that comes back from it reads these.
      const inputs = Object.fromEntries(Object.entries(files).filter(([each]) => each.startsWith("input-")));
      await dialogs.confirmReplacing(codeFilePaths(dir, name, inputs));
      await writeCodeFiles(dir, name, inputs);
    }
    await writeTextFile(path, files[ending]);
    return this.exported(path);
  }

  async chart(png: Uint8Array): Promise<string> {
    const path = await this.chooseDestination("Export chart", "png");
    await writeTextFile(path, png);
    return this.exported(path);
  }

  async trace(events: TimelineEvent[]): Promise<string> {
    const path = await this.chooseDestination("Export trace", "json");
    await writeTextFile(path, chromeTrace(events));
    return this.exported(path);
  }

  async pictures({ document, format, ...options }: PictureExport): Promise<string> {
    this.editor.refuseUntrusted(document);
    const path = await this.chooseDestination("Export", format);
    const { first, last } = options.frames;
    if (format !== "gif" && last > first) {
      // The dialog asked only about the name without a number.
      const files = Array.from({ length: last - first + 1 }, (_, index) => framePath(path, first + index));
      await this.editor.dialogs.confirmReplacing(files);
    }
    await this.editor.services.trustedCode.keep(document);
    return this.write(document, path, options);
  }

  async table({ document, ...options }: RenderRequest): Promise<string> {
    this.editor.refuseUntrusted(document);
    return this.write(document, await this.chooseDestination("Export table", "csv"), options);
  }

  private async write(
    document: GraphDocument,
    path: string,
    options: RenderToFileOptions & Omit<RenderRequest, "document">,
  ): Promise<string> {
    const project = this.editor.projectOf(document);
    const writing = renderToFile(this.editor.engine, project, path, { ...options, ...this.begin(options) });
    this.writing = writing;
    try {
      return this.exported((await writing).files[0] ?? path);
    } finally {
      this.end();
    }
  }

  async beginVideo({ document, format, ...options }: VideoExport): Promise<void> {
    this.editor.refuseUntrusted(document);
    const path = await this.chooseDestination("Export video", format);
    const frames = renderFrames(this.editor.engine, this.editor.projectOf(document), {
      ...options,
      ...this.begin(options),
    });
    try {
      const file = await beginFile(path);
      this.video = { path, frames, file, handle: await open(file.temporaryPath, "r+") };
    } catch (error) {
      this.end();
      failToWrite(path, error);
    }
  }

  nextVideoFrame(): Promise<Picture | undefined> {
    return this.withVideo(async ({ frames }) => {
      const { done, value } = await frames.next();
      return done ? undefined : pictureOf(value);
    });
  }

  writeVideo(byteOffset: number, bytes: Uint8Array): Promise<void> {
    return this.withVideo(async ({ handle }) => {
      for (let done = 0; done < bytes.length;) {
        done += (await handle.write(bytes, done, bytes.length - done, byteOffset + done)).bytesWritten;
      }
    });
  }

  finishVideo(): Promise<string> {
    return this.withVideo(async ({ path, file, handle }) => {
      await handle.close();
      await file.commit();
      await this.cancel();
      return this.exported(path);
    });
  }

  /** Resolves once nothing half-written is left. */
  async cancel(): Promise<void> {
    const { video, writing } = this;
    this.controller?.abort(new Cancelled());
    this.video = undefined;
    if (video) {
      this.end();
      await Promise.allSettled([video.frames.return(undefined), video.handle.close()]);
      await video.file.discard();
    }
    await writing?.catch(() => {});
  }

  showLast(): void {
    if (this.lastPath) shell.showItemInFolder(this.lastPath);
  }

  /** Any failure ends the export. */
  private async withVideo<Result>(work: (video: Video) => Promise<Result>): Promise<Result> {
    const { video } = this;
    if (!video) throw new Cancelled();
    try {
      return await work(video);
    } catch (error) {
      if (this.video !== video) throw new Cancelled();
      await this.cancel();
      return failToWrite(video.path, error);
    }
  }

  private begin(
    request: Omit<RenderRequest, "document">,
  ): Pick<RenderOptions, "signal" | "onProgress" | "team"> {
    if (this.controller) fail("export-running", "Another export is still running in this window.");
    this.controller = new AbortController();
    return {
      signal: this.controller.signal,
      team: exportTeam(this.editor, request, this.controller.signal),
      onProgress: (fraction) => this.editor.send("export-progress", fraction),
    };
  }

  /** Lets go of the export's devices. */
  private end(): void {
    this.controller?.abort(new Cancelled());
    this.controller = undefined;
  }

  private chooseDestination(title: string, format: keyof typeof FILTERS): Promise<string> {
    return this.editor.dialogs.chooseDestination(title, this.editor.current.status.name, FILTERS[format]);
  }

  private exported(path: string): string {
    this.lastPath = path;
    return path;
  }
}
