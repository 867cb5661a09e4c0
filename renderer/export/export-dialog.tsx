import { type ReactNode, useEffect, useState } from "react";
import { DEFAULT_TIMELINE } from "#shared/graph/schema";
import { pictureWire } from "../canvas/viewer-link";
import { ExportDevices } from "../devices/export-devices";
import { ProblemList } from "../drawer/problems";
import { useRun } from "../preview/state";
import { currentDocument } from "../state/document";
import { closeDialog, type ExportKind, openDialog } from "../state/layout";
import { usePlayback } from "../state/playback";
import { setProbe } from "../state/probe";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Segmented } from "../ui/segmented";
import { type ExportChoices, type ExportOutcome, runExport } from "./export-job";
import { FormatRows, FrameRows, SizeRows } from "./export-rows";
import { usualSize } from "./presets";
import { ResultExports } from "./result-exports";
import { TimeLeft } from "./time-left";
import "./export.css";

const KINDS: Record<ExportKind, string> = {
  picture: "Picture",
  animation: "Animation",
  results: "Results",
  code: "Code",
};

const DESCRIPTIONS: Record<ExportKind, string> = {
  picture: "Pictures are drawn afresh at the size you ask for.",
  animation: "Every frame is drawn afresh at the size you ask for.",
  results: "Charts are drawn dark on white, at 1920 × 1080.",
  code: "Code runs without this app, on any OpenCL device.",
};

/** What this graph has to give. One that makes only charts and numbers is not offered a picture. */
function kindsOffered(): ExportKind[] {
  const types = new Set(Object.values(currentDocument().nodes).map(({ type }) => type));
  if (!types.has("@chart") && !types.has("@output")) return ["picture", "animation", "code"];
  return pictureWire(currentDocument()) ? ["picture", "animation", "results", "code"] : ["results", "code"];
}

function initialChoices(): ExportChoices {
  const { timeline = DEFAULT_TIMELINE } = currentDocument();
  const frames = { first: 0, last: timeline.frameCount - 1 };
  return { picture: "png", animation: "mp4", code: "qbl", frames, embedGraph: true };
}

export function ExportDialog({ kind: wanted }: { kind: ExportKind }): ReactNode {
  const kinds = kindsOffered();
  const kind = kinds.includes(wanted) ? wanted : "results";
  const isDrawn = kind === "picture" || kind === "animation";
  const lacksPicture = isDrawn && !pictureWire(currentDocument());
  const [chosen, setChoices] = useState(initialChoices);
  const full = useRun((state) => state.fullSize) ?? currentDocument();
  const choices = { ...usualSize(kind, full, currentDocument()), ...chosen };
  const [fraction, setFraction] = useState<number>();
  const [failure, setFailure] = useState<Extract<ExportOutcome, { status: "failed" }>>();
  const choose = (change: Partial<ExportChoices>): void => setChoices((before) => ({ ...before, ...change }));
  const isRunning = fraction !== undefined;

  useEffect(() => {
    // What is exported is then what is on show, and the device is free for the work.
    setProbe(undefined);
    usePlayback.setState({ playing: false });
    return window.quibble.on("export-progress", (done) =>
      setFraction((before) => (before === undefined ? before : done)),
    );
  }, []);

  const start = async (): Promise<void> => {
    if (kind === "results") return;
    setFailure(undefined);
    setFraction(0);
    const outcome = await runExport(kind, choices).finally(() => setFraction(undefined));
    if (outcome.status === "done") closeDialog();
    if (outcome.status === "failed") setFailure(outcome);
  };

  const footer =
    kind === "results" ? (
      <Button onClick={closeDialog}>Done</Button>
    ) : (
      <>
        {isRunning && <progress className="progress spacer" aria-label="Export" value={fraction} />}
        {isRunning && <TimeLeft fraction={fraction} />}
        <Button onClick={isRunning ? () => window.quibble.cancelExport() : closeDialog}>Cancel</Button>
        <Button variant="primary" disabled={isRunning || lacksPicture} onClick={start}>
          Export…
        </Button>
      </>
    );
  return (
    <Dialog
      title="Export"
      description={
        lacksPicture ? "There is no picture yet. Wire one into a Viewer first." : DESCRIPTIONS[kind]
      }
      className="export-dialog"
      footer={footer}
      locked={isRunning}
      onClose={closeDialog}
    >
      <fieldset className="form" disabled={isRunning}>
        <div className="full export-kinds">
          <Segmented<string>
            label="What to export"
            value={kind}
            choices={Object.fromEntries(kinds.map((each) => [each, KINDS[each]]))}
            onChange={(tab) => openDialog({ kind: "export", tab: tab as ExportKind })}
          />
        </div>
        {kind === "results" ? (
          <ResultExports />
        ) : (
          <FormatRows kind={kind} choices={choices} choose={choose} />
        )}
        {isDrawn && <SizeRows choices={choices} choose={choose} />}
        {kind === "animation" && <FrameRows choices={choices} choose={choose} />}
        {isDrawn && <ExportDevices isAnimation={kind === "animation"} />}
        {kind === "picture" && choices.picture.startsWith("png") && (
          <label className="checkbox export-embed">
            <input
              type="checkbox"
              checked={choices.embedGraph}
              onChange={(event) => choose({ embedGraph: event.target.checked })}
            />
            Include the graph, so that the picture opens here again
          </label>
        )}
      </fieldset>
      {failure && (
        <div className="export-failure" role="alert">
          <ProblemList
            diagnostics={
              failure.diagnostics ?? [{ severity: "error", code: "export-failed", message: failure.message }]
            }
          />
        </div>
      )}
    </Dialog>
  );
}
