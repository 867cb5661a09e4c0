import { extname } from "node:path";
import { fail } from "#shared/protocol/diagnostic-error";
import { formatSize, type Size } from "./picture";

export type FormatName = "png" | "jpeg" | "webp" | "gif" | "mp4" | "webm";

interface Format {
  label: string;
  extensions: string[];
  /** One file holds all frames. */
  animated?: boolean;
  maxSide: number;
  /** At 8 bits. Set by the format, by the memory that its encoder has, or by what the engine reads back. */
  maxPixelCount: number;
}

export const FORMATS: Record<FormatName, Format> = {
  png: { label: "PNG", extensions: [".png"], maxSide: 2 ** 31 - 1, maxPixelCount: 500_000_000 },
  jpeg: { label: "JPEG", extensions: [".jpg", ".jpeg"], maxSide: 65_500, maxPixelCount: 16_384 ** 2 },
  webp: { label: "WebP", extensions: [".webp"], maxSide: 16_383, maxPixelCount: 8192 ** 2 },
  gif: { label: "GIF", extensions: [".gif"], animated: true, maxSide: 65_535, maxPixelCount: 8192 ** 2 },
  mp4: { label: "MP4", extensions: [".mp4"], animated: true, maxSide: 16_384, maxPixelCount: 8192 * 4352 },
  webm: { label: "WebM", extensions: [".webm"], animated: true, maxSide: 16_384, maxPixelCount: 8192 * 4352 },
};

export const EXTENSIONS = Object.values(FORMATS).flatMap(({ extensions }) => extensions);

export function formatOf(path: string): FormatName {
  const extension = extname(path).toLowerCase();
  const name = (Object.keys(FORMATS) as FormatName[]).find((key) =>
    FORMATS[key].extensions.includes(extension),
  );
  if (name) return name;
  return fail("unknown-format", `Cannot tell what kind of file ${path} should be.`, {
    hint: `End its name with one of ${EXTENSIONS.join(", ")}.`,
  });
}

export function checkSize(format: FormatName, size: Size, bitDepth = 8): void {
  const { maxSide } = FORMATS[format];
  const label = bitDepth === 16 ? `16-bit ${FORMATS[format].label}` : FORMATS[format].label;
  const maxPixelCount = (FORMATS[format].maxPixelCount * 8) / bitDepth;
  const refuse = (limit: string): never =>
    fail("picture-too-large", `${formatSize(size)} is too large for ${label}: the limit is ${limit}.`, {
      hint: format === "png" ? "Choose a smaller size." : "Choose a smaller size, or PNG.",
    });
  if (Math.max(size.width, size.height) > maxSide) refuse(`${maxSide} pixels a side`);
  if (size.width * size.height > maxPixelCount) refuse(`${Math.floor(maxPixelCount / 1e6)} megapixels`);
}
