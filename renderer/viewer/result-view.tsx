import { type ReactNode, useMemo } from "react";
import { useShallow } from "zustand/react/shallow";
import type { OutputData } from "#shared/protocol/engine";
import { type Items, readItems } from "#shared/table/items";
import { useResults, useRun } from "../preview/state";
import { Results } from "../results/results";
import { useDevices } from "../state/devices";
import { useDocument } from "../state/document";
import { useProbe } from "../state/probe";
import { WithCode } from "../ui/with-code";
import { paintField, type Range, rangeOf } from "./items";
import { PictureStage } from "./picture-stage";
import { useStage } from "./stage-state";
import { ListView, SingleValue } from "./value-views";

export interface Grid {
  width: number;
  height: number;
  depth: number;
}

/** The size of a picture, a field or a volume. Lists and single values have none. */
export function gridOf({ shape: [width, height, depth = 1] }: OutputData): Grid | undefined {
  return width && height ? { width, height, depth } : undefined;
}

export function layerAt(slice: number, depth: number): number {
  return Math.round(slice * (depth - 1));
}

const ranges = new WeakMap<OutputData, Range>();

/** Worked out once for each result, since the stage and its legend both need it. */
export function rangeOfOutput(view: OutputData): Range {
  return ranges.getOrInsertComputed(view, () => rangeOf(readItems(view)));
}

function layerPixels(
  view: OutputData,
  items: Items,
  first: number,
  count: number,
): Uint8Array | Uint8ClampedArray {
  if (view.format === "srgb8") return view.bytes.subarray(first * 4, (first + count) * 4);
  return paintField(items, rangeOfOutput(view), first, count);
}

function GridView({ view, grid: { width, height, depth } }: { view: OutputData; grid: Grid }): ReactNode {
  const layer = useStage((state) => layerAt(state.slice, depth));
  const isCanvas = useResults(({ size }) => size?.width === width && size.height === height);
  const isDraft = useResults((state) => state.draft);
  const canvas = useDocument(
    useShallow(({ document }) => ({ width: document.width, height: document.height })),
  );
  const reported = useRun((state) => state.fullSize);
  // The report comes apart from the picture, so for a moment it may be another picture's.
  const isReported = reported && Math.abs((reported.height * width) / reported.width - height) < 2;
  const full = isReported ? reported : isCanvas ? canvas : { width, height };
  const pixels = useMemo(
    () => layerPixels(view, readItems(view), layer * width * height, width * height),
    [view, layer, width, height],
  );
  return (
    <PictureStage
      pixels={pixels}
      width={width}
      height={height}
      full={full}
      crisp={!isDraft && full.width <= width}
    />
  );
}

function NothingToShow(): ReactNode {
  const outcome = useRun((state) => state.outcome);
  const isProbing = useProbe((state) => state.probe !== undefined);
  const advice = useDevices(({ list }) => (list?.devices.length === 0 ? list.advice : undefined));
  if (advice) {
    return (
      <div className="viewer-message">
        <strong>Pictures need an OpenCL driver</strong>
        <p className="selectable">
          <WithCode text={advice} />
        </p>
        <p>Until then you can still edit, save and export code.</p>
      </div>
    );
  }
  if (outcome !== "empty" && outcome !== "done") return null;
  if (isProbing) {
    return (
      <div className="viewer-message">
        <strong>Nothing comes out here yet</strong>
        <p>Wire something into the node, or look at another of its outputs.</p>
      </div>
    );
  }
  return (
    <div className="viewer-message">
      <strong>No picture yet</strong>
      <p>Whatever you wire into a Viewer node appears here.</p>
    </div>
  );
}

/** The newest result, in the way that suits its format and shape. */
export function ResultView(): ReactNode {
  const view = useResults((state) => state.view);
  const hasOutputs = useResults(({ outputs }) => outputs.length > 0);
  if (!view) return hasOutputs ? <Results /> : <NothingToShow />;
  const grid = gridOf(view);
  if (grid) return <GridView view={view} grid={grid} />;
  return view.shape.length === 0 ? <SingleValue data={view} /> : <ListView data={view} />;
}
