import { execFile, spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { fail } from "#shared/protocol/diagnostic-error";
import { writeOutputFile } from "./output-file";
import { type Picture, type Size, sizeOf } from "./picture";

export type VideoFormat = "mp4" | "webm";

const ENCODERS: Record<VideoFormat, string> = {
  mp4: "-c:v libx264 -crf 18 -preset fast -movflags +faststart",
  webm: "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1",
};

/** Ordinary players want no alpha, even sides, 4:2:0, and colours that say what they are. */
const FILTERS =
  "format=gbrap,premultiply=inplace=1,format=gbrp,pad=ceil(iw/2)*2:ceil(ih/2)*2," +
  "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p";
const COLOR_TAGS = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

const OTHER_WAYS = "write a .gif, or numbered frames by naming a .png";

export async function requireFfmpeg(): Promise<void> {
  await promisify(execFile)("ffmpeg", ["-version"]).catch(() =>
    fail("no-ffmpeg", "Writing video needs ffmpeg, which was not found.", {
      hint: `Install ffmpeg, or ${OTHER_WAYS}.`,
    }),
  );
}

interface Ffmpeg {
  /** Resolves once ffmpeg has taken the picture. */
  write(picture: Picture): Promise<void>;
  finish(): Promise<void>;
  kill(): Promise<void>;
}

function startFfmpeg(path: string, format: VideoFormat, size: Size, framesPerSecond: number): Ffmpeg {
  const input = `-f rawvideo -pix_fmt rgba -s ${size.width}x${size.height} -framerate ${framesPerSecond} -i -`;
  const options = `-y -loglevel error ${input} -vf ${FILTERS} ${ENCODERS[format]} ${COLOR_TAGS} -f ${format}`;
  const child = spawn("ffmpeg", [...options.split(" "), `file:${path}`], {
    stdio: ["pipe", "ignore", "pipe"],
  });
  const log = text(child.stderr);
  const status = new Promise((resolve) => child.on("close", resolve).on("error", resolve));
  // A broken pipe means that ffmpeg has ended, and its own words say why.
  child.stdin.on("error", () => {});
  const finish = async (): Promise<void> => {
    child.stdin.end();
    if ((await status) === 0) return;
    const reason = (await log).trim().split("\n")[0] || "it ended early";
    fail("ffmpeg-failed", `ffmpeg could not write the video: ${reason}`, {
      hint: `You can also ${OTHER_WAYS}.`,
    });
  };
  return {
    async write({ bytes }): Promise<void> {
      if (await new Promise((resolve) => child.stdin.write(bytes, resolve))) await finish();
    },
    finish,
    async kill(): Promise<void> {
      child.kill("SIGKILL");
      await status;
    },
  };
}

/** The pictures are `srgb8` and of one size. What is transparent becomes black. */
export function writeVideo(
  path: string,
  pictures: AsyncIterable<Picture>,
  { format, framesPerSecond, signal }: { format: VideoFormat; framesPerSecond: number; signal?: AbortSignal },
): Promise<void> {
  return writeOutputFile(path, signal, async (temporaryPath) => {
    let ffmpeg: Ffmpeg | undefined;
    const kill = async (): Promise<void> => ffmpeg?.kill();
    signal?.addEventListener("abort", kill);
    try {
      for await (const picture of pictures) {
        signal?.throwIfAborted();
        ffmpeg ??= startFfmpeg(temporaryPath, format, sizeOf(picture), framesPerSecond);
        await ffmpeg.write(picture);
      }
      await ffmpeg?.finish();
    } finally {
      signal?.removeEventListener("abort", kill);
      await kill();
    }
  });
}
