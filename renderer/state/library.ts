import { create } from "zustand";
import { readLibrary } from "#shared/library/library";
import type { Library } from "#shared/library/types";

interface LibraryState {
  /** The built-in and user nodes. */
  base: Library;
  /** Those, with the document's own. */
  library: Library;
}

const hostNodes = readLibrary([]);

export const useLibrary = create<LibraryState>(() => ({ base: hostNodes, library: hostNodes }));
