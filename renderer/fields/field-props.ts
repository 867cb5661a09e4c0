import type { Value } from "#shared/graph/schema";
import type { Socket } from "#shared/library/types";

/** Changes between a gesture's start and end are one undo step. Any other change is a step by itself. */
export interface GestureHandlers {
  onGestureStart: () => void;
  /** When `cancelled`, the owner puts back the value from before the gesture. */
  onGestureEnd: (cancelled: boolean) => void;
}

export interface FieldProps<T extends Value> extends GestureHandlers {
  socket: Socket;
  value: T;
  onChange: (value: T) => void;
}
