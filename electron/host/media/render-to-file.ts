import { dirname, extname, resolve } from "node:path";
import { DEFAULT_TIMELINE, type GraphDocument } from "#shared/graph/schema";
import { fail } from "#shared/protocol/diagnostic-error";
import type { Engine } from "../engine/types";
import { renderFrames } from "../pipeline/render";
import type { Project, RenderedFrame, RenderOptions } from "../pipeline/types";
import { drawToTable, passedThrough } from "../tables/write-table";
import { checkSize, FORMATS, formatOf } from "./formats";
import { hasFramePlaceholder } from "./frame-names";
import { graphChunk } from "./png-graph";
import { type FrameSource, writeFrames } from "./write-frames";

/** Controls are set in the document, so that a PNG's graph is the one that drew it. */
export interface RenderToFileOptions extends Omit<RenderOptions, "controls"> {
  /** Whether a PNG carries its graph. It does by default. */
  embedGraph?: boolean;
  /** Leaves out numbered frames whose files exist. */
  resume?: boolean;
  /** For JPEG and WebP, from 1 to 100. */
  quality?: number;
  onFrame?(frame: RenderedFrame): void;
}

/** What draws frames: a graph, or an exported plan. */
export interface Drawing extends Pick<GraphDocument, "width" | "height" | "timeline"> {
  frames(options: RenderOptions): AsyncIterable<RenderedFrame>;
  /** The graph, for a PNG in that folder to carry. */
  graphChunk?(directory: string): Buffer;
  /** By output: the cells, as written, of a table's column that only passes through. */
  writtenCells?(): Promise<Map<string, string[]>>;
}

/** `size` takes the place of the document's own. */
export function drawingOf(engine: Engine, project: Project, size: RenderOptions["size"]): Drawing {
  const document = { ...project.document, ...size };
  const { width, height, timeline } = document;
  return {
    width,
    height,
    timeline,
    frames: (options) => renderFrames(engine, project, options),
    graphChunk: (directory) => graphChunk({ ...project, document }, directory),
    writtenCells: () => passedThrough(project),
  };
}

export function renderToFile(
  engine: Engine,
  project: Project,
  path: string,
  options: RenderToFileOptions = {},
): Promise<{ files: string[] }> {
  return drawToFile(drawingOf(engine, project, options.size), path, options);
}

/**
 * Renders in the format that the path's extension names. A still format with several frames makes
 * numbered files. Without `frames`, an animation, or a name with `####` in it, takes the whole time bar.
 * Each file appears whole or not at all. Rejects with a `DiagnosticError`, or with the signal's reason.
 */
export async function drawToFile(
  drawing: Drawing,
  path: string,
  options: RenderToFileOptions,
): Promise<{ files: string[] }> {
  if (extname(path).toLowerCase() === ".csv") return drawToTable(drawing, path, options);
  const format = formatOf(path);
  if (options.bitDepth === 16 && format !== "png") {
    fail("bit-depth", `${FORMATS[format].label} holds 8 bits a channel. For 16, write a PNG.`);
  }
  checkSize(format, drawing, options.bitDepth);
  const { frameCount, framesPerSecond } = drawing.timeline ?? DEFAULT_TIMELINE;
  const isSequence = FORMATS[format].animated || hasFramePlaceholder(path);
  const frames = options.frames ?? { first: 0, last: isSequence ? frameCount - 1 : 0 };

  const source: FrameSource = async function* (range, signal, skip) {
    for await (const rendered of drawing.frames({ ...options, frames: range, signal, skip })) {
      options.onFrame?.(rendered);
      const picture =
        rendered.picture ??
        fail("no-picture", "There is no picture to write: nothing is wired into a Viewer node.");
      yield { frame: rendered.frame, picture };
    }
    signal.throwIfAborted();
  };
  const embeds = format === "png" && options.embedGraph !== false;
  const chunks = embeds && drawing.graphChunk ? [drawing.graphChunk(dirname(resolve(path)))] : [];
  return { files: await writeFrames(path, source, { ...options, frames, framesPerSecond, chunks }) };
}
