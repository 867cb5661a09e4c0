import equal from "fast-deep-equal";
import { ArrowLeft, Maximize, Shuffle } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { wiresFrom } from "#shared/graph/checks/structure";
import { outputOf } from "#shared/graph/shape";
import { SINKS, sendToViewer, sinkFor } from "../canvas/viewer-link";
import { CommandButton } from "../commands/command-button";
import { fitScale } from "../preview/sizes";
import { useResults, useRun, useViewport } from "../preview/state";
import { ProbeCardButton } from "../profiler/probe-card";
import { ViewerInsights } from "../profiler/viewer-insights";
import { useDocument } from "../state/document";
import { type Probe, setProbe, useProbe } from "../state/probe";
import { describeNode, useScope } from "../state/scope";
import { Button, IconButton } from "../ui/button";
import { Tooltip } from "../ui/tooltip";
import { FIT } from "./camera";
import { ReadOut, SliceSlider } from "./read-out";
import { ResultView } from "./result-view";
import { RunStatus } from "./run-status";
import { setCamera, useStage, zoomToActualSize } from "./stage-state";
import "./viewer.css";

function Title(): ReactNode {
  const probe = useProbe((state) => state.probe);
  const hasPicture = useDocument(({ document }) =>
    Object.values(document.nodes).some(({ type }) => type === "@viewer"),
  );
  if (!probe) return <h2 className="eyebrow">Viewer</h2>;
  return (
    <>
      <Button
        small
        variant="primary"
        icon={ArrowLeft}
        onClick={() => setProbe(undefined)}
        aria-label="Back to the picture"
      >
        {hasPicture ? "Picture" : "Back"}
      </Button>
      <h2 className="truncate">{describeNode(probe.node, probe.socket)}</h2>
    </>
  );
}

/** Makes the value on show a result of the graph, unless it is one, or is only a setting. */
function KeepButton({ probe }: { probe: Probe }): ReactNode {
  const { scope, path } = useScope();
  const isShown = useResults(({ probe: shown, view }) => view !== undefined && equal(shown, probe));
  const output = path.length === 0 && scope.nodes[probe.node] ? outputOf(scope, probe) : undefined;
  const isKept = wiresFrom(scope, probe.node).some(
    ({ from, to }) => from.socket === probe.socket && Object.hasOwn(SINKS, scope.nodes[to.node]?.type ?? ""),
  );
  if (!output || output.host || output.inner || isKept || !isShown) return null;
  return (
    <Button small onClick={() => sendToViewer(probe)}>
      {SINKS[sinkFor(probe)].button}
    </Button>
  );
}

function ZoomButtons(): ReactNode {
  const room = useViewport((state) => state.room);
  const zoom = useStage((state) => state.camera.zoom);
  const picture = useStage((state) => state.picture);
  if (!picture || !room) return null;
  return (
    <>
      <Tooltip content="Zoom to 100%. Scroll over the picture for more.">
        <Button small variant="plain" className="figures" data-testid="zoom" onClick={zoomToActualSize}>
          {Math.round(fitScale(picture, room) * zoom * 100)}%
        </Button>
      </Tooltip>
      <IconButton small icon={Maximize} label="Fit the picture" onClick={() => setCamera(FIT)} />
    </>
  );
}

/** Tells the preview driver how many device pixels there are to fill. */
function watchRoom(stage: HTMLElement): () => void {
  const observer = new ResizeObserver(([entry]) => {
    const { inlineSize: width = 0, blockSize: height = 0 } = entry?.devicePixelContentBoxSize[0] ?? {};
    if (width > 0 && height > 0) useViewport.setState({ room: { width, height } });
  });
  observer.observe(stage, { box: "device-pixel-content-box" });
  return () => observer.disconnect();
}

function Stage(): ReactNode {
  const stage = useRef<HTMLDivElement>(null);
  const revision = useResults((state) => state.revision);
  const outcome = useRun((state) => state.outcome);
  useLayoutEffect(() => watchRoom(stage.current as HTMLElement), []);
  return (
    <div ref={stage} className="stage" data-testid="stage" data-revision={revision} data-outcome={outcome}>
      <ResultView />
      <RunStatus />
      <ViewerInsights />
    </div>
  );
}

export function Viewer(): ReactNode {
  const probe = useProbe((state) => state.probe);
  return (
    <section className="viewer" aria-label="Viewer" data-tour="viewer">
      <div className="panel-header">
        <Title />
        <span className="spacer" />
        {probe && <KeepButton probe={probe} />}
        <ZoomButtons />
        {probe ? <ProbeCardButton /> : <CommandButton small command="view.variations" icon={Shuffle} />}
      </div>
      <Stage />
      <SliceSlider />
      <ReadOut />
    </section>
  );
}
