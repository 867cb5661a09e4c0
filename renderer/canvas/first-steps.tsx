import type { ReactNode } from "react";
import type { Scope } from "#shared/graph/shape";
import { useScope } from "../state/scope";
import { useSelection } from "../state/selection";
import { useSession } from "../state/session";
import { Button } from "../ui/button";
import { addInView } from "./add-node";
import { mainOutput, soleSelection } from "./selection";
import { addStarter, chooseAndAddFile } from "./starters";
import { hasResult, pictureWire, sendToViewer } from "./viewer-link";
import "./first-steps.css";

const STARTS = [
  {
    title: "A pattern",
    detail: "Clouds to colour",
    example: "first-picture",
    run: () => addStarter("pattern"),
  },
  {
    title: "Your photo…",
    detail: "Add effects to it",
    example: "tilt-shift",
    run: () => chooseAndAddFile("photo"),
  },
  { title: "A flame", detail: "Fractal light", example: "flame-ember", run: () => addStarter("flame") },
  {
    title: "Your table…",
    detail: "Chart a CSV file",
    example: "table-stats",
    run: () => chooseAndAddFile("table"),
  },
];

const PHOTO_EFFECTS = ["ripple", "swirl", "kaleidoscope", "blur"];

function Starts(): ReactNode {
  const examples = useSession((state) => state.examples);
  return (
    <section className="first-steps starts" aria-label="Start with">
      <h2>Start with</h2>
      <ul>
        {STARTS.map(({ title, detail, example, run }) => (
          <li key={title}>
            <button type="button" onClick={run}>
              <span className="thumbnail">
                <img
                  src={examples.find(({ name }) => name === example)?.thumbnailUrl}
                  alt=""
                  draggable={false}
                />
              </span>
              <strong>{title}</strong>
              {detail}
            </button>
          </li>
        ))}
      </ul>
      <p>Or drag any node here from the palette, or double-click to search for one.</p>
    </section>
  );
}

function WireIt(): ReactNode {
  useSelection((state) => state.ids);
  const view = soleSelection();
  const output = view && view.node.type !== "@time" && mainOutput(view);
  return (
    <div className="canvas-bar first-steps">
      <span>What you wire to the Viewer is your picture.</span>
      {output && (
        <Button small variant="primary" onClick={() => sendToViewer(output)}>
          <span className="truncate">Wire {view.label}</span>
        </Button>
      )}
    </div>
  );
}

function Effects(): ReactNode {
  const { definitions } = useScope(({ scope }) => scope.library);
  return (
    <div className="canvas-bar first-steps">
      <span>Click an effect in the palette, or try</span>
      {PHOTO_EFFECTS.map((type) => (
        <Button key={type} small onClick={() => addInView(type)}>
          {definitions.get(type)?.label}
        </Button>
      ))}
    </div>
  );
}

function stepFor(scope: Scope): (() => ReactNode) | undefined {
  const nodes = Object.values(scope.nodes);
  if (hasResult(scope)) {
    const isPlainPhoto =
      nodes.length === 2 && scope.nodes[pictureWire(scope)?.from.node ?? ""]?.type === "@photo";
    return isPlainPhoto ? Effects : undefined;
  }
  return nodes.length === 0 ? Starts : WireIt;
}

/** Leads the way until the graph has a result of its own making. */
export function FirstSteps(): ReactNode {
  const Step = useScope(({ scope }) => stepFor(scope));
  return Step && <Step />;
}
