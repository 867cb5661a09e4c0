import { parentPort } from "node:worker_threads";
import Vips from "wasm-vips";
import type { CodecOperations, CodecReply, CodecRequest, PhotoHeader } from "./codec-protocol";
import { type Picture, sizeOf } from "./picture";

type Image = InstanceType<Awaited<ReturnType<typeof Vips>>["Image"]>;

interface Runtime {
  ENV: Record<string, string>;
  setAutoDeleteLater(on: boolean): void;
  setDelayFunction(schedule: (flush: () => void) => void): void;
}

const STRIP_BYTE_LENGTH = 2 ** 26;

let vips: Awaited<ReturnType<typeof Vips>>;

const started = Vips({
  dynamicLibraries: [],
  preRun: (runtime: Runtime) => {
    // Silences its remarks on odd files, which would land on the command line's standard error.
    runtime.ENV.VIPS_WARNING = "0";
    // Turning a picture needs all of it at hand, which is far slower from a temporary file.
    runtime.ENV.VIPS_DISC_THRESHOLD = "700m";
    runtime.setAutoDeleteLater(true);
    runtime.setDelayFunction(queueMicrotask);
  },
}).then((library) => {
  vips = library;
  vips.Cache.max(0);
  vips.blockUntrusted(true);
});

const intField = (image: Image, name: string): number => (image.getTypeof(name) ? image.getInt(name) : 1);
const isDeep = (image: Image): boolean => image.format !== "uchar";

/** Through a source, since libvips reads a file name that ends in brackets as options. */
function load(path: string, access: "sequential" | "random"): Image {
  return vips.Image.newFromSource(vips.Source.newFromFile(path), "", { access, fail_on: "error" });
}

function toSrgb(image: Image): Image {
  const depth = isDeep(image) ? 16 : 8;
  if (image.getTypeof("icc-profile-data") || image.interpretation === "cmyk") {
    const fallback = { cmyk: "cmyk", "b-w": "sgrey", grey16: "sgrey" }[image.interpretation as string];
    const options = { embedded: true, input_profile: fallback ?? "srgb", intent: "perceptual", depth };
    return image.iccTransform("srgb", options);
  }
  return image.colourspace(depth === 16 ? "rgb16" : "srgb");
}

/** In strips: what goes in is held twice for a moment, and a whole large picture would not fit twice. */
function imageOf(picture: Picture): Image {
  const { width, height } = sizeOf(picture);
  const stride = 4 * width;
  const stripHeight = Math.ceil(STRIP_BYTE_LENGTH / stride);
  const strips = Array.from({ length: Math.ceil(height / stripHeight) }, (_, index) => {
    const bytes = picture.bytes.subarray(index * stripHeight * stride, (index + 1) * stripHeight * stride);
    return vips.Image.newFromMemory(bytes, width, bytes.length / stride, 4, vips.BandFormat.uchar);
  });
  return vips.Image.arrayjoin(strips, { across: 1 })
    .crop(0, 0, width, height)
    .copy({ interpretation: "srgb" });
}

const operations: CodecOperations = {
  readHeader(path): PhotoHeader {
    const image = load(path, "sequential");
    const { width, height } = image;
    return {
      format: isDeep(image) ? "srgb16" : "srgb8",
      shape: intField(image, "orientation") > 4 ? [height, width] : [width, height],
      pageCount: intField(image, "n-pages"),
    };
  },

  decode(path): Uint8Array {
    const stream = load(path, "sequential");
    const upright = intField(stream, "orientation") > 1 ? load(path, "random").autorot() : stream;
    const color = toSrgb(upright);
    const rgba = color.bands > 3 ? color.extractBand(0, { n: 4 }) : color.addalpha();
    return new Uint8Array(rgba.cast(isDeep(stream) ? "ushort" : "uchar").writeToMemory().buffer);
  },

  encode(picture, format, quality): Uint8Array {
    const image = imageOf(picture);
    const keep = "none";
    if (format === "jpeg") return image.flatten({ background: [255] }).jpegsaveBuffer({ Q: quality, keep });
    if (format === "gif") return image.gifsaveBuffer({ effort: 1, keep });
    return image.webpsaveBuffer({ Q: quality, lossless: quality === 100, effort: 2, keep });
  },
};

function answer({ operation, parameters }: CodecRequest): CodecReply {
  try {
    return { result: (operations[operation] as (...values: unknown[]) => unknown)(...parameters) };
  } catch (error) {
    // An exception from WebAssembly has its type and its text as a pair.
    return { error: [(error as Error).message].flat().at(-1) ?? String(error) };
  }
}

parentPort?.on("message", async (request: CodecRequest) => {
  await started;
  const reply = answer(request);
  const bytes = "result" in reply && reply.result instanceof Uint8Array ? [reply.result.buffer] : [];
  parentPort?.postMessage(reply, bytes as ArrayBuffer[]);
});
