import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef, useState } from "react";
import { parseTypedNumber } from "#shared/graph/typed-number";
import { DraftInput } from "./draft-input";
import type { FieldProps } from "./field-props";
import { dragged, fillOf, formatNumber, stepped } from "./number-scale";
import { trackPointer } from "./track-pointer";
import { useKeyGesture } from "./use-key-gesture";

const DIRECTIONS: Record<string, number> = { ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1 };
const MAX_INTEGER = 2 ** 31 - 1;

/** Drag to change it, with Shift for fine steps; click or press Enter to type. */
export function NumberField(props: FieldProps<number> & { caption?: string }): ReactNode {
  const { socket, value, caption, onChange, onGestureStart, onGestureEnd } = props;
  const [typing, setTyping] = useState(false);
  const slider = useRef<HTMLDivElement>(null);
  const keyGesture = useKeyGesture(props);
  const fill = fillOf(socket, value);
  const integer = socket.type === "integer";

  const press = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    let lastX = event.clientX;
    let pixels = 0;
    let current = value;
    trackPointer(event.nativeEvent, {
      onStart: onGestureStart,
      onMove: ({ clientX, shiftKey }) => {
        pixels += (clientX - lastX) * (shiftKey ? 0.1 : 1);
        lastX = clientX;
        const next = dragged(socket, value, pixels, shiftKey);
        if (next !== current) onChange(next);
        current = next;
      },
      onEnd: onGestureEnd,
      onClick: () => setTyping(true),
    });
  };

  const pressKey = (event: KeyboardEvent): void => {
    const direction = DIRECTIONS[event.key];
    if (event.key === "Enter") setTyping(true);
    else if (direction) {
      keyGesture.begin();
      onChange(stepped(socket, value, direction, event.shiftKey));
    } else return;
    event.preventDefault();
    event.stopPropagation();
  };

  const findMistake = (text: string): string | undefined => {
    const typed = parseTypedNumber(text);
    if ("error" in typed) return typed.error;
    return integer && Math.abs(typed.value) > MAX_INTEGER
      ? `A whole number is at most ${formatNumber(MAX_INTEGER)}.`
      : undefined;
  };

  return (
    <div className="field-number">
      <div
        ref={slider}
        role="spinbutton"
        tabIndex={typing ? -1 : 0}
        aria-label={socket.label}
        aria-valuenow={value}
        className="field-slider"
        onPointerDown={press}
        onKeyDown={pressKey}
        onKeyUp={keyGesture.end}
        onBlur={keyGesture.end}
      >
        {fill !== undefined && <span className="field-fill" style={{ width: `${fill * 100}%` }} />}
        {caption && <span className="field-caption">{caption}</span>}
        <span className="field-reading">{formatNumber(value)}</span>
      </div>
      {typing && (
        <DraftInput
          autoFocus
          strict
          aria-label={socket.label}
          text={String(value)}
          findMistake={findMistake}
          onFocus={(event) => event.target.select()}
          onCommit={(text) => {
            const typed = parseTypedNumber(text);
            if ("value" in typed) onChange(integer ? Math.round(typed.value) : typed.value);
          }}
          onDone={(byKey) => {
            setTyping(false);
            if (byKey) slider.current?.focus();
          }}
        />
      )}
    </div>
  );
}
