import type { ReactNode } from "react";
import { DOCUMENT_LIMITS } from "#shared/graph/file/limits";
import { DEFAULT_TIMELINE } from "#shared/graph/schema";
import { scaleSize } from "../preview/sizes";
import { useRun } from "../preview/state";
import { isAnimated, useTraits } from "../preview/traits";
import { currentDocument } from "../state/document";
import { NumberInput } from "../ui/number-input";
import { Segmented } from "../ui/segmented";
import type { ExportChoices, FileKind } from "./export-job";
import { PRESETS, presetSize } from "./presets";
import { useSeam } from "./seam";

/** Each format's name, and what it is good for. */
const FORMATS: { [Kind in FileKind]: Record<ExportChoices[Kind], [string, string]> } = {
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

const SEAMS = {
  seamless: "It loops without a jump.",
  jumps: "It jumps when it starts again. For a loop, use the loop button beside a number, or Time's Loop.",
};

export interface RowsProps {
  choices: ExportChoices;
  choose(change: Partial<ExportChoices>): void;
}

export function FormatRows({ kind, choices, choose }: RowsProps & { kind: FileKind }): ReactNode {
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

export function SizeRows({ choices, choose }: RowsProps): ReactNode {
  const full = useRun((state) => state.fullSize) ?? currentDocument();
  const size = choices.size ?? full;
  const limits = { min: 1, max: DOCUMENT_LIMITS.pictureSide, whole: true };
  const scale = (factor: number): void => choose({ size: scaleSize(full, factor), preset: undefined });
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
        value={choices.preset}
        choices={Object.fromEntries(PRESETS.map((name) => [name, name]))}
        onChange={(name) => choose(presetSize(full, name))}
      />
    </>
  );
}

export function FrameRows({ choices: { frames }, choose }: RowsProps): ReactNode {
  const { first, last } = frames;
  const { framesPerSecond } = currentDocument().timeline ?? DEFAULT_TIMELINE;
  const limits = { min: 0, max: DOCUMENT_LIMITS.frameCount, whole: true };
  const seconds = Number(((last - first + 1) / framesPerSecond).toFixed(2));
  const traits = useTraits();
  const isStill = !isAnimated(traits);
  const seam = useSeam(isStill || traits.simulation ? undefined : frames);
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
      <p className="export-note export-motion" role="status">
        {isStill
          ? "Nothing in this graph moves, so every frame is the same. Press the loop button beside a control, or beside a number of a selected node."
          : `${seconds} s at ${framesPerSecond} frames a second. ${seam ? SEAMS[seam] : ""}`}
      </p>
    </>
  );
}
