import { parentPort } from "node:worker_threads";
import Vips from "wasm-vips";
import type { CodecOperations, CodecReply, CodecRequest, PhotoHeader } from "./codec-protocol";

type Image = InstanceType<Awaited<ReturnType<typeof Vips>>["Image"]>;

interface Runtime {
  ENV: Record<string, string>;
  setAutoDeleteLater(on: boolean): void;
  setDelayFunction(schedule: (flush: () => void) => void): void;
}

const vips = await Vips({
  dynamicLibraries: [],
  preRun: (runtime: Runtime) => {
    // Silences its remarks on odd files, which would land on the command line's standard error.
    runtime.ENV.VIPS_WARNING = "0";
    runtime.setAutoDeleteLater(true);
    runtime.setDelayFunction(queueMicrotask);
  },
});
vips.Cache.max(0);
vips.blockUntrusted(true);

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

  encode({ bytes, shape: [width = 1, height = 1] }, format, quality): Uint8Array {
    const image = vips.Image.newFromMemory(bytes, width, height, 4, vips.BandFormat.uchar).copy({
      interpretation: "srgb",
    });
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

parentPort?.on("message", (request: CodecRequest) => {
  const reply = answer(request);
  const bytes = "result" in reply && reply.result instanceof Uint8Array ? [reply.result.buffer] : [];
  parentPort?.postMessage(reply, bytes as ArrayBuffer[]);
});
