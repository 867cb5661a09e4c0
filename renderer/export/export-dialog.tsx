import { type ReactNode, useEffect, useState } from "react";
import { DOCUMENT_LIMITS } from "#shared/graph/file/limits";
import { DEFAULT_TIMELINE } from "#shared/graph/schema";
import { ProblemList } from "../drawer/problems";
import { scaleSize } from "../preview/sizes";
import { useRun } from "../preview/state";
import { isAnimated, useTraits } from "../preview/traits";
import { currentDocument } from "../state/document";
import { closeDialog, type ExportKind, openDialog } from "../state/layout";
import { usePlayback } from "../state/playback";
import { setProbe } from "../state/probe";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { NumberInput } from "../ui/number-input";
import { Segmented } from "../ui/segmented";
import { type ExportChoices, type ExportOutcome, runExport } from "./export-job";
import "./export.css";

const KINDS: Record<ExportKind, string> = { picture: "Picture", animation: "Animation", code: "Code" };

/** Each format's name, and what it is good for. */
const FORMATS: { [Kind in ExportKind]: Record<ExportChoices[Kind], [string, string]> } = {
  picture: {
    png: ["PNG", "Exact, and keeps transparency."],
    png16: ["16-bit PNG", "Finer shades, for editing or printing."],
    jpeg: ["JPEG", "Small, with no transparency."],
    webp: ["WebP", "Small, and keeps transparency."],
  },
  animation: {
    mp4: ["MP4", "Plays nearly everywhere."],
    webm: ["WebM", "Plays in web browsers."],
    gif: ["GIF", "Loops by itself, in 256 colours. Best kept small."],
    png: ["Numbered PNGs", "One exact file for each frame."],
  },
  code: {
    qbl: ["Scribble", "The graph as readable Quibble text, complete in itself."],
    flat: [
      "Flat",
      "The scribble with nested calls written out, so that the original Quibble compiler reads it.",
    ],
    cl: ["OpenCL", "The kernels in OpenCL C, for any device."],
    all: ["All", "A folder with the scribble, the kernels, and the plan that runs them."],
    c: ["C program", "A folder with all files, and a small C program that runs the graph."],
  },
};

const SCALES = { "0.25": "¼×", "0.5": "½×", "1.0": "1×", "2.0": "2×", "4.0": "4×", "8.0": "8×" };

interface RowsProps {
  choices: ExportChoices;
  choose(change: Partial<ExportChoices>): void;
}

function FormatRows({ kind, choices, choose }: RowsProps & { kind: ExportKind }): ReactNode {
  const formats: Record<string, [string, string]> = FORMATS[kind];
  const names = Object.fromEntries(Object.entries(formats).map(([format, [name]]) => [format, name]));
  return (
    <>
      <span>Format</span>
      <Segmented<string>
        label="Format"
        value={choices[kind]}
        choices={names}
        onChange={(format) => choose({ [kind]: format })}
      />
      <p className="export-note">{formats[choices[kind]]?.[1]}</p>
    </>
  );
}

function SizeRows({ choices, choose }: RowsProps): ReactNode {
  const full = useRun((state) => state.fullSize) ?? currentDocument();
  const size = choices.size ?? full;
  const limits = { min: 1, max: DOCUMENT_LIMITS.pictureSide, whole: true };
  const scale = (factor: number): void =>
    choose({ size: factor === 1 ? undefined : scaleSize(full, factor) });
  return (
    <>
      <span>Size</span>
      <div className="row">
        <NumberInput
          {...limits}
          label="Width"
          value={size.width}
          onChange={(width) => scale(width / full.width)}
        />
        ×
        <NumberInput
          {...limits}
          label="Height"
          value={size.height}
          onChange={(height) => scale(height / full.height)}
        />
      </div>
      <span />
      <Segmented<string>
        label="Scale"
        value={Object.keys(SCALES).find((factor) => scaleSize(full, Number(factor)).width === size.width)}
        choices={SCALES}
        onChange={(factor) => scale(Number(factor))}
      />
    </>
  );
}

function FrameRows({ choices: { frames }, choose }: RowsProps): ReactNode {
  const { first, last } = frames;
  const { framesPerSecond } = currentDocument().timeline ?? DEFAULT_TIMELINE;
  const limits = { min: 0, max: DOCUMENT_LIMITS.frameCount, whole: true };
  const seconds = Number(((last - first + 1) / framesPerSecond).toFixed(2));
  const isStill = !isAnimated(useTraits());
  return (
    <>
      <span>Frames</span>
      <div className="row">
        <NumberInput
          {...limits}
          label="First frame"
          value={first}
          onChange={(value) => choose({ frames: { first: value, last: Math.max(value, last) } })}
        />
        to
        <NumberInput
          {...limits}
          label="Last frame"
          value={last}
          onChange={(value) => choose({ frames: { first: Math.min(first, value), last: value } })}
        />
      </div>
      <p className="export-note">
        {isStill
          ? "Nothing in this graph moves, so every frame is the same."
          : `${seconds} s at ${framesPerSecond} frames a second.`}
      </p>
    </>
  );
}

function initialChoices(): ExportChoices {
  const { timeline = DEFAULT_TIMELINE } = currentDocument();
  const frames = { first: 0, last: timeline.frameCount - 1 };
  return { picture: "png", animation: "mp4", code: "qbl", frames, embedGraph: true };
}

export function ExportDialog({ kind }: { kind: ExportKind }): ReactNode {
  const [choices, setChoices] = useState(initialChoices);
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
    setFailure(undefined);
    setFraction(0);
    const outcome = await runExport(kind, choices).finally(() => setFraction(undefined));
    if (outcome.status === "done") closeDialog();
    if (outcome.status === "failed") setFailure(outcome);
  };

  const footer = (
    <>
      {isRunning && <progress className="progress spacer" aria-label="Export" value={fraction} />}
      {isRunning && <span className="export-percent muted figures">{Math.floor(fraction * 100)}%</span>}
      <Button onClick={isRunning ? () => window.quibble.cancelExport() : closeDialog}>Cancel</Button>
      <Button variant="primary" disabled={isRunning} onClick={start}>
        Export…
      </Button>
    </>
  );
  return (
    <Dialog
      title="Export"
      description={
        kind === "code"
          ? "Code runs without this app, on any OpenCL device."
          : "Pictures are drawn afresh at the size you ask for."
      }
      className="export-dialog"
      footer={footer}
      locked={isRunning}
      onClose={closeDialog}
    >
      <fieldset className="form" disabled={isRunning}>
        <div className="full export-kinds">
          <Segmented
            label="What to export"
            value={kind}
            choices={KINDS}
            onChange={(tab) => openDialog({ kind: "export", tab })}
          />
        </div>
        <FormatRows kind={kind} choices={choices} choose={choose} />
        {kind !== "code" && <SizeRows choices={choices} choose={choose} />}
        {kind === "animation" && <FrameRows choices={choices} choose={choose} />}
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
