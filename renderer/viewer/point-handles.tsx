import type { KeyboardEvent, PointerEvent, ReactNode } from "react";
import { shapeOf } from "#shared/graph/shape";
import { trackPointer } from "../fields/track-pointer";
import { type Input, setInput, useControls, useInputValue } from "../inspector/inputs";
import type { Size } from "../preview/state";
import { gestureHandlers } from "../state/document";
import { useLayout } from "../state/layout";
import { useScope } from "../state/scope";
import { useSelection } from "../state/selection";
import { fractionsAt, toFractions, toPosition } from "./camera";

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function setPoint(input: Input, point: readonly number[]): void {
  setInput(
    input,
    point.map((component) => Number(component.toFixed(3))),
  );
}

function PointHandle({ input, picture }: { input: Input; picture: Size }): ReactNode {
  const [x = 0, y = 0] = useInputValue(input) as number[];
  const [across, down] = toFractions([x, y], picture);
  const { label } = input.socket;

  const drag = (press: PointerEvent<HTMLElement>): void => {
    if (press.button !== 0) return;
    press.stopPropagation();
    const frame = press.currentTarget.parentElement as HTMLElement;
    const [fromX, fromY] = toPosition(fractionsAt(frame, press), picture);
    const { onGestureStart, onGestureEnd } = gestureHandlers(label);
    trackPointer(press.nativeEvent, {
      onStart: onGestureStart,
      onMove(event) {
        const [toX, toY] = toPosition(fractionsAt(frame, event), picture);
        setPoint(input, [x + toX - fromX, y + toY - fromY]);
      },
      onEnd: onGestureEnd,
    });
  };

  const nudge = (event: KeyboardEvent): void => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const distance = event.shiftKey ? 0.005 : 0.05;
    setPoint(input, [x + arrow[0] * distance, y + arrow[1] * distance]);
  };

  return (
    <button
      type="button"
      className="point-handle"
      aria-label={`Move ${label} on the picture`}
      style={{ left: `${across * 100}%`, top: `${down * 100}%` }}
      onPointerDown={drag}
      onKeyDown={nudge}
    >
      <span>{label}</span>
    </button>
  );
}

function useSelectedInputs(): Input[] {
  const scope = useScope((state) => state.scope);
  const id = useSelection(({ ids }) => (ids.length === 1 ? ids[0] : undefined));
  const isEditing = useLayout((state) => !state.playView);
  const node = id === undefined ? undefined : scope.nodes[id];
  if (!isEditing || id === undefined || !node || node.type === "@control") return [];
  return shapeOf(scope, id)
    .inputs.filter(({ key, wireOnly, implicit }) => !wireOnly && !implicit && !node.wires?.[key])
    .map((socket) => ({ id, node, socket }));
}

/** Point controls, and the selected node's points, to drag on the picture itself. */
export function PointHandles({ picture }: { picture: Size }): ReactNode {
  return [...useControls(), ...useSelectedInputs()]
    .filter(({ socket }) => socket.type === "point")
    .map((input) => (
      <PointHandle key={`${input.isRoot} ${input.id} ${input.socket.key}`} input={input} picture={picture} />
    ));
}
