import { create } from "zustand";

interface SelectionState {
  /** Ids of nodes on the canvas being edited. */
  ids: readonly string[];
  /** A new object each time that something outside the canvas asks for a node to be brought into view. */
  reveal?: { id: string };
}

export const useSelection = create<SelectionState>(() => ({ ids: [] }));

export function select(ids: readonly string[]): void {
  const before = useSelection.getState().ids;
  if (ids.length !== before.length || ids.some((id, index) => id !== before[index])) {
    useSelection.setState({ ids });
  }
}
