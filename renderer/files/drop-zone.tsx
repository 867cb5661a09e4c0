import { FileDown } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { addFile } from "../canvas/starters";
import { flowPosition } from "../canvas/viewport";
import { useLayout } from "../state/layout";
import { attempt } from "./outcome";
import "./files.css";

/** Between the nodes made for files that are dropped together. */
const STAGGER = 40;

async function takeFiles(
  files: readonly File[],
  { clientX, clientY, shiftKey, target }: DragEvent,
): Promise<void> {
  const point = (target as Element).closest("[data-canvas]") ? flowPosition(clientX, clientY) : undefined;
  for (const [index, file] of files.entries()) {
    const dropped = await attempt(
      `Could not use ${file.name}`,
      window.quibble.dropFile(file, shiftKey ? "data" : "open"),
    );
    if (dropped?.kind === "document") return;
    if (!dropped) continue;
    const at = point && { x: point.x + index * STAGGER, y: point.y + index * STAGGER };
    useLayout.setState({ playView: false });
    addFile(dropped.kind, dropped.path, at);
  }
}

/** Takes files dropped anywhere on the window. */
export function DropZone(): ReactNode {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const listen = (type: "dragover" | "dragleave" | "drop", act: (event: DragEvent) => void): void => {
      const onFiles = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        act(event);
      };
      window.addEventListener(type, onFiles, { capture: true, signal: listening.signal });
    };
    listen("dragover", () => setOver(true));
    listen("dragleave", ({ relatedTarget }) => setOver(relatedTarget !== null));
    listen("drop", (event) => {
      setOver(false);
      void takeFiles([...(event.dataTransfer?.files ?? [])], event);
    });
    return () => listening.abort();
  }, []);

  if (!isOver) return null;
  return (
    <div className="drop-zone">
      <div className="floating row">
        <FileDown aria-hidden />
        <p>
          <strong>Drop a graph or a scribble to open it, or a photo or table to add it.</strong>
          <br />
          <span className="muted">Hold Shift to add an exported PNG as a photo.</span>
        </p>
      </div>
    </div>
  );
}
