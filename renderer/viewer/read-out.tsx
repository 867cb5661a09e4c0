import type { ReactNode } from "react";
import { formatCount } from "#shared/graph/file/limits";
import type { OutputData } from "#shared/protocol/engine";
import { readItems } from "#shared/table/items";
import { useResults } from "../preview/state";
import { FRAME, useFigures } from "../profiler/figures";
import { formatTime } from "../profiler/parts";
import { useProfile } from "../state/profile";
import { toPosition } from "./camera";
import { componentsAt, formatItem } from "./items";
import { type Grid, gridOf, layerAt, rangeOfOutput } from "./result-view";
import { useStage } from "./stage-state";

const hundredths = new Intl.NumberFormat("en", {
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
  signDisplay: "negative",
});
const short = (value: number): string => String(Number(value.toPrecision(4)));

function Legend({ view }: { view: OutputData }): ReactNode {
  const { min, max, invalidCount } = rangeOfOutput(view);
  return (
    <span className="legend" data-testid="range">
      {min <= max && (
        <>
          {short(min)}
          <span className="legend-ramp" data-format={view.format} role="img" aria-label="to" />
          {short(max)}
        </>
      )}
      {invalidCount > 0 && <span className="legend-invalid">{formatCount(invalidCount)} not finite</span>}
    </span>
  );
}

function HoveredItem({ view, grid, at }: { view: OutputData; grid: Grid; at: [number, number] }): ReactNode {
  const full = useStage((state) => state.picture) ?? grid;
  const layer = useStage((state) => layerAt(state.slice, grid.depth));
  const index =
    (layer * grid.height + Math.floor(at[1] * grid.height)) * grid.width + Math.floor(at[0] * grid.width);
  const items = readItems(view);
  const [red, green, blue, alpha = 0] = componentsAt(items, index);
  const [x, y] = toPosition(at, full);
  return (
    <>
      {view.format === "srgb8" && (
        <span className="swatch" style={{ background: `rgb(${red} ${green} ${blue} / ${alpha / 255})` }} />
      )}
      <span className="truncate read-out-value" data-testid="pixel-value">
        {formatItem(items, index)}
      </span>
      <span className="spacer" />
      <span className="truncate">
        pixel {Math.floor(at[0] * full.width)}, {Math.floor(at[1] * full.height)} · at {hundredths.format(x)},{" "}
        {hundredths.format(y)}
      </span>
    </>
  );
}

function DeviceTime(): ReactNode {
  const ms = useFigures(({ byNode }) => byNode.get(FRAME)?.ms);
  const isStale = useProfile((state) => state.stale);
  return ms !== undefined && !isStale && <span title="Device time for one frame">{formatTime(ms)}</span>;
}

export function SliceSlider(): ReactNode {
  const depth = useResults(({ view }) => view?.shape[2] ?? 1);
  const layer = useStage((state) => layerAt(state.slice, depth));
  if (depth < 2) return null;
  return (
    <label className="viewer-bar figures">
      Slice
      <input
        type="range"
        className="slider"
        min={0}
        max={depth - 1}
        value={layer}
        onChange={(event) => useStage.setState({ slice: event.target.valueAsNumber / (depth - 1) })}
      />
      {layer} of 0–{depth - 1}
    </label>
  );
}

/** The line under the picture: what is under the pointer, else the result's size, range and cost. */
export function ReadOut(): ReactNode {
  const view = useResults((state) => state.view);
  const isDraft = useResults((state) => state.draft);
  const hover = useStage((state) => state.hover);
  const grid = view && gridOf(view);
  return (
    <div className="viewer-bar figures">
      {view && grid && hover ? (
        <HoveredItem view={view} grid={grid} at={hover} />
      ) : (
        <>
          {view && view.format !== "srgb8" && view.shape.length > 0 && <Legend view={view} />}
          <span className="truncate">
            {view?.shape.length === 1 ? `${formatCount(view.shape[0] ?? 0)} items` : view?.shape.join(" × ")}
            {isDraft && " · draft"}
          </span>
          <span className="spacer" />
          <DeviceTime />
        </>
      )}
    </div>
  );
}
