import { useEffect, useRef } from "react";
import type { GestureHandlers } from "./field-props";

export interface KeyGesture {
  /** Call before each change that a key makes. */
  begin: () => void;
  /** Call when the key is released or the focus leaves. */
  end: () => void;
}

/** Makes a held key one gesture. */
export function useKeyGesture({ onGestureStart, onGestureEnd }: GestureHandlers): KeyGesture {
  const finish = useRef<GestureHandlers["onGestureEnd"]>(undefined);
  useEffect(() => () => finish.current?.(false), []);
  return {
    begin: () => {
      if (finish.current) return;
      finish.current = onGestureEnd;
      onGestureStart();
    },
    end: () => {
      finish.current?.(false);
      finish.current = undefined;
    },
  };
}
