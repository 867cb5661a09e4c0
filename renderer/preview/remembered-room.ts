import { previewRequestSchema } from "#shared/protocol/preview";
import { useLayout } from "../state/layout";
import { rememberLayout, useSettings } from "../state/settings";
import { useViewport } from "./state";

const SETTLE_MS = 500;

/** Assumes that the viewer is as large as last time, so that the first picture is under way before anything is drawn. */
export function restoreRoom(): void {
  const kept = previewRequestSchema.shape.size.safeParse(useSettings.getState().layout.room).data;
  useViewport.setState({ room: kept });
  let timer: ReturnType<typeof setTimeout> | undefined;
  useViewport.subscribe(({ room }, before) => {
    if (!room || room === before.room || useLayout.getState().playView) return;
    clearTimeout(timer);
    timer = setTimeout(() => rememberLayout("room", room), SETTLE_MS);
  });
}
