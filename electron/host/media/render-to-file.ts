import { dirname, resolve } from "node:path";
import { DEFAULT_TIMELINE } from "#shared/graph/schema";
import { fail } from "#shared/protocol/diagnostic-error";
import type { Engine } from "../engine/types";
import { renderFrames } from "../pipeline/render";
import type { Project, RenderedFrame, RenderOptions } from "../pipeline/types";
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

/**
 * Renders in the format that the path's extension names. A still format with several frames makes
 * numbered files. Without `frames`, an animation, or a name with `####` in it, takes the whole time bar.
 * Each file appears whole or not at all. Rejects with a `DiagnosticError`, or with the signal's reason.
 */
export async function renderToFile(
  engine: Engine,
  project: Project,
  path: string,
  options: RenderToFileOptions = {},
): Promise<{ files: string[] }> {
  const document = { ...project.document, ...options.size };
  const format = formatOf(path);
  if (options.bitDepth === 16 && format !== "png") {
    fail("bit-depth", `${FORMATS[format].label} holds 8 bits a channel. For 16, write a PNG.`);
  }
  checkSize(format, document, options.bitDepth);
  const { frameCount, framesPerSecond } = document.timeline ?? DEFAULT_TIMELINE;
  const isSequence = FORMATS[format].animated || hasFramePlaceholder(path);
  const frames = options.frames ?? { first: 0, last: isSequence ? frameCount - 1 : 0 };

  const source: FrameSource = async function* (range, signal) {
    const onProgress = (fraction: number): void => {
      const done = range.first - frames.first + fraction * (range.last - range.first + 1);
      options.onProgress?.(done / (frames.last - frames.first + 1));
    };
    for await (const rendered of renderFrames(engine, project, {
      ...options,
      frames: range,
      signal,
      onProgress,
    })) {
      options.onFrame?.(rendered);
      const picture =
        rendered.picture ??
        fail("no-picture", "There is no picture to write: nothing is wired into a Viewer node.");
      yield { frame: rendered.frame, picture };
    }
    signal.throwIfAborted();
  };
  const embeds = format === "png" && options.embedGraph !== false;
  const chunks = embeds ? [graphChunk({ ...project, document }, dirname(resolve(path)))] : [];
  return { files: await writeFrames(path, source, { ...options, frames, framesPerSecond, chunks }) };
}
