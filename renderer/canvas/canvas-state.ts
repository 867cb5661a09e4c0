import { create } from "zustand";
import type { Place, Point, SocketEnd } from "#shared/graph/edits/edit";
import type { Rectangle } from "#shared/graph/edits/layout";
import type { SocketRef } from "#shared/graph/schema";
import type { Hit } from "./scene/hit-test";

export interface NodeDrag {
  /** With everything inside the dragged frames. */
  ids: ReadonlySet<string>;
  delta: Point;
}

export interface Wiring {
  /** The end that stays where it is. */
  fixed: SocketEnd;
  /** Why the wire may not end at a socket, if it may not. */
  check: (other: SocketRef) => string | undefined;
  /** The wire that was pulled off its input. */
  lifted: string | undefined;
}

/** Where search-to-add puts its node, and what it wires it to. */
export interface Search {
  at: Point;
  connect?: SocketEnd;
  splice?: SocketRef;
}

export interface CanvasMenu {
  /** In window pixels. */
  at: Point;
  /** `turn` is the badge that shows an effect's order. */
  hit: Hit | { kind: "turn" };
}

/** What passes on the canvas without being part of the document. Wires are named by `wireId`. */
interface CanvasState {
  /** The document is changed only by the drop, so frames keep their size and nothing runs. */
  drag?: NodeDrag;
  dropPlace?: Place;
  /** The wire under the pointer, or the one that a dragged node would be spliced into. */
  litWire?: string;
  selectedWire?: string;
  wiring?: Wiring;
  looseEnd?: Point;
  selectionBox?: Rectangle;
  /** What letting go would do, beside the pointer. `at` is in window pixels. */
  hint?: { at: Point; title?: string; text: string | undefined; refused?: boolean };
  /** The node whose name, or the note whose text, is being typed. */
  editing?: string;
  search?: Search;
  /** The socket being wired from the keyboard. */
  connecting?: SocketEnd;
  /** The nodes that become a group once it has a name. */
  grouping?: readonly string[];
  menu?: CanvasMenu;
}

export const useCanvas = create<CanvasState>(() => ({}));

export function clearGesture(): void {
  useCanvas.setState({
    drag: undefined,
    dropPlace: undefined,
    litWire: undefined,
    wiring: undefined,
    looseEnd: undefined,
    selectionBox: undefined,
    hint: undefined,
  });
}
