import {
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  QUALITY_VERY_HIGH,
  StreamTarget,
  type StreamTargetChunk,
  VideoSample,
  VideoSampleSource,
  WebMOutputFormat,
} from "mediabunny";
import { DEFAULT_TIMELINE } from "#shared/graph/schema";
import type { Outcome, Picture, VideoExport } from "#shared/protocol/bridge";
import { useRun } from "../preview/state";
import { toImageData } from "../ui/pixel-canvas";

/** The first of each is what ordinary players open. */
const CODECS = { mp4: ["avc", "av1"], webm: ["vp9", "vp8"] } as const;

/** The encoder's key frames are a little softer than the rest, so a short loop should have only its first. */
const KEY_FRAME_SECONDS = 10;

/** Video has no alpha, and its codecs need even sides: frames lie on black and lose an odd last row. */
function toSample({ bytes, width, height }: Picture, index: number, framesPerSecond: number): VideoSample {
  const canvas = new OffscreenCanvas(Math.max(2, width & ~1), Math.max(2, height & ~1));
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.putImageData(toImageData({ pixels: bytes, width, height }), 0, 0);
  context.globalCompositeOperation = "destination-over";
  context.fillRect(0, 0, canvas.width, canvas.height);
  return new VideoSample(canvas, { timestamp: index / framesPerSecond, duration: 1 / framesPerSecond });
}

/** Pulls frames from the main process, encodes them here, and streams the file back. */
export async function exportVideo(request: VideoExport): Promise<Outcome<{ path: string }>> {
  const { format, document, size = useRun.getState().fullSize ?? document } = request;
  const codec = await getFirstEncodableVideoCodec([...CODECS[format]], {
    width: Math.max(2, size.width & ~1),
    height: Math.max(2, size.height & ~1),
  });
  if (!codec) {
    const message = `This computer cannot encode video at ${size.width} × ${size.height}. Try a smaller size, or numbered frames.`;
    return { status: "failed", message };
  }
  const begun = await window.quibble.beginVideo(request);
  if (begun.status !== "done") return begun;

  let interruption: Outcome<never> | undefined;
  const file = new WritableStream<StreamTargetChunk>({
    async write({ position, data }) {
      const written = await window.quibble.writeVideo(position, data);
      if (written.status !== "done") interruption ??= written;
    },
  });
  const output = new Output({
    format: format === "mp4" ? new Mp4OutputFormat() : new WebMOutputFormat(),
    target: new StreamTarget(file, { chunked: true }),
  });
  const source = new VideoSampleSource({
    codec,
    bitrate: QUALITY_VERY_HIGH,
    keyFrameInterval: KEY_FRAME_SECONDS,
  });
  const { framesPerSecond } = document.timeline ?? DEFAULT_TIMELINE;
  output.addVideoTrack(source, { frameRate: framesPerSecond });

  try {
    await output.start();
    let coming = window.quibble.nextVideoFrame();
    for (let index = 0; !interruption; index++) {
      const next = await coming;
      if (next.status !== "done") interruption = next;
      else if (!next.picture) break;
      else {
        // The device draws it while this one is encoded.
        coming = window.quibble.nextVideoFrame();
        const sample = toSample(next.picture, index, framesPerSecond);
        await source.add(sample).finally(() => sample.close());
      }
    }
    await (interruption ? output.cancel() : output.finalize());
  } catch (error) {
    await window.quibble.cancelExport();
    return { status: "failed", message: `The video could not be encoded: ${(error as Error).message}` };
  }
  return interruption ?? window.quibble.finishVideo();
}
