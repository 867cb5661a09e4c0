import { ArrowLeftRight } from "lucide-react";
import type { ReactNode } from "react";
import { fromHex } from "#shared/graph/hex-color";
import { MAX_RAMP_STOPS } from "#shared/graph/socket-types";
import { rampCss, toHex } from "./color";
import { ColorPicker } from "./color-picker";
import type { FieldProps } from "./field-props";
import { StopButtons } from "./stop-buttons";
import { type Stop, stopsOf, useStops } from "./use-stops";

const STRIDE = 5;

const PRESETS = Object.entries({
  Greys: "000 fff",
  Ember: "05010a 5c0a2e d9381e ffa62b fff6d5",
  Ocean: "02081f 0b3c6f 1789a6 7fe0d0 f2fffb",
  Dusk: "150b3d 5b2a86 d1477a ff9e5e ffe9a8",
  Forest: "07140d 1c4a2b 5c8f3a c5cf6b faf6d8",
  Rainbow: "e5383b ff9f1c f4e409 3ec300 1b98e0 7b2cbf",
  "Cold and hot": "1d4e9e 8fbfe8 f7f7f2 f2a07b b3202c",
  Neon: "0d0221 7209b7 f72585 4cc9f0 ffffff",
}).map(([name, text]) => {
  const colors = text.split(" ");
  const stops = colors.map((hex, index) => [index / (colors.length - 1), ...(fromHex(hex) ?? [])]);
  return { name, stops };
});

/** The ramp's colour at a place, so that a new stop changes little. */
function colorAt(stops: Stop[], place: number): number[] {
  const after = stops.find(([position = 0]) => position > place) ?? stops.at(-1);
  const before = stops.findLast(([position = 0]) => position <= place) ?? stops[0];
  const [start = 0, ...from] = before ?? [];
  const [end = 1, ...to] = after ?? [];
  const amount = end > start ? (place - start) / (end - start) : 0;
  return from.map((channel, index) => {
    const gamma = index < 3 ? 2.2 : 1;
    const light = channel ** gamma * (1 - amount) + (to[index] ?? 0) ** gamma * amount;
    return Number((light ** (1 / gamma)).toFixed(4));
  });
}

export function RampPreview({ value }: { value: number[] }): ReactNode {
  return <span className="field-swatch" style={{ background: rampCss(stopsOf(value, STRIDE)) }} />;
}

export function RampEditor(props: FieldProps<number[]>): ReactNode {
  const { stops, selected, replaceSelected, add, remove, pressArea, handleProps } = useStops(props, {
    stride: STRIDE,
    maxCount: MAX_RAMP_STOPS,
    place: (stop, across) => [across, ...(stop?.slice(1) ?? colorAt(stopsOf(props.value, STRIDE), across))],
  });
  const [position = 0, ...color] = stops[selected] ?? [];
  const reverse = (): void =>
    props.onChange(stops.toReversed().flatMap(([place = 0, ...rest]) => [1 - place, ...rest]));
  return (
    <>
      <div className="field-ramp" onPointerDown={pressArea}>
        <RampPreview value={props.value} />
        {stops.map(([place = 0, ...stopColor], index) => (
          <button
            key={index}
            type="button"
            aria-label={`Stop ${index + 1}`}
            style={{ left: `${place * 100}%`, background: toHex(stopColor.slice(0, 3)) }}
            {...handleProps(index)}
          />
        ))}
      </div>
      <div className="field-row">
        <span className="field-hint">Click the bar to add a colour.</span>
        <StopButtons noun="stop" add={add} remove={remove} />
        <button type="button" className="field-button" aria-label="Reverse" title="Reverse" onClick={reverse}>
          <ArrowLeftRight size={14} />
        </button>
      </div>
      <ColorPicker {...props} value={color} onChange={(next) => replaceSelected([position, ...next])} />
      <div className="field-presets">
        {PRESETS.map(({ name, stops: preset }) => (
          <button
            key={name}
            type="button"
            className="field-well"
            aria-label={name}
            title={name}
            onClick={() => props.onChange(preset.flat())}
          >
            <RampPreview value={preset.flat()} />
          </button>
        ))}
      </div>
    </>
  );
}
