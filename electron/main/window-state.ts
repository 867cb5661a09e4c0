import { BrowserWindow, type Rectangle, screen } from "electron";
import { z } from "zod";
import type { StateFile } from "../host/documents/state-file";

export const windowStateSchema = z.object({
  x: z.int().optional(),
  y: z.int().optional(),
  width: z.int().positive(),
  height: z.int().positive(),
  maximized: z.boolean(),
});

type WindowState = z.infer<typeof windowStateSchema>;

const DEFAULT_STATE: WindowState = { width: 1600, height: 960, maximized: false };
const CASCADE_PIXELS = 28;

/** Where the last window was, moved onto a screen that is still there. The size is the page's. */
export function nextWindowBounds({ x, y, width, height }: WindowState = DEFAULT_STATE): Partial<Rectangle> {
  const isPlaced = x !== undefined && y !== undefined;
  const { workArea } = isPlaced
    ? screen.getDisplayMatching({ x, y, width, height })
    : screen.getPrimaryDisplay();
  const size = { width: Math.min(width, workArea.width), height: Math.min(height, workArea.height) };
  if (!isPlaced) return size;
  const offset = BrowserWindow.getAllWindows().length * CASCADE_PIXELS;
  return {
    ...size,
    x: Math.max(workArea.x, Math.min(x + offset, workArea.x + workArea.width - size.width)),
    y: Math.max(workArea.y, Math.min(y + offset, workArea.y + workArea.height - size.height)),
  };
}

export function keepWindowState(window: BrowserWindow, file: StateFile<WindowState>): void {
  if (file.value?.maximized) window.maximize();
  const keep = (): void => {
    if (window.isMinimized() || window.isFullScreen()) return;
    const { x, y } = window.getBounds();
    const { width, height } = window.getContentBounds();
    const state = window.isMaximized()
      ? { ...(file.value ?? DEFAULT_STATE), maximized: true }
      : { x, y, width, height, maximized: false };
    file.set(state).catch(() => {});
  };
  window.on("resize", keep).on("move", keep).on("maximize", keep).on("unmaximize", keep);
}
