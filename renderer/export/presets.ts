import { fitScale, scaleSize } from "../preview/sizes";
import type { Size } from "../preview/state";
import type { ExportKind } from "../state/layout";
import type { ExportChoices } from "./export-job";

type Sizing = Pick<ExportChoices, "size" | "preset">;

/** Screens, by their shorter sides. Each is 16 by 9. */
const SCREENS: Record<string, number> = {
  "360p": 360,
  "720p": 720,
  "1080p": 1080,
  "1440p": 1440,
  "4K": 2160,
  "8K": 4320,
};

export const PRESETS = ["Original", ...Object.keys(SCREENS)];

/** The picture as large as fits that screen, which stands upright if the picture does. */
export function presetSize(full: Size, preset: string): Sizing {
  const short = SCREENS[preset];
  if (!short) return { size: undefined, preset };
  const long = Math.round((short * 16) / 9);
  const screen = full.height > full.width ? { width: short, height: long } : { width: long, height: short };
  return { size: scaleSize(full, fitScale(full, screen)), preset };
}

/** Until the user picks a size. A camera's photo is larger than players take video, so that starts at 1080p. */
export function usualSize(kind: ExportKind, full: Size, document: Size): Sizing {
  const video = presetSize(full, "1080p");
  const isLargePhoto = full.width !== document.width && full.width > (video.size?.width ?? 0);
  return kind === "animation" && isLargePhoto ? video : presetSize(full, "Original");
}
