import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef } from "react";
import { HexAlphaColorPicker } from "react-colorful";
import { fromHex } from "#shared/graph/hex-color";
import { toHex } from "./color";
import { DraftInput } from "./draft-input";
import type { FieldProps } from "./field-props";
import { NumberField } from "./number-field";
import { clamp, trackPointer } from "./track-pointer";
import { useKeyGesture } from "./use-key-gesture";

const OPACITY = { key: "alpha", label: "Opacity", type: "number", min: 0, max: 1 } as const;

export function ColorPicker(props: Omit<FieldProps<number[]>, "socket">): ReactNode {
  const { value, onChange, onGestureStart, onGestureEnd } = props;
  const keyGesture = useKeyGesture(props);
  const setHex = (text: string): void => onChange(fromHex(text) ?? value);
  // The picker follows the mouse by itself, so after Escape its changes are ignored until the next press.
  const cancelled = useRef(false);
  const press = ({ nativeEvent }: PointerEvent): void => {
    cancelled.current = false;
    onGestureStart();
    trackPointer(nativeEvent, {
      immediate: true,
      onMove: () => {},
      onEnd: (wasCancelled) => {
        cancelled.current = wasCancelled;
        onGestureEnd(wasCancelled);
      },
    });
  };
  const pressKey = ({ key }: KeyboardEvent): void => {
    if (!key.startsWith("Arrow")) return;
    cancelled.current = false;
    keyGesture.begin();
  };
  return (
    <div className="field-picker">
      <HexAlphaColorPicker
        color={toHex(value)}
        onChange={(text) => cancelled.current || setHex(text)}
        onPointerDownCapture={press}
        onKeyDownCapture={pressKey}
        onKeyUp={keyGesture.end}
        onBlur={keyGesture.end}
      />
      <div className="field-row">
        <DraftInput
          strict
          className="field-code"
          aria-label="Hex colour"
          text={toHex(value)}
          findMistake={(text) => (fromHex(text) ? undefined : "Type a colour such as #ff8800.")}
          onFocus={(event) => event.target.select()}
          onCommit={setHex}
        />
        <NumberField
          socket={OPACITY}
          caption="Opacity"
          value={value[3] ?? 1}
          onChange={(alpha) => onChange(value.with(3, clamp(alpha, 0, 1)))}
          onGestureStart={onGestureStart}
          onGestureEnd={onGestureEnd}
        />
      </div>
    </div>
  );
}
