export interface PointerTracker {
  /** The drag begins with the press itself, so there is no `onStart` and no click. */
  immediate?: boolean;
  /** Runs once the pointer has left the place where it was pressed. */
  onStart?: () => void;
  onMove: (event: PointerEvent) => void;
  /** Follows `onStart`. */
  onEnd: (cancelled: boolean, event: PointerEvent) => void;
  /** The button was released without a drag. */
  onClick?: (event: PointerEvent) => void;
}

const DRAG_THRESHOLD_PIXELS = 3;

/**
 * Follows a pressed pointer until it is released; Escape or losing the window cancels. It listens on
 * the window, so the drag outlives the element that began it.
 */
export function trackPointer(press: PointerEvent, tracker: PointerTracker): void {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let latest = press;
  let dragging = tracker.immediate ?? false;
  const finish = (cancelled: boolean): void => {
    listening.abort();
    if (dragging) tracker.onEnd(cancelled, latest);
    else if (!cancelled) tracker.onClick?.(latest);
  };
  const move = (event: PointerEvent): void => {
    latest = event;
    if (!dragging) {
      const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
      if (distance < DRAG_THRESHOLD_PIXELS) return;
      dragging = true;
      tracker.onStart?.();
    }
    tracker.onMove(event);
  };
  // Other shortcuts are held back too: an undo or a delete in mid-drag would pull the drag's subject away.
  const key = (event: KeyboardEvent): void => {
    if (!dragging) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.key === "Escape") finish(true);
  };
  window.addEventListener("pointermove", move, options);
  window.addEventListener("pointerup", () => finish(false), options);
  window.addEventListener("pointercancel", () => finish(true), options);
  window.addEventListener("blur", () => finish(true), { signal: listening.signal });
  window.addEventListener("keydown", key, options);
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

/** Where the pointer is across and down an element, each from 0 to 1. */
export function fractionIn(element: Element, event: { clientX: number; clientY: number }): [number, number] {
  const { left, top, width, height } = element.getBoundingClientRect();
  const along = (offset: number, length: number): number => Number(clamp(offset / length, 0, 1).toFixed(3));
  return [along(event.clientX - left, width), along(event.clientY - top, height)];
}
