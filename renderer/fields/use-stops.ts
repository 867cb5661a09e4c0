import { type ComponentProps, type PointerEvent, useState } from "react";
import type { FieldProps } from "./field-props";
import { clamp, fractionIn, trackPointer } from "./track-pointer";
import { useKeyGesture } from "./use-key-gesture";

/** A ramp's stop or a curve's point. Its first number is its place across. */
export type Stop = number[];

export function stopsOf(flat: readonly number[], stride: number): Stop[] {
  const stops = Array.from({ length: flat.length / stride }, (_, at) =>
    flat.slice(at * stride, (at + 1) * stride),
  );
  return stops.toSorted(byPlace);
}

const byPlace = (a: Stop, b: Stop): number => (a[0] ?? 0) - (b[0] ?? 0);

interface StopKind {
  stride: number;
  maxCount: number;
  /** `stop` moved to a place across and up, each from 0 to 1. With no `stop`, a new one there. */
  place: (stop: Stop | undefined, across: number, up: number) => Stop;
}

export interface Stops {
  stops: Stop[];
  selected: number;
  replaceSelected: (stop: Stop) => void;
  /** These two are absent at the limits. */
  add: (() => void) | undefined;
  remove: (() => void) | undefined;
  /** For the element that holds the handles: pressing a handle drags it, pressing elsewhere adds one. */
  pressArea: (event: PointerEvent) => void;
  handleProps: (index: number) => ComponentProps<"button">;
}

const NUDGES: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** What the ramp and curve editors share: stops kept in order that are added, dragged and removed. */
export function useStops(props: FieldProps<number[]>, { stride, maxCount, place }: StopKind): Stops {
  const stops = stopsOf(props.value, stride);
  const [chosen, setChosen] = useState(0);
  const selected = Math.min(chosen, stops.length - 1);
  const keyGesture = useKeyGesture(props);
  const hasRoom = stops.length < maxCount;

  const put = (stop: Stop, index: number): void => {
    const next = stops.toSpliced(index, 1, stop).toSorted(byPlace);
    setChosen(next.indexOf(stop));
    props.onChange(next.flat());
  };
  const remove = stops.length > 2 ? () => props.onChange(stops.toSpliced(selected, 1).flat()) : undefined;

  const addInWidestGap = (): void => {
    const gaps = stops.slice(1).map((stop, index) => byPlace(stop, stops[index] as Stop));
    const index = Math.max(0, gaps.indexOf(Math.max(...gaps)));
    const middle = (at: number): number => ((stops[index]?.[at] ?? 0) + (stops[index + 1]?.[at] ?? 1)) / 2;
    put(place(undefined, middle(0), middle(1)), stops.length);
  };

  const pressArea = (event: PointerEvent): void => {
    const area = event.currentTarget;
    const pressed = (event.target as HTMLElement).dataset.stop;
    if (event.button !== 0 || (pressed === undefined && !hasRoom)) return;
    const at = (pointer: { clientX: number; clientY: number }, stop?: Stop): Stop => {
      const [across, down] = fractionIn(area, pointer);
      return place(stop, across, Number((1 - down).toFixed(3)));
    };
    const index = Number(pressed ?? stops.length);
    const stop = stops[index] ?? at(event);
    setChosen(index);
    if (pressed === undefined) {
      props.onGestureStart();
      put(stop, index);
    }
    trackPointer(event.nativeEvent, {
      immediate: pressed === undefined,
      onStart: props.onGestureStart,
      onMove: (moved) => put(at(moved, stop), index),
      onEnd: props.onGestureEnd,
    });
  };

  const handleProps: Stops["handleProps"] = (index) => ({
    className: "field-stop",
    "aria-pressed": index === selected,
    ...{ "data-stop": index },
    onFocus: () => setChosen(index),
    onKeyUp: keyGesture.end,
    onBlur: keyGesture.end,
    onKeyDown: (event) => {
      const nudge = NUDGES[event.key];
      const stop = stops[selected] as Stop;
      if (event.key === "Delete" || event.key === "Backspace") remove?.();
      else if (nudge) {
        const moved = (axis: 0 | 1): number =>
          Number(clamp((stop[axis] ?? 0) + nudge[axis] * (event.shiftKey ? 0.002 : 0.02), 0, 1).toFixed(3));
        keyGesture.begin();
        put(place(stop, moved(0), moved(1)), selected);
      } else return;
      event.preventDefault();
      event.stopPropagation();
    },
  });

  return {
    stops,
    selected,
    replaceSelected: (stop) => put(stop, selected),
    add: hasRoom ? addInWidestGap : undefined,
    remove,
    pressArea,
    handleProps,
  };
}
