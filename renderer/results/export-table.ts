import { announceExport } from "../export/export-job";
import { attempt } from "../files/outcome";
import { chosenDeviceId } from "../state/devices";
import { currentDocument } from "../state/document";
import { usePlayback } from "../state/playback";

export const hasOutputNodes = (): boolean =>
  Object.values(currentDocument().nodes).some(({ type }) => type === "@output");

/** Writes the Output nodes' values, at the frame shown, to a CSV file that the user names. */
export async function exportTable(): Promise<void> {
  const { frame } = usePlayback.getState();
  const request = {
    document: currentDocument(),
    frames: { first: frame, last: frame },
    deviceId: chosenDeviceId(),
  };
  const written = await attempt("Could not export the table", window.quibble.exportTable(request));
  if (written) announceExport(written.path);
}
