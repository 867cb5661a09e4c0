import { fail } from "#shared/protocol/diagnostic-error";
import { isFinishedStill } from "./finished-still";
import { checkSize, FORMATS, formatOf } from "./formats";
import { framePath, hasFramePlaceholder } from "./frame-names";
import { writeGif } from "./gif";
import { prepareOutputFile } from "./output-file";
import { formatSize, type Picture, sizeOf } from "./picture";
import { type StillOptions, stillWriter } from "./stills";
import { requireFfmpeg, writeVideo } from "./video";

/** Both ends included. */
export interface FrameRange {
  first: number;
  last: number;
}

export interface Frame {
  frame: number;
  picture: Picture;
}

/** Starts rendering a range, less the frames that it is told to skip. It must end soon after the signal fires. */
export type FrameSource = (
  range: FrameRange,
  signal: AbortSignal,
  skip?: (frame: number) => boolean,
) => AsyncIterable<Frame>;

export interface WriteFramesOptions extends StillOptions {
  frames: FrameRange;
  framesPerSecond: number;
  /** Leaves out numbered frames whose files exist and are whole. */
  resume?: boolean;
}

/** Asks for the next item while the last is being used, so that rendering overlaps encoding. */
async function* oneAhead<Item>(
  start: (signal: AbortSignal) => AsyncIterable<Item>,
  outer?: AbortSignal,
): AsyncGenerator<Item> {
  const done = new AbortController();
  const items = start(outer ? AbortSignal.any([outer, done.signal]) : done.signal)[Symbol.asyncIterator]();
  let next = items.next();
  try {
    for (let item = await next; !item.done; item = await next) {
      next = items.next();
      // Its failure is met when it is awaited, unless the consumer has failed first.
      next.catch(() => {});
      yield item.value;
    }
  } finally {
    done.abort();
    await next.catch(() => {});
    await items.return?.();
  }
}

/** A GPU renders frames faster than one thread compresses them. */
const MAX_WRITE_COUNT = 4;
const MAX_WAITING_BYTE_LENGTH = 2 ** 28;

async function writeStills(
  path: string,
  source: FrameSource,
  options: WriteFramesOptions,
): Promise<string[]> {
  const { frames, resume, signal } = options;
  const isNumbered = frames.last > frames.first || hasFramePlaceholder(path);
  const pathOf = (frame: number): string => (isNumbered ? framePath(path, frame) : path);
  await prepareOutputFile(pathOf(frames.first));
  const write = stillWriter(options);
  const skip = resume ? (frame: number): boolean => isFinishedStill(pathOf(frame)) : undefined;
  const files: string[] = [];
  const writes: Promise<void>[] = [];
  try {
    for await (const { frame, picture } of oneAhead((stop) => source(frames, stop, skip), signal)) {
      files.push(pathOf(frame));
      const writing = write(pathOf(frame), picture);
      writing.catch(() => {});
      writes.push(writing);
      const isFull =
        writes.length >= Math.min(MAX_WRITE_COUNT, MAX_WAITING_BYTE_LENGTH / picture.bytes.length);
      if (isFull) await writes.shift();
    }
    await Promise.all(writes);
  } finally {
    await Promise.allSettled(writes);
  }
  return files;
}

/** Writes frames in the format that the path's extension names, and returns the files written. */
export async function writeFrames(
  path: string,
  source: FrameSource,
  options: WriteFramesOptions,
): Promise<string[]> {
  const format = formatOf(path);
  if (!FORMATS[format].animated) return writeStills(path, source, options);

  async function* pictures(): AsyncGenerator<Picture> {
    let firstSize: string | undefined;
    for await (const { frame, picture } of oneAhead((stop) => source(options.frames, stop), options.signal)) {
      checkSize(format, sizeOf(picture));
      const size = formatSize(sizeOf(picture));
      firstSize ??= size;
      if (size !== firstSize) {
        fail("size-changed", `Frame ${frame} is ${size}, but the animation began at ${firstSize}.`, {
          hint: "Keep one size, or write numbered frames by naming a .png.",
        });
      }
      yield picture;
    }
  }
  if (format === "mp4" || format === "webm") {
    await requireFfmpeg();
    await writeVideo(path, pictures(), { ...options, format });
  } else {
    await writeGif(path, pictures(), options);
  }
  return [path];
}
