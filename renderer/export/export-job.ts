import { basename } from "pathe";
import { toast } from "sonner";
import type { CodeFormat, Outcome, RenderRequest } from "#shared/protocol/bridge";
import { exportDeviceIds } from "../devices/export-devices";
import type { Size } from "../preview/state";
import { chosenDeviceId } from "../state/devices";
import { currentDocument } from "../state/document";
import type { ExportKind } from "../state/layout";
import { usePlayback } from "../state/playback";

export interface ExportChoices {
  picture: "png" | "png16" | "jpeg" | "webp";
  animation: "mp4" | "webm" | "gif" | "png";
  code: CodeFormat;
  /** Absent for the picture's own. */
  size?: Size;
  /** The name that the size was picked by. */
  preset?: string;
  frames: RenderRequest["frames"];
  embedGraph: boolean;
}

/** Those that one press of Export writes. */
export type FileKind = Exclude<ExportKind, "results">;

export type ExportOutcome = Outcome<{ path: string }>;

async function write(kind: FileKind, choices: ExportChoices): Promise<ExportOutcome> {
  const { picture, animation, size, frames, embedGraph } = choices;
  const document = currentDocument();
  if (kind === "code") return window.quibble.exportCode(document, choices.code);
  const request = { document, size, deviceId: chosenDeviceId(), deviceIds: exportDeviceIds() };
  if (kind === "picture") {
    const { frame } = usePlayback.getState();
    return window.quibble.exportPictures({
      ...request,
      frames: { first: frame, last: frame },
      format: picture === "png16" ? "png" : picture,
      bitDepth: picture === "png16" ? 16 : 8,
      embedGraph,
    });
  }
  if (animation === "gif" || animation === "png") {
    return window.quibble.exportPictures({
      ...request,
      frames,
      format: animation,
      bitDepth: 8,
      embedGraph: false,
    });
  }
  const { exportVideo } = await import("./video");
  return exportVideo({ ...request, frames, format: animation });
}

export function announceExport(path: string): void {
  const action = { label: "Show", onClick: () => void window.quibble.showExport() };
  toast.success(`Exported ${basename(path)}`, { action });
}

export async function runExport(kind: FileKind, choices: ExportChoices): Promise<ExportOutcome> {
  const outcome = await write(kind, choices);
  if (outcome.status === "done") announceExport(outcome.path);
  return outcome;
}
