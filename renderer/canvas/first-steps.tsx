import type { ReactNode } from "react";
import { useScope } from "../state/scope";
import { useSelection } from "../state/selection";
import { Button } from "../ui/button";
import { mainOutput, soleSelection } from "./selection";
import { hasResult, sendToViewer } from "./viewer-link";

function NextStep(): ReactNode {
  useSelection((state) => state.ids);
  const isBare = useScope(({ scope }) =>
    Object.values(scope.nodes).every(({ type }) => type === "@viewer" || type === "@poem"),
  );
  const view = soleSelection();
  const output = view && mainOutput(view);
  if (isBare)
    return (
      <p className="first-steps">Drag a pattern here from the palette, or double-click to search for one.</p>
    );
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

/** Leads the way until the graph has a result. */
export function FirstSteps(): ReactNode {
  return !useScope(({ scope }) => hasResult(scope)) && <NextStep />;
}
