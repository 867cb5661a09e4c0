import type { ReactNode } from "react";
import { MAX_CURVE_POINTS } from "#shared/graph/socket-types";
import type { FieldProps } from "./field-props";
import { StopButtons } from "./stop-buttons";
import { stopsOf, useStops } from "./use-stops";

const PRESETS = Object.entries({
  Straight: [0, 0, 1, 1],
  Contrast: [0, 0, 0.25, 0.12, 0.75, 0.88, 1, 1],
  Brighten: [0, 0, 0.2, 0.4, 0.55, 0.78, 1, 1],
  Invert: [0, 1, 1, 0],
});

export function CurvePreview({ value }: { value: number[] }): ReactNode {
  const points = stopsOf(value, 2);
  const ends = [[0, points[0]?.[1]], ...points, [1, points.at(-1)?.[1]]];
  return (
    <svg className="field-curve-line" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
      <polyline points={ends.map(([x, y = 0]) => `${x},${1 - y}`).join(" ")} />
    </svg>
  );
}

export function CurveEditor(props: FieldProps<number[]>): ReactNode {
  const { stops, add, remove, pressArea, handleProps } = useStops(props, {
    stride: 2,
    maxCount: MAX_CURVE_POINTS,
    place: (_, across, up) => [across, up],
  });
  return (
    <>
      <div className="field-curve" onPointerDown={pressArea}>
        <CurvePreview value={props.value} />
        {stops.map(([x = 0, y = 0], index) => (
          <button
            key={index}
            type="button"
            aria-label={`Point ${index + 1}`}
            style={{ left: `${x * 100}%`, top: `${(1 - y) * 100}%` }}
            {...handleProps(index)}
          />
        ))}
      </div>
      <div className="field-row">
        <span className="field-hint">Click the grid to add a point.</span>
        <StopButtons noun="point" add={add} remove={remove} />
      </div>
      <div className="field-presets">
        {PRESETS.map(([name, preset]) => (
          <button
            key={name}
            type="button"
            className="field-well"
            aria-label={name}
            title={name}
            onClick={() => props.onChange(preset)}
          >
            <CurvePreview value={preset} />
          </button>
        ))}
      </div>
    </>
  );
}
