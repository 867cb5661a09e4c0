import { Shuffle } from "lucide-react";
import type { ReactNode } from "react";
import { CommandButton } from "../commands/command-button";
import { ControlList } from "../inspector/input-field";
import { useDocument } from "../state/document";
import { Viewer } from "../viewer/viewer";
import "./play-view.css";

/** Only the picture and its controls. */
export function PlayView(): ReactNode {
  const title = useDocument(({ document }) => document.title);
  const description = useDocument(({ document }) => document.description);
  return (
    <div className="play-view">
      <Viewer />
      <section className="play-controls" aria-label="Controls">
        <div>
          <h2>{title ?? "Controls"}</h2>
          <p className="muted">{description}</p>
        </div>
        <ControlList />
        <CommandButton
          command="view.variations"
          variant="outline"
          icon={Shuffle}
          label="Pick from random changes"
        >
          Variations
        </CommandButton>
      </section>
    </div>
  );
}
